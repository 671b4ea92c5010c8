import { ApiError } from "../../shared/errors.ts";
import type { PaneStatus, PaneSummary } from "../../shared/listing.ts";
import type { Launch } from "../files/launch.ts";
import type { AgentProcessInfo } from "../kinds/record.ts";
import type { TerminalKey } from "../screen/keys.ts";
import type { Screen } from "../screen/reading.ts";
import type { ProcessReader } from "../system/processes/process.ts";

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
  /** When a person last pressed a key with this pane in front, in epoch milliseconds, or 0. Only tmux can tell. */
  lastKeyAt?(): Promise<number>;
}

/** A pane as its multiplexer has it, whatever runs there. It is for starting an agent, and nothing in it is guarded. */
export interface Container {
  id: string;
  /** The pid of its first process, usually a shell. */
  root: number;
  processes: ProcessReader;
  text(): Promise<string>;
  takesInput(): Promise<boolean>;
  /** Types a line into its shell. */
  enter(line: string): Promise<void>;
  /** Hangs up on its processes, and runs `command` in their place. */
  replace?(command: string[]): Promise<void>;
  close(): Promise<void>;
}

/** A terminal in which a coding agent runs. */
export interface Pane {
  /** Its one canonical id, however the caller spelt it. */
  id: string;
  instance: string;
  kind: string;
  /** Holds only the variables that steer this kind's discovery. */
  launch: Launch;
  /** What its multiplexer calls it. */
  label?: string;
  /** Absent if it cannot be seen, as from another container. */
  process?: AgentProcessInfo;
  /** What it showed as it was looked up, where that costs no further call. */
  screen?: Screen;
  /** What Herdr says about it. */
  reported?: { status: PaneStatus; session?: string };
  /** Absent for `here`, which is list-only. */
  terminal?: Terminal;
  /** It comes with the terminal, if the process can be seen. */
  container?: Container;
}

/** A listing may guess the session of a pane id. A run never does. */
export type Purpose = "list" | "run";

/** Every terminal, plain ones too. A `mark` changes whenever its terminal may have. */
export type Survey = { id: string; label?: string; mark: string }[];

/** Told of a multiplexer that has a session which failed to answer. */
export type OnUnanswered = (multiplexer: string) => void;

export interface Panes {
  /** A cheap way to look over all terminals again and again. Until `ended`, `onEvent` says when it is worth it. */
  surveyor(onEvent: () => void, ended: AbortSignal): (onUnanswered: OnUnanswered) => Promise<Survey>;
  /** Throws `pane_not_found`, or `not_an_agent` for a plain pane. */
  find(id: string, purpose: Purpose): Promise<Pane>;
  /** A conversation's title is content, so it replaces the label only `withTitles`. */
  list(options?: { withTitles?: boolean; onUnanswered?: OnUnanswered }): Promise<PaneSummary[]>;
  /** Opens a pane in which the user's login shell runs `command`, a single word, in `folder`. */
  open(command: string, folder: string): Promise<Container>;
}

/** tmux can name a window after the terminal's title, which most agents set to their conversation's. */
export function labelWithoutTitle({ label, screen, kind }: Pane): string | undefined {
  return screen?.title ? label?.replace(`:${screen.title}`, `:${kind}`) : label;
}

/** Only the screen tells which part of the label is a title, so that goes with it. */
export function withoutScreen(pane: Pane): Pane {
  return { ...pane, ...(pane.label && { label: labelWithoutTitle(pane) }), screen: undefined };
}

export function terminalOf({ id, terminal }: Pane): Terminal {
  if (terminal) return terminal;
  throw new ApiError(
    "pane_not_ready",
    `The pane ${id} has no terminal, so it is list-only. Pick a tmux or Herdr pane.`,
  );
}

/** For the first look after a lookup. */
export async function screenOf(pane: Pane): Promise<Screen> {
  return pane.screen ?? terminalOf(pane).read();
}
