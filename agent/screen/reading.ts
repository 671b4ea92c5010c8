// What a terminal shows, and what an agent is taken to be showing there.
import type { TerminalKey } from "./keys.ts";
import type { Row } from "./rows.ts";

export interface Screen {
  /** The visible rows, with their SGR styling sequences. */
  ansi: string;
  title: string;
  /** Absent where the multiplexer does not tell, as under Herdr. */
  cursorVisible?: boolean;
}

/** The box in which the user writes, while it has the keyboard. */
export interface Composer {
  state: "composer";
  /** Its visible rows, less margins, placeholders and hints. */
  lines: string[];
  /** Where nothing tells a hint for a command's arguments from typed ones: the lines, if it is a hint. */
  linesIfHinted?: string[];
  /** It seems to show a suggestion, but that could also be a draft with the cursor at its start. */
  mayHideDraft?: boolean;
  /** It says that rows above these are out of sight. Few agents do. */
  scrolled?: boolean;
  /** How many rows it says are out of sight below these. */
  rowsBelow?: number;
  busy: boolean;
  /** The highlighted item of a completion popup, which Enter would take. */
  popup?: string;
  /** The typed name, if the agent marks it as one of its commands. */
  recognized?: string;
  /** The columns that a row's text can fill, by which a wrapped row is told from a line's end. */
  width?: number;
  /** In vim's normal mode: the key after which it takes text and backspaces, at the end of what it holds. */
  insertKey?: TerminalKey;
  /** The permission or plan mode, by one of the names in `Tui.modesOf`. */
  mode?: string;
  /** Where the agent lists what it holds for after this turn: that list's text. */
  queued?: string;
  /** Each message in sight with which the agent has turned something down. */
  refusals?: string[];
}

export interface Dialog {
  state: "dialog";
  /** Without the transcript around it, which may go on moving. */
  rows: Row[];
  question?: ShownQuestion;
  /** The key that closes it, if not Esc. */
  leaveKey?: TerminalKey;
}

/** Its `title` and `text` must stay the same while the cursor moves, boxes are ticked and a field is filled in. */
export interface ShownQuestion {
  title: string;
  text: string;
  /** It asks about a tool call or a plan, whose whole input the record may have. `isCut`: the screen has only a part. */
  call?: { isCut: boolean; isPlan?: boolean };
  /** Those in sight, in order. */
  options: ShownOption[];
  /** The keys for the previous and the next option, if not Up and Down. */
  moveKeys?: [TerminalKey, TerminalKey];
  /** For one that takes several answers: the key that ticks an option. */
  tickKey?: TerminalKey;
  /** The key that confirms, if not Enter. */
  confirmKey?: TerminalKey;
  /** The text field, while it has the keyboard. */
  field?: Composer;
}

export interface ShownOption {
  /** It stays the same if the list scrolls. */
  id: string;
  label: string;
  description?: string;
  hasCursor: boolean;
  isTicked?: boolean;
  /** A key that chooses and confirms this option, wherever the cursor is. */
  shortcut?: TerminalKey;
  /** It takes words, in a field that `openKey` opens or that opens when the cursor reaches it. `closeKey` ticks it. */
  text?: { openKey?: TerminalKey; closeKey?: TerminalKey; isRequired?: boolean };
  /** No answer, but the row on which ticked answers are confirmed. */
  isSubmit?: boolean;
  /** Not offered, though the cursor passes over it. */
  isSkipped?: boolean;
}

/** The composer while it takes a shell command. */
export interface Shell {
  state: "shell";
  rows: Row[];
  /** What has been typed there. */
  composer?: Composer;
}

export interface Unrecognized {
  state: "unrecognized";
  /** The composer has the keyboard, but its popup has pushed it out of a short pane. */
  isBehindPopup?: boolean;
}

export type Reading = Composer | Dialog | Shell | Unrecognized;
