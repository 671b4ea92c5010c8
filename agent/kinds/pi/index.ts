import type { Kind, Program } from "../kind.ts";
import builtins from "./builtins.json" with { type: "json" };
import { discover, variables } from "./discover.ts";
import { launcher } from "./launcher.ts";
import { record } from "./record.ts";
import { tui } from "./tui.ts";

const program: Program = {
  path: /(^|\/)pi$|\/pi-coding-agent\/dist\/(bundle\/)?cli\.js$/,
  headlessOption: /^(-[phv]|--(print|mode|export|list-models|help|version))$/,
  otherCommands: ["auth", "config", "install", "list", "mcp", "remove", "uninstall", "update"],
};

export const pi: Kind = { name: "pi", title: "pi", program, variables, builtins, discover, tui, record, launcher };
