import { ApiError } from "../../shared/errors.ts";
import { hasProc, procReader } from "../system/processes/proc.ts";
import type { ProcessReader } from "../system/processes/process.ts";
import { psReader } from "../system/processes/ps.ts";
import type { Environment } from "../system/programs.ts";
import { NoAnswer } from "../system/programs.ts";
import type { Container, Pane, Survey } from "./pane.ts";

export const DEFAULT_SESSION = "default";

/** Where a multiplexer's sockets and processes are looked for. */
export interface Machine {
  env: Environment;
  processes: ProcessReader;
}

/** A program that holds terminals, such as tmux. */
export interface Multiplexer {
  name: string;
  /** Its executable, and the option that prints its version. */
  versionCommand: [string, string];
  /** Its pane ids, without a session. An id that does not match never reaches it. */
  idPattern: RegExp;
  /** Running or stopped, as far as the disk tells. */
  sessions(machine: Machine): Session[];
  /** The oldest version that slashwire can type through. */
  oldestVersion: string;
}

/** One server. Its methods throw `SessionStopped` if it is not running. */
export interface Session {
  name: string;
  /** Undefined if it has no such pane. Throws `not_an_agent` for a plain one. */
  find(id: string): Promise<Pane | undefined>;
  /** With their labels and screens, and without terminals. */
  list(): Promise<Pane[]>;
  /** Reads no screen and no process. */
  survey(): Promise<Survey>;
  /** Tells of changes to its panes, where it can. Resolves when it stops doing so. */
  subscribe?(onEvent: () => void, ended: AbortSignal): Promise<void>;
  version(): Promise<string>;
  /** Opens a pane that runs `command`, and leaves the desk's focus where it is. */
  open(command: string[], folder: string): Promise<Container>;
}

export class SessionStopped extends ApiError {
  constructor(multiplexer: string, session: string) {
    super("pane_not_found", `The ${multiplexer} session "${session}" is not running.`);
  }
}

export function qualifiedId(session: string, id: string): string {
  return session === DEFAULT_SESSION ? id : `${session}/${id}`;
}

export function notAnAgent(id: string): ApiError {
  return new ApiError("not_an_agent", `No interactive coding agent is in the foreground of pane ${id}.`);
}

export function agentGone(): ApiError {
  return new ApiError("agent_gone", "The pane's agent has exited, been suspended or been replaced.");
}

/** For a write that failed. Only a server that was not there is sure to have received nothing. */
export function rethrowFromWrite(error: unknown): never {
  if (error instanceof SessionStopped) throw agentGone();
  throw error instanceof NoAnswer ? new Error(error.message) : error;
}

export function rethrowFromRead(error: unknown): never {
  throw error instanceof SessionStopped ? agentGone() : error;
}

export function thisMachine({ env = process.env, processes }: Partial<Machine>): Machine {
  return { env, processes: processes ?? (hasProc() ? procReader : psReader(env)) };
}
