import type { Launch } from "../files/launch.ts";
import type { Scan } from "../files/scan.ts";
import type { Entry } from "./entry.ts";
import type { Launcher } from "./launcher.ts";
import type { RecordReader } from "./record.ts";
import type { Tui } from "./tui.ts";

/** What `--agent` means when it is left out. */
export const DEFAULT_KIND = "claude";

/** All that slashwire knows about one coding agent. */
export interface Kind {
  name: string;
  /** What people call it. */
  title: string;
  program: Program;
  /** The environment variables that steer its discovery, or say where its record is. No others are kept from a pane. */
  variables: readonly string[];
  builtins: BuiltinList;
  /** The entries that the agent finds on disk, one for each name. Built-ins are added by the listing. */
  discover(launch: Launch, scan: Scan): Entry[];
  tui: Tui;
  record?: RecordReader;
  /** Without one it can be neither started nor restarted. */
  launcher?: Launcher;
}

/** How to tell the agent's interactive process from every other. */
export interface Program {
  /** Matches the path of its executable, or of the script that Node runs. */
  path: RegExp;
  /** Matches an option with which it runs without its prompt. */
  headlessOption: RegExp;
  /** Its subcommands that do not lead to its prompt. */
  otherCommands: readonly string[];
  /** The option that names its working folder, if its process does not move there. */
  folderOption?: { long: string; short: string };
}

export interface Builtin {
  name: string;
  aliases?: string[];
  description?: string;
  argument_hint?: string;
  interactive?: boolean;
  /** A working agent runs it at once, and its turn goes on. */
  duringTurn?: boolean;
  /** It exists only in this state, as `Tui.statesOf` names it. */
  needs?: string;
  /** Why it is neither listed nor ever typed. Its names still count when a file collides with them. */
  omitted?: string;
}

export interface BuiltinList {
  /** The agent's version that the list was checked against. */
  version: string;
  /** Earlier releases, oldest first, with the built-ins that their menus lack. `npm run drift:older` checks them. */
  older?: { version: string; lacks: string[] }[];
  commands: Builtin[];
}
