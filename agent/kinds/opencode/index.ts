import type { Kind, Program } from "../kind.ts";
import builtins from "./builtins.json" with { type: "json" };
import { discover, variables } from "./discover.ts";
import { launcher } from "./launcher.ts";
import { record, recordVariables } from "./record.ts";
import { tui } from "./tui.ts";

const program: Program = {
  path: /(^|\/)\.?opencode(\.exe)?$/,
  headlessOption: /^(-[hv]|--(help|version))$/,
  // biome-ignore format: one word a line would bury the rest
  otherCommands: [
    "acp", "agent", "attach", "auth", "completion", "db", "debug", "export", "github", "import", "mcp", "models",
    "plug", "plugin", "providers", "run", "serve", "session", "stats", "uninstall", "upgrade", "web",
  ],
};

export const opencode: Kind = {
  name: "opencode",
  title: "OpenCode",
  program,
  variables: [...variables, ...recordVariables, "OPENCODE_TUI_CONFIG"],
  builtins,
  discover,
  tui,
  record,
  launcher,
};
