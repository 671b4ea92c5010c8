import type { Environment } from "../programs.ts";

export interface ProcessStatus {
  pid: number;
  /** With the pid, it names this process for good. */
  start: string;
  group: number;
  /** The group that receives its terminal's keys. */
  foregroundGroup: number;
  /** False once it is suspended or has exited. */
  running: boolean;
  commandLine: string;
}

export interface ProcessDetails {
  /** Epoch milliseconds. */
  startedAt: number;
  executable: string;
  argv: string[];
  /** False if `argv` was split at spaces, so that several words may really be one argument. */
  exactArgv: boolean;
  cwd: string;
  /** The paths of its standard input and output. */
  input: string;
  output: string;
  environment(): Environment;
}

/** What is known of some processes and their descendants, for one request. Undefined means gone or another user's. */
export interface ProcessTree {
  status(pid: number): ProcessStatus | undefined;
  /** Asked only of foreground processes. */
  details(pid: number): ProcessDetails | undefined;
  children(pid: number): number[];
}

/** One system's way of looking at processes. */
export interface ProcessReader {
  status(pid: number): Promise<ProcessStatus | undefined>;
  tree(roots: number[]): Promise<ProcessTree>;
}

/** Whether a process state, as `/proc` and `ps` both spell it, is neither stopped nor dead. */
export function isRunning(state: string): boolean {
  return !/^[TtZX]/.test(state);
}

/** The first of several `NAME=value` entries wins, as with `getenv`. */
export function parseEnvironment(entries: string[]): Environment {
  return Object.fromEntries(entries.toReversed().map((entry) => entry.split(/=(.*)/s, 2)));
}
