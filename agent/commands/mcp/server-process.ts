// A stdio server's process. The SDK's own transport would leave its children running, and read its output without limit.
import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import type { McpServer } from "../../system/config.ts";
import { hasProc, procReader } from "../../system/processes/proc.ts";
import { psReader } from "../../system/processes/ps.ts";
import { statePath } from "../../system/state.ts";

type StdioServer = Extract<McpServer, { command: string }>;

/** Any longer would take a listing past its deadline. */
const GRACE_MS = 1_000;

/** Stops a process group once our end of its stdin closes, which the kernel does however this process dies. */
const WATCHDOG = `read _; kill -15 "-$1" || exit; sleep ${GRACE_MS / 1000}; kill -9 "-$1"`;

/** By the exit status that `env` and shells give. */
const START_FAILURES: Record<number, string> = {
  126: "could not be run",
  127: "or a program that it needs was not found",
};

/** The server leads a process group, which holds its children even after it has exited. */
export class ServerProcess implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  /** Why its program did not start. */
  failure?: Error;

  readonly #server: StdioServer;
  readonly #mayRead: (chunk: Uint8Array) => boolean;
  readonly #unread = new ReadBuffer();
  #child?: ChildProcessByStdio<Writable, Readable, null>;
  #stop = async (): Promise<void> => {};
  #stopped?: Promise<void>;

  /** Once `mayRead` refuses a chunk of its output, no more is read. */
  constructor(server: StdioServer, mayRead: (chunk: Uint8Array) => boolean) {
    this.#server = server;
    this.#mayRead = mayRead;
  }

  async start(): Promise<void> {
    const { command, args = [], env } = this.#server;
    // `spawn` blocks until its program has been read, which may be on a stalled mount. So `env` does that reading,
    // unless it would take the name for a variable.
    const [program, words] = command.includes("=") ? [command, args] : ["/usr/bin/env", ["--", command, ...args]];
    // Never in a repository, whose files could stand in for the server's. What it prints may hold secrets.
    const child = spawn(program, words, {
      env: { ...getDefaultEnvironment(), ...env },
      cwd: statePath(),
      stdio: ["pipe", "pipe", "ignore"],
      detached: true,
    });
    const { pid } = child;
    if (pid === undefined) throw (await once(child, "error"))[0];

    const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "sh", `${pid}`], {
      env: {},
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
    const closed = once(child, "close").then(([status]) => {
      if (status in START_FAILURES) this.failure = new Error(`${command} ${START_FAILURES[status]}`);
      this.onclose?.();
    });
    this.#child = child;
    this.#stop = async () => {
      const groups = await groupsUnder(pid);
      child.stdin.end();
      for (const group of groups) killGroup(group, "SIGTERM");
      await Promise.race([closed, sleep(GRACE_MS, undefined, { ref: false })]);
      for (const group of groups) killGroup(group, "SIGKILL");
      watchdog.kill("SIGKILL");
      child.stdout.destroy();
    };
    // A write fails only if the server has gone, which `onclose` reports.
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk) => (this.#mayRead(chunk) ? this.#read(chunk) : child.stdout.destroy()));
    // Its children may hold its output open.
    child.once("exit", () => this.close());
    await once(watchdog, "spawn");
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#stopped ??= this.#stop();
    return this.#stopped;
  }

  #read(chunk: Buffer): void {
    this.#unread.append(chunk);
    for (;;) {
      try {
        const message = this.#unread.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch {
        // Some servers write their log here. Such a line is skipped.
      }
    }
  }
}

/** The server's group, and those that its descendants have started, as a browser's launcher does. */
async function groupsUnder(root: number): Promise<number[]> {
  const tree = await (hasProc() ? procReader : psReader(process.env)).tree([root]).catch(() => undefined);
  const family = new Set([root]);
  for (const pid of family) for (const child of tree?.children(pid) ?? []) family.add(child);
  return [...family].filter((pid) => pid === root || tree?.status(pid)?.group === pid);
}

function killGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // It has ended already.
  }
}
