import type { PaneSummary } from "../../shared/listing.ts";
import type { Key } from "../../shared/running.ts";
import type { Launch } from "../files/launch.ts";
import type { Screen } from "../screen/reading.ts";

export type TerminalKey = Key | "backspace";

/**
 * All that typing needs from a multiplexer. A method that throws an ApiError has sent nothing.
 * `lastCheck` is called with no wait between it and the write, and may throw.
 */
export interface Terminal {
  /** Throws `agent_gone` unless the pane's agent process is still the same, in the foreground and not suspended. */
  read(): Promise<Screen>;
  /** One bracketed paste, with no Enter. */
  paste(text: string, lastCheck?: () => void): Promise<void>;
  press(key: TerminalKey, times?: number, lastCheck?: () => void): Promise<void>;
}

/** A terminal in which a coding agent runs. */
export interface Pane {
  /** Its one canonical id, however the caller spelt it. */
  id: string;
  instance: string;
  kind: string;
  /** Holds only the variables that steer this kind's discovery. */
  launch: Launch;
  pid?: number;
  /** Absent for `here`, which is list-only. */
  terminal?: Terminal;
}

/** A listing may guess the session of a pane id. A run never does. */
export type Purpose = "list" | "run";

export interface Panes {
  /** Throws `pane_not_found`, or `not_an_agent` for a plain pane. */
  find(id: string, purpose: Purpose): Promise<Pane>;
  list(): Promise<PaneSummary[]>;
}
