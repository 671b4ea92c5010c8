// Sending or discarding what stands in the agent's composer.
import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { DraftRequest, ScreenReply } from "../../shared/screen.ts";
import { visible } from "../screen/echo.ts";
import { refusalFor, requireKind } from "./refusals.ts";
import { type GuardedTerminal, REACTION_MS, type Typing } from "./terminal.ts";
import { composerIn, draftIn, screenReply, unwrapped, type View } from "./view.ts";

const ERASE_MS = 15_000;
/** A key may change nothing, such as Backspace at the start. */
const CHANGE_MS = 500;
const MAX_KEYS_PER_LOOK = 200;

export function draftAction(terminal: GuardedTerminal, { revision, action }: DraftRequest): Typing<ScreenReply> {
  const { tui } = requireKind(terminal.pane);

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
    // The desk may have pasted it a moment ago.
    await pause(tui.enterDelayMs ?? 0);
    await terminal.press(terminal.keys.submit, isSeen);
    if (isUnsent(await terminal.watch(REACTION_MS, (now) => !isUnsent(now)))) {
      throw new ApiError("pane_not_ready", "The agent has not taken the draft. Look at its screen.");
    }
    return screenReply(terminal.pane, await terminal.settled("working"));
  }

  return { check, type };
}

/** Resolves to what it held, with the rows that come into sight on the way. It stops if someone is typing there. */
export async function emptyComposer(terminal: GuardedTerminal): Promise<string | undefined> {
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
    for (const key of composer?.insertKey ? [composer.insertKey] : ["backspace", "delete"]) {
      await terminal.press(key, isUnchanged, composer?.insertKey ? 1 : count);
      if (hasChanged(await terminal.watch(CHANGE_MS, hasChanged))) break;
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
    await terminal.watch(CHANGE_MS, (view) => rowsBelow(view) !== left);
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
