import type { Kind, Program } from "../kind.ts";
import builtins from "./builtins.json" with { type: "json" };
import { discover, variables } from "./discover.ts";
import { launcher } from "./launcher.ts";
import { record } from "./record.ts";
import { tui } from "./tui.ts";

const program: Program = {
  path: /(^|\/)copilot$|\/@github\/copilot\/(npm-loader|index)\.js$/,
  headlessOption: /^(-[phv]|--(prompt|acp|server|headless|environment-host|help|version))$/,
  otherCommands:
    `app completion config help init instruction login lsp mcp memories plugin sandbox sessions skill update
    version workflow`.split(/\s+/),
};

export const copilot: Kind = {
  name: "copilot",
  title: "GitHub Copilot CLI",
  program,
  variables,
  builtins,
  discover,
  tui,
  record,
  launcher,
};
