// The one routine that types a command or a prompt into a pane, whatever the multiplexer.
import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { ScreenReply } from "../../shared/running.ts";
import { type Entry, isBuiltin, type Runnable } from "../kinds/entry.ts";
import { vetted } from "../kinds/hazards.ts";
import type { Reload, Submission, Tui } from "../kinds/tui.ts";
import { catchesSignal } from "../system/processes/ps.ts";
import { refusalFor, requireKind } from "./refusals.ts";
import type { GuardedTerminal, Typing } from "./terminal.ts";
import { Typist } from "./typist.ts";

/** After this long no Enter is pressed, so that a request which did not wait is answered within its deadline. */
const TYPING_MS = 18_000;
/** A screen may be caught in the middle of a redraw. */
const REDRAW_MS = 1_000;
const RELOAD_MS = 15_000;
/** Nothing shows that a signal has arrived, and a name that the new file takes over is in the popup already. */
const SIGNAL_MS = 1_000;

/** Throws at once if the text is not safe to type. */
export function submission(terminal: GuardedTerminal, request: Submission): Typing<ScreenReply> {
  const kind = requireKind(terminal.pane);
  const { tui } = kind;
  const typist = new Typist(terminal, tui, Date.now() + TYPING_MS);
  const message = vetted(kind, request);
  const mayQueue = queuesWhileBusy(tui, message);

  async function check(): Promise<void> {
    const { reading } = await terminal.watch(REDRAW_MS, (view) => view.reading.state !== "unrecognized");
    const refusal = refusalFor(reading, mayQueue);
    if (refusal) throw refusal;
  }

  async function type(): Promise<ScreenReply> {
    // The hub has been asked since, and the screen may have changed meanwhile.
    await check();
    if (message.type === "prompt") {
      await typist.writeText(message.text);
    } else {
      const { entry, args } = message;
      if (entry.isStale || !(await typist.writeName(entry))) await reloadAndWriteName(terminal, tui, typist, entry);
      await typist.writeArguments(entry, args);
    }
    await typist.submit(mayQueue);
    // Once the turn has begun, its spinner never stands still.
    return (await terminal.settled("working")).reply;
  }

  return { check, type };
}

function queuesWhileBusy(tui: Tui, message: Submission): boolean {
  return message.type === "prompt" || (tui.queuesCommands && !isBuiltin(message.entry) && !message.entry.isStale);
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
    const { pid } = terminal.pane;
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
