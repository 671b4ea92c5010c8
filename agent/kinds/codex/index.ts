import type { Kind, Program } from "../kind.ts";
import builtins from "./builtins.json" with { type: "json" };
import { discover, variables } from "./discover.ts";
import { launcher } from "./launcher.ts";
import { record } from "./record.ts";
import { tui } from "./tui.ts";

const program: Program = {
  path: /(^|\/)codex(\.js|-(x86_64|aarch64)-[\w-]+)?$/,
  headlessOption: /^(-[hV]|--(help|version))$/,
  // biome-ignore format: one word a line would bury the rest
  otherCommands: [
    "agents", "app-server", "apply", "archive", "cloud", "completion", "debug", "delete", "doctor", "e", "exec",
    "exec-server", "features", "help", "login", "logout", "mcp", "mcp-server", "migrate-nfs-db", "migrate-rollouts",
    "plugin", "queue", "remote-control", "review", "sandbox", "unarchive", "update",
  ],
  folderOption: { long: "--cd", short: "-C" },
};

export const codex: Kind = {
  name: "codex",
  title: "Codex",
  program,
  variables,
  builtins,
  discover,
  tui,
  record,
  launcher,
};
