import type { Entry } from "../kinds/kind.ts";
import type { Screen } from "../panes/pane.ts";
import type { Row } from "./rows.ts";

export type Submission = { type: "command"; entry: Entry; args: string } | { type: "prompt"; text: string };

/** The box in which the user writes, while it has the keyboard. */
export interface Composer {
  state: "composer";
  /** Its visible rows, less margins, placeholders and hints. */
  lines: string[];
  /** It says that rows above these are out of sight. Few agents do. */
  scrolled?: boolean;
  busy: boolean;
  /** The highlighted item of a completion popup, which Enter would take. */
  popup?: string;
  /** The typed name, if the agent marks it as one of its commands. */
  recognized?: string;
}

export interface Dialog {
  state: "dialog";
  /** Without the transcript around it, which may go on moving. */
  rows: Row[];
}

/** The composer while it takes a shell command. */
export interface Shell {
  state: "shell";
  rows: Row[];
}

export type Reading = Composer | Dialog | Shell | { state: "unrecognized" };

/** How one command is typed. */
export interface Manner {
  /** The agent shows whether it knows the name, so nothing more is typed until it does. */
  confirmsName: boolean;
  /** What the popup calls it, if not by its name. */
  popupTitle?: string;
  /** Without arguments it runs from the popup, which a space would close. */
  runsFromPopup?: boolean;
  /** With arguments it would go to the model as prose. */
  refusesArguments?: boolean;
  /** Without arguments it would only list its subcommands, and stay in the composer. */
  needsArguments?: boolean;
}

/** A built-in to type, a signal to send, or the agent's own watcher, which can only be waited for. */
export type Reload = { name: string; args: string } | "SIGUSR2" | "watcher";

/** All that delivery needs to know about one agent's terminal interface. */
export interface Tui {
  /** Goes by position and style, which text in the transcript cannot imitate. */
  read(rows: Row[], screen: Screen): Reading;
  mannerOf(entry: Entry): Manner;
  /** Why this agent would take the text for more than text, if it would. */
  hazardIn?(submission: Submission): string | undefined;
  /** Matches what the composer shows in place of a long paste. White space has been removed. */
  foldMarker: RegExp;
  /** A paste of this length is folded, and its trailing spaces are dropped on submission. */
  foldLength?: number;
  /** Where a paste must be cut in two to stay text. */
  cutPastesAt?: RegExp;
  /** Enter is taken for a newline if it comes sooner than this after a paste. */
  enterDelayMs?: number;
  /** Whether a busy agent queues a file's command. All queue prompts, and none queues every built-in. */
  queuesCommands: boolean;
  /** What makes it read the entry's file. Undefined if nothing short of a restart does. */
  reloadFor?(entry: Entry): Reload | undefined;
  /** For an agent that watches its files: how long a change may go unnoticed. */
  watchLagMs?: number;
  /** The names of the built-in that starts a new conversation. */
  newConversation: string[];
}

/** Part of the program itself. Codex's bundled skills are listed as built-ins too, but are typed like any skill. */
export function isBuiltin({ source, trigger }: Entry): boolean {
  return source === "builtin" && !trigger;
}
