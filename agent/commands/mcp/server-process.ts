import { setTimeout as sleep } from "node:timers/promises";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { thisMachine } from "../../panes/multiplexer.ts";
import type { McpServer } from "../../system/config.ts";
import { statePath } from "../../system/state.ts";

/** The SDK would wait 4 s, which takes a listing past its deadline. */
const GRACE_MS = 1_000;

const running = new Set<ServerProcess>();

// A server that hangs would not notice that its input has closed.
process.once("exit", () => {
  for (const { pid } of running) if (pid) kill(pid, "SIGKILL");
});

/** The SDK's transport stops only the process that it started. This one also stops what `npx` or a shell runs. */
export class ServerProcess extends StdioClientTransport {
  #closed?: Promise<void>;

  constructor({ command, args, env }: Extract<McpServer, { command: string }>) {
    // Never in a repository, whose files could stand in for the server's. What it prints may hold secrets.
    super({ command, args, env, cwd: statePath(), stderr: "ignore" });
    running.add(this);
  }

  override close(): Promise<void> {
    this.#closed ??= this.#stop();
    return this.#closed;
  }

  async #stop(): Promise<void> {
    const family = this.pid ? await familyOf(this.pid) : [];
    for (const pid of family) kill(pid, "SIGTERM");
    await Promise.race([super.close(), sleep(GRACE_MS, undefined, { ref: false })]);
    for (const pid of family) kill(pid, "SIGKILL");
    running.delete(this);
  }
}

async function familyOf(root: number): Promise<Set<number>> {
  const tree = await thisMachine({})
    .processes.tree([root])
    .catch(() => undefined);
  const family = new Set([root]);
  for (const pid of family) for (const child of tree?.children(pid) ?? []) family.add(child);
  return family;
}

function kill(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended already.
  }
}
