// What keeps the phone from a dead end: stopping a turn, dealing with a draft, and changing mode.
import { ApiError } from "../../shared/errors.ts";
import type { DraftRequest, ModeRequest, ScreenReply } from "../../shared/screen.ts";
import { glanceAtRecord } from "../panes/status.ts";
import { visible } from "../screen/echo.ts";
import type { Reading } from "../screen/reading.ts";
import { GLANCE_MS } from "../system/disk-threads.ts";
import { busyRefusal, refusalFor, requireKind } from "./refusals.ts";
import type { GuardedTerminal, Typing } from "./terminal.ts";
import { composerIn, draftIn, modesOf, screenReply, unwrapped, type View } from "./view.ts";

/** How long an agent on a loaded machine may take to show a key. */
const REACTION_MS = 3_000;
/** In vim's insert mode the first Esc only leaves that mode, and a queued message begins a turn of its own. */
const INTERRUPTIONS = 4;
const STOP_MS = 1_200;
const ERASE_MS = 15_000;
const MAX_KEYS_PER_LOOK = 200;

export function interrupt(terminal: GuardedTerminal): Typing<ScreenReply> {
  const { pane } = terminal;
  const { tui } = requireKind(pane);

  /** A further Esc at an idle prompt would open a menu or clear a draft. */
  async function isRunning({ screen, reply }: View): Promise<boolean> {
    const { status = reply.status, obstacle } = await glanceAtRecord(pane, screen);
    if (obstacle && tui.escLeavesObstacles) return true;
    return reply.status === "blocked" || status === "working" || status === "blocked";
  }

  async function hasStopped(): Promise<boolean> {
    const deadline = Date.now() + STOP_MS;
    while (await isRunning(await terminal.settled())) if (Date.now() > deadline) return false;
    return true;
  }

  async function type(): Promise<ScreenReply> {
    const before = await terminal.look();
    if (!(await isRunning(before))) return screenReply(pane, before);
    let firstPrompt: Reading | undefined;
    for (let round = 1; ; round++) {
      const { reading, reply } = await terminal.latest();
      const { status } = reply;
      if (status !== "blocked" && terminal.keys.interrupt.length === 0) {
        throw new ApiError("pane_not_ready", "The agent's key bindings leave no key that interrupts it.");
      }
      if (status !== "blocked") firstPrompt ??= reading;
      for (const key of reading.state === "dialog" ? [reading.leaveKey ?? "esc"] : terminal.keys.interrupt) {
        // Two at once would read as one chord.
        if (await terminal.press(key, ({ reply }) => reply.status === status)) await terminal.watch(100, () => false);
      }
      if (await hasStopped()) break;
      if (round === INTERRUPTIONS) throw new ApiError("agent_busy", "The agent has not stopped yet. Try again.");
    }
    // Behind a dialog there may have been a draft, so only a composer that was seen empty is emptied again.
    const isPutBack = firstPrompt?.state === "composer" && draftIn(firstPrompt) === undefined;
    const returned = isPutBack ? await emptyComposer(terminal) : undefined;
    return { ...(await screenReply(pane, await terminal.latest())), returned };
  }

  // On a stalled disk the usual keys must do.
  return { check: () => terminal.readKeys(GLANCE_MS).catch(() => {}), type };
}

export function draftAction(terminal: GuardedTerminal, { revision, action }: DraftRequest): Typing<ScreenReply> {
  requireKind(terminal.pane);

  function isSeen({ reading, reply }: View): true {
    if (draftIn(reading) !== undefined && reply.revision === revision) return true;
    throw new ApiError("stale_revision", "The draft has changed or gone. Read the screen again.");
  }

  async function check(): Promise<void> {
    const { obstacle } = await terminal.readKeys();
    const view = await terminal.look();
    isSeen(view);
    if (action === "discard") return;
    if (obstacle) throw new ApiError("pane_not_ready", obstacle);
    if (view.reading.state === "shell") throw refusalFor(view.reading, true);
    if (composerIn(view.reading)?.scrolled) {
      throw new ApiError(
        "pane_not_ready",
        "The draft's beginning is out of sight, and could make it a shell command. Discard it, and send its text.",
      );
    }
    if (composerIn(view.reading)?.popup !== undefined) {
      throw new ApiError(
        "pane_not_ready",
        "Enter would pick from the agent's popup. Discard the draft, and send its text.",
      );
    }
  }

  async function type(): Promise<ScreenReply> {
    const view = await terminal.look();
    isSeen(view);
    if (action === "discard") {
      const returned = await emptyComposer(terminal);
      return { ...(await screenReply(terminal.pane, await terminal.latest())), returned };
    }
    const isUnsent = ({ reading }: View): boolean => draftIn(reading) !== undefined;
    await terminal.press(terminal.keys.submit, isSeen);
    if (isUnsent(await terminal.watch(REACTION_MS, (now) => !isUnsent(now)))) {
      throw new ApiError("pane_not_ready", "The agent has not taken the draft. Look at its screen.");
    }
    return screenReply(terminal.pane, await terminal.settled("working"));
  }

  return { check, type };
}

/** Resolves to what it held, with the rows that come into sight on the way. It stops if someone is typing there. */
async function emptyComposer(terminal: GuardedTerminal): Promise<string | undefined> {
  const deadline = Date.now() + ERASE_MS;
  await terminal.leaveNormalMode();
  await scrollToEnd(terminal, deadline);
  const first = (await terminal.latest()).reading;
  const whole = { lines: composerIn(first)?.lines ?? [], width: composerIn(first)?.width };
  if (draftIn(first) === undefined) return undefined;
  const text = (): string => (first.state === "shell" ? `${draftIn(first)}` : unwrapped(whole));

  for (let view = await terminal.latest(); draftIn(view.reading) !== undefined; ) {
    const composer = composerIn(view.reading);
    const lines = composer?.lines ?? [];
    whole.lines = [...rowsAbove(whole.lines, lines), ...whole.lines];
    const known = visible(whole.lines.join(""));
    const isBeingTyped = lines.some((line) => !isSubsequence(visible(line), known));
    if (Date.now() > deadline || isBeingTyped) {
      throw new ApiError("draft_present", "The draft could not be removed whole. Look at the screen.", {
        returned: text(),
      });
    }

    // No more than a screenful at a time, so that every row is seen. The cursor may be anywhere, so both ways.
    const count = Math.min(Math.max(lines.slice(1).join("").length || lines.join("").length, 1), MAX_KEYS_PER_LOOK);
    const { revision, text: shown } = view.reply;
    const isUnchanged = ({ reply }: View): boolean => reply.revision === revision;
    const hasChanged = (now: View): boolean =>
      !isUnchanged(now) || (composer?.insertKey !== undefined && now.reply.text !== shown);
    for (const [key, times] of composer?.insertKey
      ? [[composer.insertKey, 1] as const]
      : ([
          ["backspace", count],
          ["delete", count],
        ] as const)) {
      await terminal.press(key, isUnchanged, times);
      if (hasChanged(await terminal.watch(REACTION_MS / 6, hasChanged))) break;
    }
    view = await terminal.settled();
  }
  return text();
}

/** Erasing brings rows into sight from above only. */
async function scrollToEnd(terminal: GuardedTerminal, deadline: number): Promise<void> {
  const rowsBelow = ({ reading }: View): number => composerIn(reading)?.rowsBelow ?? 0;
  if (rowsBelow(await terminal.latest()) === 0) return;
  // No more than are out of sight, since Down on the last row would go through the history.
  for (let left = rowsBelow(await terminal.latest()); left > 0; left = rowsBelow(await terminal.settled())) {
    await terminal.press("down", (view) => rowsBelow(view) === left, left);
    await terminal.watch(REACTION_MS / 6, (view) => rowsBelow(view) !== left);
    if (Date.now() > deadline)
      throw new ApiError("draft_present", "The end of the draft cannot be brought into sight.");
  }
  await terminal.press("end", ({ reading }) => composerIn(reading) !== undefined);
}

/** Those of `lines` that come before what is left of `known`. */
function rowsAbove(known: string[], lines: string[]): string[] {
  const text = visible(known.join(""));
  const start = lines.findIndex((line, at) => visible(line) && text.startsWith(visible(lines.slice(at).join(""))));
  return start < 0 ? [] : lines.slice(0, Math.max(start - known.findIndex(visible), 0));
}

/** Erasing only ever takes characters away. */
function isSubsequence(part: string, whole: string): boolean {
  let at = 0;
  for (const character of part) {
    at = whole.indexOf(character, at) + 1;
    if (at === 0) return false;
  }
  return true;
}

export function modeSwitch(terminal: GuardedTerminal, { mode }: ModeRequest): Typing<ScreenReply> {
  const { pane } = terminal;
  requireKind(pane);
  const modeIn = ({ reading }: View): string | undefined => (reading.state === "composer" ? reading.mode : undefined);

  async function check(): Promise<{ key: string; modes: string[] }> {
    const { nextMode: key } = await terminal.readKeys();
    const view = await terminal.look();
    const current = modeIn(view);
    if (view.reading.state !== "composer") throw refusalFor(view.reading, true);
    if (!key || current === undefined)
      throw new ApiError("pane_not_ready", "This agent shows no mode that a key switches.");
    const modes = await modesOf(pane, current);
    if (!modes.includes(mode)) throw new ApiError("bad_request", `mode: expected one of ${modes.join(", ")}`);
    // On the way, a working agent would act under modes that nobody chose.
    const isNear = mode === current || mode === modes[(modes.indexOf(current) + 1) % modes.length];
    if (!isNear && (await screenReply(pane, view)).status !== "idle") throw busyRefusal();
    return { key, modes };
  }

  async function type(): Promise<ScreenReply> {
    const { key, modes } = await check();
    let view = await terminal.latest();
    const first = modeIn(view);
    // A few more than are known, since plugins and accounts add modes.
    for (let presses = 0; modeIn(view) !== mode; presses++) {
      const from = modeIn(view);
      const hasMoved = (now: View): boolean => modeIn(now) !== from && modeIn(now) !== undefined;
      const isHopeless = from === undefined || (presses > 0 && from === first) || presses > 2 * modes.length;
      if (
        isHopeless ||
        !(await terminal.press(key, (now) => modeIn(now) === from)) ||
        !hasMoved(await terminal.watch(REACTION_MS, hasMoved))
      ) {
        throw new ApiError(
          "pane_not_ready",
          `The agent did not switch to ${mode}. It is in ${modeIn(await terminal.latest()) ?? "another screen"}.`,
        );
      }
      view = await terminal.latest();
    }
    return screenReply(pane, view);
  }

  return { check, type };
}
