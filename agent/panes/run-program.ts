import { execFile } from "node:child_process";
import type { Environment } from "../kinds/kind.ts";
import { NoAnswer, SESSION_DEADLINE_MS } from "./multiplexer.ts";

/** A service starts with a bare PATH, which lacks Homebrew's and MacPorts' folders. */
const USUAL_FOLDERS = "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/opt/homebrew/bin:/opt/local/bin";
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

export interface Outcome {
  ok: boolean;
  stdout: string;
  stderr: string;
}

export class ProgramMissing extends Error {}

/** Runs a program without a shell, and with none of the host's variables but PATH. It may exit with any status. */
export function runProgram(
  [program, ...args]: readonly [string, ...string[]],
  host: Environment,
  { input = "", variables = {} }: { input?: string; variables?: Environment } = {},
): Promise<Outcome> {
  const env = { PATH: [host.PATH, USUAL_FOLDERS].filter(Boolean).join(":"), ...variables };
  const limits = { timeout: SESSION_DEADLINE_MS, killSignal: "SIGKILL", maxBuffer: MAX_OUTPUT_BYTES } as const;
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
