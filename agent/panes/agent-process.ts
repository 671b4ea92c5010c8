// Finds the coding agent in the foreground of a terminal.

import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { realPath } from "../files/disk.ts";
import type { AgentProcessInfo } from "../kinds/record.ts";
import { keptVariables } from "../kinds/registry.ts";
import { diskTask, GLANCE_MS } from "../system/disk-threads.ts";
import type { ProcessDetails, ProcessReader, ProcessStatus, ProcessTree } from "../system/processes/process.ts";
import type { Environment } from "../system/programs.ts";
import { runProgram } from "../system/programs.ts";
import { type Invocation, isWrapper, modeOf, placeOf, recognise, scriptIndex } from "./invocation.ts";
import type { Pane } from "./pane.ts";

const TERMINAL = /^\/dev\/(pts\/|tty)/;

export const realPathOf = diskTask("realPath", realPath);

export interface AgentProcess extends Pick<Pane, "instance" | "kind" | "launch"> {
  process: AgentProcessInfo;
  /** The processes that a key passes through: any wrappers, and then the agent. */
  path: ProcessStatus[];
  /** False for a run without a prompt, such as `claude -p`. */
  interactive: boolean;
}

interface Match {
  status: ProcessStatus;
  details: ProcessDetails;
  invocation: Invocation;
  wrappers: ProcessStatus[];
}

/** `root` is the terminal's first process, usually a shell. */
export async function findAgent(tree: ProcessTree, root: number, host: Environment): Promise<AgentProcess | undefined> {
  const outermost = await firstMatch(tree, [root], tree.status(root)?.foregroundGroup, []);
  if (!outermost) return undefined;
  const match = await behindLaunchers(tree, outermost);
  const { status, details, invocation, wrappers } = match;
  const kind = invocation.kind.name;
  const { argv, cwd, executable } = details;
  const script = argv[scriptIndex(argv) ?? -1];
  const env = keptVariables(kind, details.environment());
  return {
    kind,
    instance: `${status.pid}-${status.start}`,
    launch: { ...placeOf(invocation, cwd), env, startedAt: details.startedAt },
    process: { pid: status.pid, start: status.start, executable, script: script && resolve(cwd, script) },
    path: [...wrappers, status],
    interactive: await isInteractive(match, host),
  };
}

/** Whether keys sent to the terminal still reach the agent. A process that has become another program keeps its pid. */
export async function isListening(processes: ProcessReader, path: ProcessStatus[]): Promise<boolean> {
  const answers = path.map(async ({ pid, start, commandLine }) => {
    const now = await processes.status(pid);
    return now?.start === start && now.commandLine === commandLine && now.group === now.foregroundGroup && now.running;
  });
  return (await Promise.all(answers)).every(Boolean);
}

/** Searches from the top down, so that whatever an agent has started is never taken for the agent. */
async function firstMatch(
  tree: ProcessTree,
  pids: number[],
  group: number | undefined,
  wrappers: ProcessStatus[],
): Promise<Match | undefined> {
  const queue = new Set(pids);
  for (const pid of queue) {
    const status = tree.status(pid);
    const details = status && status.group === group ? tree.details(pid) : undefined;
    if (status && details) {
      const invocation = recognise(details) ?? (await recogniseBehindLink(pid, details));
      if (invocation) return { status, details, invocation, wrappers };
      const inner = passesKeysOn(details) ? innerTerminal(tree, status) : undefined;
      if (inner) return firstMatch(tree, [inner.pid], inner.foregroundGroup, [...wrappers, status]);
    }
    for (const child of tree.children(pid)) queue.add(child);
  }
  return undefined;
}

function passesKeysOn(details: ProcessDetails): boolean {
  return isWrapper(details) && TERMINAL.test(details.input) && details.output === details.input;
}

/** The first process of the terminal that a wrapper has opened. Some open it from a fork of themselves. */
function innerTerminal(tree: ProcessTree, wrapper: ProcessStatus): ProcessStatus | undefined {
  for (const child of tree.children(wrapper.pid).flatMap((pid) => tree.status(pid) ?? [])) {
    if (child.foregroundGroup > 0 && child.foregroundGroup !== wrapper.foregroundGroup) return child;
    const inner = child.commandLine === wrapper.commandLine ? innerTerminal(tree, child) : undefined;
    if (inner) return inner;
  }
  return undefined;
}

/** A script may be a link of any name to an agent's. */
async function recogniseBehindLink(pid: number, details: ProcessDetails): Promise<Invocation | undefined> {
  const { argv, cwd } = details;
  const at = scriptIndex(argv) ?? -1;
  const script = argv[at];
  if (!script) return undefined;
  const disk = { queue: `process ${pid}`, patienceMs: GLANCE_MS };
  const target = await realPathOf(disk, resolve(cwd, script)).catch(() => script);
  return recognise({ ...details, argv: argv.with(at, target) });
}

async function behindLaunchers(tree: ProcessTree, outer: Match): Promise<Match> {
  const { pid, group } = outer.status;
  const inner = outer.invocation.script ? await firstMatch(tree, tree.children(pid), group, outer.wrappers) : undefined;
  const launched = inner?.invocation.kind === outer.invocation.kind && inner.details.output === outer.details.output;
  return launched && !isFork(inner, outer) ? behindLaunchers(tree, inner) : outer;
}

/** A child is a copy of the agent until it becomes the program to run. An agent that relaunches itself sets a variable. */
function isFork({ details: child }: Match, { details: parent }: Match): boolean {
  return isDeepStrictEqual(child.argv, parent.argv) && isDeepStrictEqual(child.environment(), parent.environment());
}

async function isInteractive({ details, invocation }: Match, host: Environment): Promise<boolean> {
  const mode = modeOf(invocation, details.exactArgv);
  if (mode === "headless" || !TERMINAL.test(details.output)) return false;
  return (mode === "interactive" && TERMINAL.test(details.input)) || readsSingleKeys(details.output, host);
}

/** Every agent's prompt takes its terminal out of line mode, and of the headless runs only `gemini -p` does. */
async function readsSingleKeys(terminal: string, host: Environment): Promise<boolean> {
  const { stdout } = await runProgram(["stty", process.platform === "linux" ? "-F" : "-f", terminal, "-a"], host);
  return stdout.includes("-icanon");
}
