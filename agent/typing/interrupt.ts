// Stopping a turn, and leaving the composer as it was.

import { ApiError } from "../../shared/errors.ts";
import type { ScreenReply } from "../../shared/screen.ts";
import { glanceAtRecord } from "../panes/status.ts";
import type { Reading } from "../screen/reading.ts";
import { GLANCE_MS } from "../system/disk-threads.ts";
import { emptyComposer } from "./draft.ts";
import { requireKind } from "./refusals.ts";
import type { GuardedTerminal, Typing } from "./terminal.ts";
import { draftIn, screenReply, type View } from "./view.ts";

/** In vim's insert mode the first Esc only leaves that mode, and a queued message begins a turn of its own. */
const INTERRUPTIONS = 4;
const STOP_MS = 1_200;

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
