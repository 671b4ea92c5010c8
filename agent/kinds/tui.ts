import type { Launch } from "../files/launch.ts";
import type { TerminalKey } from "../screen/keys.ts";
import type { Menu } from "../screen/menu.ts";
import type { Reading, Screen } from "../screen/reading.ts";
import type { Row } from "../screen/rows.ts";
import type { Entry, Runnable } from "./entry.ts";
import type { RunningAgent } from "./record.ts";

export type Submission = { type: "command"; entry: Runnable; args: string } | { type: "prompt"; text: string };

/** How one command is typed. */
export interface TypingRules {
  /** The agent shows whether it knows the name, so nothing more is typed until it does. */
  confirmsName: boolean;
  /** For a built-in: the record will show that it ran. It shows every prompt and every file's command. */
  isRecorded?: boolean;
  /** Without arguments it runs from the popup, which a space would close. */
  runsFromPopup?: boolean;
  /** Enter in the popup may run it, or only complete its name. A second Enter then runs it. */
  mayOnlyComplete?: boolean;
  /** With arguments it would go to the model as prose. */
  refusesArguments?: boolean;
  /** Without arguments it would only list its subcommands, and stay in the composer. */
  needsArguments?: boolean;
  /** Its arguments are submitted as a prompt of their own. */
  promptsWithArguments?: boolean;
}

/** A built-in to type, a signal to send, or the agent's own watcher, which can only be waited for. */
export type Reload = { name: string; args: string } | "SIGUSR2" | "watcher";

export interface ModelQuery {
  launch: Launch;
  mode?: string;
  /** As the caller spelt it, so it may be anything. */
  model: string;
  submission: Submission;
}

/** A command file that puts its turn on another model. It takes a prompt as its arguments, or follows a command's name. */
export interface ModelCarrier {
  folder: string;
  extension: string;
  text: string;
}

/** The keys that do things in an agent's composer. */
export interface KeyBindings {
  submit: TerminalKey;
  newline?: TerminalKey;
  /** What runs the highlighted item of a popup, if `submit` does not. */
  pick?: TerminalKey;
  /** Pressed one by one. */
  interrupt: TerminalKey[];
  nextMode?: TerminalKey;
  /** For a vim mode that the screen need not show: the key that leaves normal mode, and is a letter otherwise. */
  insertKey?: TerminalKey;
  /** Why nothing can be typed under these settings, and what to change. */
  obstacle?: string;
}

/** An escape for agents that trim a prompt: an empty Braille cell, which looks like a space and is not white space. */
export const BLANK = "\u2800";

export const USUAL_KEYS: KeyBindings = { submit: "enter", newline: "ctrl+j", interrupt: ["esc"] };

/** All that typing needs to know about one agent's terminal interface. */
export interface Tui {
  /** Goes by position and style, which text in the transcript cannot imitate. */
  read(rows: Row[], screen: Screen): Reading;
  rulesFor(entry: Entry): TypingRules;
  /**
   * Its own menu of commands. It is called only while the composer holds a slash and the start of a name. Without it
   * there is no `complete`, and no unlisted name runs. `screen/menu.ts` has the helpers, and `codex/menu.ts` is an example.
   */
  readMenu?(rows: Row[]): Menu | undefined;
  /** A paste does not open that menu, but a backspace after it does. */
  menuNeedsKeystroke?: boolean;
  /** The states that it is in, of those that its built-ins name in `needs`. It must not read the disk. */
  statesOf?(agent: RunningAgent): string[];
  /** Where they differ from the usual, by default or by the user's settings. It is called on a disk thread. */
  keysOf?(launch: Launch): Partial<KeyBindings>;
  /** The modes that `nextMode` goes through, in order. It is called on a disk thread. */
  modesOf?(launch: Launch): string[];
  /** It may read the disk, so it is called on a disk thread. */
  popupTitleOf?(entry: Entry): string | undefined;
  /** Only for an agent that goes back to its own model by itself. It is called on a disk thread. */
  carrierFor?(query: ModelQuery): ModelCarrier | undefined;
  /** Why this agent would take the text for more than text, if it would. */
  hazardIn?(submission: Submission): string | undefined;
  /** What must stand in front of a prompt's first character, or the agent would take it for a command or for the shell. */
  escapes: { "/": string; "!": string };
  /** Only a ! that is entered in the first column starts shell mode, so its escape can be taken out again. */
  shellNeedsKeystroke?: boolean;
  /** The text less the characters that the agent would remove, and then want a second Enter for. */
  withoutRejected?(text: string): string;
  /** Matches what the composer shows in place of a long paste. White space has been removed. */
  foldMarker: RegExp;
  /** A paste of this length is folded, and its trailing spaces are dropped on submission. */
  foldLength?: number;
  /** Matches its offer to spell out a paste that is repeated. Folded, it reaches the model as someone else's words. */
  unfoldOffer?: RegExp;
  /** A folded paste is trimmed, and lands in the wrong place if an emoji or a tab comes before it. */
  garblesFolds?: boolean;
  /** Matches a paste that it may take for a file to attach. */
  attaches?: RegExp;
  /** Takes the place of `attaches` for a command's name. It may read the disk, so it is called on a disk thread. */
  attachesName?(entry: Entry): boolean;
  /** In a short pane, the popup for a command can push the composer out of sight. */
  popupHidesComposer?: boolean;
  /** Where a paste must be cut in two to stay text. */
  cutPastesAt?: RegExp;
  /** Enter is taken for a newline if it comes sooner than this after a paste. */
  enterDelayMs?: number;
  /** It ignores keys for this long after a dialog opens. */
  dialogDelayMs?: number;
  /** A record's `obstacle` is a view that Esc leaves. */
  escLeavesObstacles?: boolean;
  /** The built-in that is typed in spite of an `obstacle`, because it leads out of that view. */
  leavesObstaclesBy?: string;
  /** Whether a busy agent queues a file's command. All queue prompts. */
  queuesCommands: boolean;
  /** What makes it read the entry's file. Undefined if nothing short of a restart does. */
  reloadFor?(entry: Entry): Reload | undefined;
  /** For an agent that watches its files: how long a change may go unnoticed. */
  watchLagMs?: number;
  /** The names of the built-in that starts a new conversation. */
  newConversation: string[];
}
