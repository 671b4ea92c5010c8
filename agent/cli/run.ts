// The commands that act on one pane.
import { resolve } from "node:path";
import type { Message } from "../../shared/conversation.ts";
import { parseLine } from "../../shared/slash/line.ts";
import { StartRequest } from "../../shared/starting.ts";
import { parseInput } from "../../shared/validate.ts";
import { serversStopped } from "../commands/mcp/prompts.ts";
import { readMessages } from "../conversation/messages.ts";
import { createPanes } from "../panes/index.ts";
import { toRunReply, toScreenReply } from "../run/result.ts";
import { run as runInPane } from "../run/run.ts";
import { start as startAgent } from "../run/start.ts";
import { readConfig } from "../system/config.ts";
import { readOnThisThread } from "../system/disk-threads.ts";
import { UserError } from "../system/user-error.ts";
import { type JsonOption, print } from "./output.ts";

/** The user is at this machine and no relay is involved, so `allow_run` does not apply. */
export async function run(pane: string, line: string, options: JsonOption & { wait?: boolean }): Promise<void> {
  const slash = parseLine(line);
  if (!slash) throw new UserError('Expected a slash command, such as "/review the parser".');
  const host = { panes: createPanes(), settings: readConfig };
  try {
    const request = {
      type: "command",
      pane,
      command: slash.typedName,
      arguments: slash.args,
      wait: options.wait,
    } as const;
    const result = await runInPane(host, request, { device: null });
    print(options, toRunReply(pane, result), () => linesOf(result.text));
  } finally {
    // An error ends the process at once, which would leave them behind.
    await serversStopped();
  }
}

export async function start(folder: string, options: JsonOption & { agent: string }): Promise<void> {
  const request = parseInput(StartRequest, { agent_kind: options.agent, cwd: resolve(folder) });
  const started = await startAgent({ panes: createPanes(), settings: readConfig }, request, { device: null });
  const question = started.status === "blocked" ? " It is asking something." : "";
  print(options, started, () => [`Started ${started.agent_kind} in pane ${started.pane}.${question}`]);
}

export async function restart(pane: string, options: JsonOption): Promise<void> {
  const host = { panes: createPanes(), settings: readConfig };
  const result = await runInPane(host, { type: "restart", pane }, { device: null });
  print(options, { ...toScreenReply(result), instance: result.instance }, () => linesOf(result.text));
}

export async function messages(pane: string, options: JsonOption & { limit?: number }): Promise<void> {
  readOnThisThread();
  const found = await createPanes().find(pane, "run");
  const { limit = Number.POSITIVE_INFINITY } = options;
  const page = await readMessages(found, { limit });
  while (page.before && page.messages.length < limit) {
    const older = await readMessages(found, { limit: limit - page.messages.length, before: page.before });
    page.before = older.before;
    page.messages = [...older.messages, ...page.messages];
  }
  if (page.reason && !options.json) throw new UserError(page.reason);
  print(options, page, () => (page.messages.length > 0 ? page.messages.flatMap(describe).slice(1) : ["No messages."]));
}

function describe({ role, name, state, text }: Message): string[] {
  const marked = {
    user: text.replace(/^/gm, "> "),
    assistant: text,
    tool: `[${name}, ${state}] ${text}`,
    notice: `(${text})`,
  };
  return ["", ...linesOf(marked[role])];
}

/** Control characters are not printed, and an answer's tabs and line ends would count as such. */
function linesOf(text: string): string[] {
  return text.trimEnd().replaceAll("\t", "    ").split(/\r?\n/);
}
