// Running other programs, and comparing their versions.

import { execFile } from "node:child_process";
import { ApiError } from "../../shared/errors.ts";

/** A service starts with a bare PATH, which lacks Homebrew's and MacPorts' folders. */
const USUAL_FOLDERS = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/opt/homebrew/bin:/opt/local/bin";
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

/** For each call to a program or a server. They take milliseconds, and two rounds must fit within a listing's deadline. */
export const ANSWER_DEADLINE_MS = 3_000;

export type Environment = Readonly<Record<string, string | undefined>>;

export interface ProgramResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

export class ProgramMissing extends Error {}

/** No answer came in time. A terminal passes this on only while it has sent nothing. */
export class NoAnswer extends ApiError {
  constructor(from: string) {
    super("deadline", `${from} did not answer within ${ANSWER_DEADLINE_MS / 1000} seconds.`);
  }
}

export const searchPath = (host: Environment): string => [host.PATH, USUAL_FOLDERS].filter(Boolean).join(":");

/** Runs a program without a shell, and with none of the host's variables but PATH. It may exit with any status. */
export function runProgram(
  [program, ...args]: readonly [string, ...string[]],
  host: Environment,
  { input = "", variables = {} }: { input?: string; variables?: Environment } = {},
): Promise<ProgramResult> {
  const env = { PATH: searchPath(host), ...variables };
  const limits = { timeout: ANSWER_DEADLINE_MS, killSignal: "SIGKILL", maxBuffer: MAX_OUTPUT_BYTES } as const;
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { env, ...limits }, (error, stdout, stderr) => {
      if (error?.code === "ENOENT") reject(new ProgramMissing(`${program} is not installed, or not on the PATH.`));
      else if (error?.killed) reject(new NoAnswer(program));
      else if (typeof error?.code === "string") reject(error);
      else resolve({ ok: !error, stdout, stderr });
    });
    // A program that exits without reading its input says why on stderr.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The version within such text as `tmux 3.3a` or `next-3.6`. */
export function versionIn(text: string): string | undefined {
  return /\d+(\.\d+)+[a-z]?/.exec(text)?.[0];
}

/** A version with no number, such as `master`, is taken to be new. */
export function isOlder(version: string, than: string): boolean {
  const parts = (versionIn(version) ?? than).split(".").map((part) => Number.parseInt(part, 10));
  const differences = than.split(".").map((part, index) => (parts[index] ?? 0) - Number(part));
  return (differences.find(Boolean) ?? 0) < 0;
}
