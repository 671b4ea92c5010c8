import type { Kind, Program } from "../kind.ts";
import builtins from "./builtins.json" with { type: "json" };
import { discover, variables } from "./discover.ts";
import { launcher } from "./launcher.ts";
import { record } from "./record.ts";
import { tui } from "./tui.ts";

const program: Program = {
  path: /(^|\/)claude(\.exe)?$|\/claude\/versions\/[^/]+$|\/claude-code\/cli(\.js|-wrapper\.cjs)$/,
  headlessOption: /^(-[cd]*[phv][cd]*|--(print|help|version|bg|background|desktop))$/,
  // biome-ignore format: one word a line would bury the rest
  otherCommands: [
    "accept-program", "agents", "attach", "auth", "auto-mode", "doctor", "gateway", "import", "install", "kill",
    "logs", "mcp", "plugin", "plugins", "purge", "remote-control", "respawn", "rm", "setup-token", "stop",
    "ultrareview", "update", "upgrade",
  ],
};

export const claude: Kind = {
  name: "claude",
  title: "Claude",
  program,
  variables,
  builtins,
  discover,
  tui,
  record,
  launcher,
};
