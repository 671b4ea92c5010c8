import { randomUUID } from "node:crypto";
import type { Environment } from "../../system/programs.ts";
import { isOlder, runProgram } from "../../system/programs.ts";
import { SessionStopped } from "../multiplexer.ts";
import { isAbandoned } from "../sockets.ts";

const NO_SERVER = /^(no server running|error connecting to|server exited)/;

/** One tmux server. Each call starts a client: a lasting one would count as attached, and fire the user's hooks. */
export class TmuxClient {
  readonly session: string;
  readonly #socket: string;
  readonly #host: Environment;

  constructor(session: string, socket: string, host: Environment) {
    this.session = session;
    this.#socket = socket;
    this.#host = host;
  }

  /** What the commands printed. One that names a pane which has closed prints nothing. */
  async run(args: string[], input = "", lastCheck?: () => void): Promise<string> {
    // tmux never removes a socket, and starting a client for each old one would slow every list.
    if (await isAbandoned(this.#socket)) throw new SessionStopped("tmux", this.session);
    lastCheck?.();
    // Without -u and a UTF-8 locale, tmux prints `_` for every character outside ASCII.
    const { ok, stdout, stderr } = await runProgram(["tmux", "-u", "-S", this.#socket, ...args], this.#host, { input });
    if (ok || /^(can't find pane|no current target)/.test(stderr)) return stdout;
    if (NO_SERVER.test(stderr)) throw new SessionStopped("tmux", this.session);
    throw new Error(`tmux failed: ${stderr.trim()}`);
  }
}

/** A format that prints `fields`, and the parser of its output. No title or screen can forge the random separator. */
export function recordFormat(fields: string[]): { format: string; parse(output: string): string[][] } {
  const mark = randomUUID();
  return {
    format: `${mark}:${fields.map((field) => `#{${field}}${mark},`).join("")}`,
    /** Each record's fields, and then whatever was printed before the next record. */
    parse: (output) =>
      output
        .split(`${mark}:`)
        .slice(1)
        .map((record) => record.split(`${mark},`)),
  };
}

/** tmux keeps names, and from 3.7 titles, with `\` and sometimes `$` escaped. 3.4 escapes `$` again as it prints. */
export function asGiven(printed: string, sort: "name" | "title", version: string): string {
  const kept = version === "3.4" ? printed.replace(/\\(?=\$[A-Za-z_{])/g, "") : printed;
  return sort === "title" && isOlder(version, "3.7") ? kept : kept.replace(/\\([\\$])/g, "$1");
}
