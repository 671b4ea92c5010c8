// Starting an agent in a new pane, and what there is to choose from.
import { isAbsolute } from "node:path";
import { ApiError } from "../../shared/errors.ts";
import type { StartOptions, StartReply, StartRequest } from "../../shared/starting.ts";
import { resolveLinks, stat } from "../files/disk.ts";
import type { Launch } from "../files/launch.ts";
import { findKind, KINDS, keptVariables } from "../kinds/registry.ts";
import type { Container, Pane } from "../panes/pane.ts";
import { diskTask } from "../system/disk-threads.ts";
import { AGENT_ENDED, installedAmong } from "../system/login-shell.ts";
import { ProgramMissing } from "../system/programs.ts";
import { awaitAgent } from "../typing/arrival.ts";
import { Attempt } from "./attempt.ts";
import type { Caller, HostContext } from "./requests.ts";
import { type RunResult, resultIn } from "./result.ts";
import { toRefusal } from "./run.ts";

/** Within a run's deadline. */
const START_MS = 25_000;
const MAX_FOLDERS = 100;
/** The list can do without a stalled folder, and two such waits fit within a listing's deadline. */
const FOLDERS_MS = 3_000;

const STARTABLE = KINDS.flatMap(({ name, title, launcher }) => (launcher ? { name, title, ...launcher } : []));

export async function start({ panes }: HostContext, request: StartRequest, caller: Caller): Promise<StartReply> {
  const deadline = Date.now() + START_MS;
  const attempt = new Attempt({ type: "start", pane: "", ...request }, caller);
  let mayRemain = false;

  async function open(): Promise<RunResult> {
    const kind = STARTABLE.find(({ name }) => name === request.agent_kind);
    if (!kind)
      throw new ApiError("bad_request", `agent_kind: expected one of ${STARTABLE.map(({ name }) => name).join(", ")}`);
    attempt.audit.subject.name = kind.name;
    const [cwd] = await realFolders({ queue: `folder for ${caller.device}`, requester: caller }, [request.cwd]);
    if (!cwd) throw new ApiError("bad_request", "cwd: there is no such folder on this machine");

    await attempt.begin();
    await caller.confirm?.();
    const container = await panes.open(kind.command, cwd).catch((error: unknown) => {
      if (error instanceof ProgramMissing)
        throw new ApiError("start_failed", "No Herdr is running, and tmux is not installed.");
      mayRemain = true;
      throw error;
    });
    attempt.audit.subject.pane = container.id;
    try {
      const expected = {
        isExpected: (pane: Pane) => pane.kind === kind.name,
        hasEnded: () => hasEnded(container),
        deadline,
      };
      const { pane, screen } = await awaitAgent(panes, container, expected);
      return resultIn(pane, { text: "", status: screen.status, pane: pane.id });
    } catch (error) {
      await container.close().catch(() => (mayRemain = true));
      throw error;
    }
  }

  try {
    const result = (await attempt.replay()) ?? (await open());
    const { pane = "", instance = "", kind, cwd, status = "unknown", replayed } = result;
    attempt.audit.subject.pane = pane;
    attempt.end(result);
    return { pane, instance, agent_kind: kind, cwd, status, replayed };
  } catch (error) {
    const refusal = toRefusal(error, mayRemain);
    attempt.end(refusal);
    throw refusal;
  }
}

async function hasEnded({ text }: Container): Promise<boolean> {
  return (await text().catch(() => "")).includes(AGENT_ENDED);
}

export async function startOptions({ panes }: HostContext): Promise<StartOptions> {
  const commands = STARTABLE.map(({ command }) => command);
  const [installed, running, ...recorded] = await Promise.all([
    installedAmong(process.env, commands),
    panes.list(),
    ...STARTABLE.map(async ({ name }) => {
      const launch = { cwd: "/", args: [], env: keptVariables(name, process.env) };
      const folders = await workedFolders({ queue: `folders of ${name}`, patienceMs: FOLDERS_MS }, name, launch).catch(
        () => [],
      );
      return folders.map(({ path, time }) => ({ cwd: path, agent_kind: name, time }));
    }),
  ]);

  const kinds = new Map<string, string>();
  for (const { cwd, agent_kind } of [...running, ...recorded.flat().sort((a, b) => b.time - a.time)]) {
    if (isAbsolute(cwd) && !kinds.has(cwd) && !/\p{Cc}/u.test(cwd)) kinds.set(cwd, agent_kind);
  }
  const all = Array.from(kinds, ([cwd, agent_kind]) => ({ cwd, agent_kind }));
  const real = await realFolders({ queue: "worked folders", patienceMs: FOLDERS_MS }, [...kinds.keys()]).catch(
    () => undefined,
  );
  return {
    kinds: STARTABLE.filter(({ command }) => installed.includes(command)).map(({ name, title }) => ({
      agent_kind: name,
      agent_name: title,
    })),
    folders: all.filter((_, at) => !real || real[at]).slice(0, MAX_FOLDERS),
  };
}

const workedFolders = diskTask(
  "folders",
  (kind: string, launch: Launch) => findKind(kind)?.launcher?.folders?.(launch) ?? [],
);

/** Each with its links resolved, or undefined if it is no folder. */
const realFolders = diskTask("realFolders", (paths: string[]) =>
  paths.map((path) => {
    try {
      return stat(path).isDirectory() ? resolveLinks(path) : undefined;
    } catch {
      return undefined;
    }
  }),
);
