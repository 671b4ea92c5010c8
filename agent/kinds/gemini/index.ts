import type { Kind, Program } from "../kind.ts";
import builtins from "./builtins.json" with { type: "json" };
import { discover, variables } from "./discover.ts";
import { launcher } from "./launcher.ts";
import { record } from "./record.ts";
import { tui } from "./tui.ts";

const program: Program = {
  path: /(^|\/)gemini(\.js)?$|\/gemini-cli\/dist\/index\.js$/,
  headlessOption: /^(-[dsy]*[plhv][dsy]*|--(prompt|acp|experimental-acp|list-[a-z]+|delete-session|help|version))$/,
  otherCommands: ["extension", "extensions", "gemma", "hook", "hooks", "mcp", "models", "skill", "skills"],
};

export const gemini: Kind = {
  name: "gemini",
  title: "Gemini",
  program,
  variables,
  builtins,
  discover,
  tui,
  record,
  launcher,
};
