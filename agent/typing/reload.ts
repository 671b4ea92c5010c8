// Making a running agent read a file that is newer than it.
import { statSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import { listNative } from "../commands/native.ts";
import { newSince } from "../files/changes.ts";
import type { Entry } from "../kinds/entry.ts";
import { isBuiltin } from "../kinds/entry.ts";
import type { Reload, Tui } from "../kinds/tui.ts";
import type { Pane } from "../panes/pane.ts";
import { runProgram } from "../system/programs.ts";
import { refusalFor } from "./refusals.ts";
import type { Typist } from "./typist.ts";
import { settled, watch } from "./view.ts";

const RELOAD_MS = 15_000;
/** Nothing shows that a signal has arrived, and a name that the new file takes over is in the popup already. */
const SIGNAL_MS = 1_000;

/** Whether the agent may not have the entry's file as it is now. An edited one would run with its old text. */
export function isStale({ launch }: Pane, { reloadFor, watchLagMs = Infinity }: Tui, entry: Entry): boolean {
  if (entry.needs_reload) return true;
  const way = reloadFor?.(entry);
  if (!way || !entry.path || launch.startedAt === undefined) return false;
  if (way === "watcher") return newSince(launch.startedAt)(entry.path);
  const changedAt = statSync(entry.path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  return changedAt > launch.startedAt && Date.now() - changedAt < watchLagMs;
}

/** Types the name of a file that the agent has not read, after making it do so. */
export async function reloadAndWriteName(pane: Pane, tui: Tui, typist: Typist, entry: Entry): Promise<void> {
  if (isBuiltin(entry)) {
    throw new ApiError("pane_not_ready", `The agent does not offer /${entry.name} at the moment. Nothing was run.`);
  }
  const way = tui.reloadFor?.(entry);
  if (!way) throw notLoaded(entry);
  if (way !== "watcher") await reload(pane, typist, entry, way);
  if (!(await typist.writeName({ ...entry, needs_reload: true }, RELOAD_MS))) throw notLoaded(entry);
}

async function reload(pane: Pane, typist: Typist, entry: Entry, way: Exclude<Reload, "watcher">): Promise<void> {
  await requireIdle(pane, 0);

  if (way === "SIGUSR2") {
    if (!pane.pid || !(await catchesSignal(pane.pid))) throw notLoaded(entry);
    process.kill(pane.pid, way);
    await pause(SIGNAL_MS);
  } else {
    const { entries } = listNative(pane.kind, pane.launch);
    if (entries.some(({ name, source }) => name === way.name && source !== "builtin")) {
      throw new ApiError("needs_reload", `A file has taken over /${way.name}. Rename it, or restart the agent.`);
    }
    const builtin: Entry = { name: way.name, source: "builtin" };
    if (!(await typist.writeName(builtin))) throw notLoaded(entry);
    await typist.writeArguments(builtin, way.args);
    await typist.submit(false);
  }
  await settled(pane);
  await requireIdle(pane, RELOAD_MS);
}

function notLoaded({ name }: Entry): ApiError {
  return new ApiError("needs_reload", `The running agent has not loaded ${name}, and cannot be made to. Restart it.`);
}

async function requireIdle(pane: Pane, limitMs: number): Promise<void> {
  const { reading } = await watch(pane, limitMs, (view) => !refusalFor(view.reading, false));
  const refusal = refusalFor(reading, false);
  if (refusal) throw refusal;
}

/** The signal would kill a process that does not catch it, such as a wrapper script. */
async function catchesSignal(pid: number): Promise<boolean> {
  const { stdout } = await runProgram(["ps", "-o", "sigcatch=", "-p", `${pid}`], process.env);
  const caught = BigInt(`0x0${/[\da-f]+/.exec(stdout)?.[0] ?? ""}`);
  return ((caught >> BigInt(constants.signals.SIGUSR2 - 1)) & 1n) === 1n;
}
