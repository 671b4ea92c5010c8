// What a terminal shows, and what an agent is taken to be showing there.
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
  /** It says that rows above these are out of sight. Few agents do. */
  scrolled?: boolean;
  busy: boolean;
  /** The highlighted item of a completion popup, which Enter would take. */
  popup?: string;
  /** The typed name, if the agent marks it as one of its commands. */
  recognized?: string;
  /** Where the agent lists what it holds for after this turn: that list's text. */
  queued?: string;
  /** Each message in sight with which the agent has turned something down. */
  refusals?: string[];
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
