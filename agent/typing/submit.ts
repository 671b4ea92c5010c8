// The one routine that types a command or a prompt into a pane, whatever the multiplexer.

import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { ScreenReply } from "../../shared/screen.ts";
import { type Entry, isBuiltin, type Runnable } from "../kinds/entry.ts";
import { vetted } from "../kinds/hazards.ts";
import type { Kind } from "../kinds/kind.ts";
import type { Reload, Submission, Tui } from "../kinds/tui.ts";
import type { RecordedState } from "../panes/status.ts";
import { recordedState, recordOf } from "../panes/status.ts";
import type { Screen } from "../screen/reading.ts";
import { catchesSignal } from "../system/processes/ps.ts";
import { awaitReceipt, isRefusedSince, type Taken } from "./receipt.ts";
import { refusalFor, refusalForRecord, requireKind } from "./refusals.ts";
import type { Guard, GuardedTerminal, Typing } from "./terminal.ts";
import { Typist } from "./typist.ts";
import { screenReply } from "./view.ts";

/** After this long no Enter is pressed, so that a request which did not wait is answered within its deadline. */
const TYPING_MS = 18_000;
/** A screen may be caught in the middle of a redraw. */
const REDRAW_MS = 1_000;
const REVEAL_MS = 400;
const POLL_MS = 20;
const RELOAD_MS = 15_000;
/** Nothing shows that a signal has arrived, and a name that the new file takes over is in the popup already. */
const SIGNAL_MS = 1_000;

/** Throws at once if the text is not safe to type. `mentioned` is a new command that the arguments name. */
export function submission(
  terminal: GuardedTerminal,
  request: Submission,
  mentioned?: Runnable,
): Typing<ScreenReply & Omit<Taken, "view">> {
  const { pane } = terminal;
  const kind = requireKind(pane);
  const { tui } = kind;
  const typist = new Typist(terminal, tui, Date.now() + TYPING_MS);
  const message = vetted(kind, request);
  const mayQueue = isTakenWhileBusy(kind, message);
  const isWayOut =
    message.type === "command" && isBuiltin(message.entry) && message.entry.name === tui.leavesObstaclesBy;
  const ready = readiness(terminal, mayQueue, isWayOut);

  async function type(): Promise<ScreenReply & Omit<Taken, "view">> {
    const before = await ready.requireEmpty();
    if (mentioned) {
      await reloadAndWriteName(terminal, tui, typist, mentioned);
      await typist.clear();
    }
    if (message.type === "prompt") {
      await typist.writePrompt(message.text);
    } else {
      const { entry, args } = message;
      if (entry.isUnlisted) {
        const isShown = await typist.writeUnlistedName(entry.name);
        if (!isShown) throw new ApiError("command_not_found", `The agent's menu does not show /${entry.name}.`);
      } else if (entry.isStale || !(await typist.writeName(entry))) {
        await reloadAndWriteName(terminal, tui, typist, entry);
      }
      await typist.writeArguments(entry, args);
    }
    const enter = await typist.submit(mayQueue, ready.lastObjection, (time) => isRefusedSince(terminal, time));
    try {
      const { view, ...taken } = await awaitReceipt(terminal, tui, message, { ...before, ...enter });
      return { ...(await screenReply(pane, view)), ...taken };
    } catch (error) {
      if (error instanceof ApiError && error.code === "refused_by_agent") await typist.removeReturned();
      throw error;
    }
  }

  return {
    check: ready.check,
    type: () => type().catch(async (error) => Promise.reject(await typist.withdraw(error))),
  };
}

interface Readiness {
  /** Sends nothing. */
  check(): Promise<void>;
  /** Checks again before the first key: the hub has been asked since, and the screen may have changed meanwhile. */
  requireEmpty(): Promise<{ textBefore: string; wasBusy: boolean }>;
  lastObjection(): Promise<ApiError | undefined>;
}

/** Whether the composer can be written in. With `isWayOut`, an obstacle is none. */
export function readiness(terminal: GuardedTerminal, mayQueue: boolean, isWayOut = false): Readiness {
  const { pane } = terminal;

  async function recordedAt(screen: Screen): Promise<RecordedState> {
    const recorded = await recordedState(...recordOf(pane, screen), {});
    return isWayOut ? { ...recorded, obstacle: undefined } : recorded;
  }

  /** Where the screen and the record disagree, one may only be late. If they go on disagreeing, the safer one wins. */
  async function requireReady(): Promise<{ textBefore: string; wasBusy: boolean }> {
    const deadline = Date.now() + REDRAW_MS;
    for (;;) {
      const { screen, reading, reply } = await terminal.look();
      const recorded = await recordedAt(screen);
      const [byScreen, byRecord] = [refusalFor(reading, mayQueue), refusalForRecord(recorded, mayQueue)];
      const refusal = recorded.obstacle && reading.state !== "dialog" ? byRecord : (byScreen ?? byRecord);
      if (!refusal) return { textBefore: reply.text, wasBusy: [reply.status, recorded.status].includes("working") };
      const mayPass =
        reading.state === "unrecognized" ||
        (recorded.status && refusal.code === "agent_busy" && !(byScreen && byRecord)) ||
        (!byScreen && !recorded.obstacle);
      if (!mayPass || Date.now() > deadline) throw refusal;
      await pause(POLL_MS);
    }
  }

  /** The record can know of a turn that the screen does not show. */
  async function lastObjection(): Promise<ApiError | undefined> {
    const { screen } = await terminal.latest();
    return refusalForRecord(await recordedAt(screen), mayQueue);
  }

  return {
    async check() {
      const { obstacle } = await terminal.readKeys();
      if (obstacle) throw new ApiError("pane_not_ready", obstacle);
      await requireReady();
    },
    async requireEmpty() {
      const before = await requireReady();
      return (await revealDraft(terminal)) ? requireReady() : before;
    },
    lastObjection,
  };
}

/** End moves the cursor in a draft, and not in a suggestion. False if there was no doubt. */
export async function revealDraft(terminal: GuardedTerminal): Promise<boolean> {
  const isInDoubt: Guard = ({ reading }) => reading.state === "composer" && reading.mayHideDraft === true;
  if (!isInDoubt(await terminal.latest()) || !(await terminal.press("end", isInDoubt))) return false;
  await terminal.watch(REVEAL_MS, (view) => !isInDoubt(view));
  return true;
}

function isTakenWhileBusy({ tui, builtins }: Kind, message: Submission): boolean {
  if (message.type === "prompt") return true;
  const { entry } = message;
  if (isBuiltin(entry)) return builtins.commands.some(({ name, duringTurn }) => duringTurn && name === entry.name);
  return tui.queuesCommands && !entry.isStale && !entry.isUnlisted;
}

/** Types the name of a file that the agent has not read, after making it do so. */
async function reloadAndWriteName(terminal: GuardedTerminal, tui: Tui, typist: Typist, entry: Runnable): Promise<void> {
  if (isBuiltin(entry)) {
    throw new ApiError("pane_not_ready", `The agent does not offer /${entry.name} at the moment. Nothing was run.`);
  }
  const way = tui.reloadFor?.(entry);
  if (!way) throw notLoaded(entry);
  if (way !== "watcher") await reload(terminal, typist, entry, way);
  if (!(await typist.writeName({ ...entry, needs_reload: true }, RELOAD_MS))) throw notLoaded(entry);
}

async function reload(
  terminal: GuardedTerminal,
  typist: Typist,
  entry: Runnable,
  way: Exclude<Reload, "watcher">,
): Promise<void> {
  await requireIdle(terminal, 0);

  if (way === "SIGUSR2") {
    const pid = terminal.pane.process?.pid;
    // The signal would kill a process that does not catch it, such as a wrapper script.
    if (!pid || !(await catchesSignal(pid, way))) throw notLoaded(entry);
    process.kill(pid, way);
    await pause(SIGNAL_MS);
  } else {
    if (entry.isReloadShadowed) {
      throw new ApiError("needs_reload", `A file has taken over /${way.name}. Rename it, or restart the agent.`);
    }
    const builtin: Entry = { name: way.name, source: "builtin" };
    if (!(await typist.writeName(builtin))) throw notLoaded(entry);
    await typist.writeArguments(builtin, way.args);
    await typist.submit(false);
  }
  await terminal.settled();
  await requireIdle(terminal, RELOAD_MS);
}

function notLoaded({ name }: Entry): ApiError {
  return new ApiError("needs_reload", `The running agent has not loaded ${name}, and cannot be made to. Restart it.`);
}

async function requireIdle(terminal: GuardedTerminal, limitMs: number): Promise<void> {
  const { reading } = await terminal.watch(limitMs, (view) => !refusalFor(view.reading, false));
  const refusal = refusalFor(reading, false);
  if (refusal) throw refusal;
}
