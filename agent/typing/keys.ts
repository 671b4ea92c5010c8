// One key, on purpose: in a dialog whose choices cannot be read, or Esc.

import { ApiError } from "../../shared/errors.ts";
import type { Key, KeyRequest, ScreenReply } from "../../shared/screen.ts";
import { hasDraft } from "../screen/echo.ts";
import type { Reading } from "../screen/reading.ts";
import { requireKind } from "./refusals.ts";
import type { Guard, GuardedTerminal, Typing } from "./terminal.ts";
import type { View } from "./view.ts";
import { asksTheSame, screenPart, screenReply } from "./view.ts";

/** A key may change nothing, such as Up on the first option. */
const REACTION_MS = 1_500;

export function keyPress(
  terminal: GuardedTerminal,
  { key, revision }: Pick<KeyRequest, "key" | "revision">,
): Typing<ScreenReply> {
  requireKind(terminal.pane);

  /** Resolves to the screen that the key was meant for, once that has reacted. */
  async function press(guard: Guard): Promise<View> {
    let before = await terminal.look();
    const isPressed = await terminal.press(key, (view) => {
      before = view;
      return guard(view);
    });
    const changing = before.reading.state === "dialog" ? "revision" : "text";
    const hasReacted = ({ reply }: View): boolean => reply[changing] !== before.reply[changing];
    if (isPressed) await terminal.watch(REACTION_MS, hasReacted);
    return before;
  }

  return {
    check: async () => requireSeen(await terminal.look(), key, revision),
    async type() {
      await terminal.outwaitDialog();
      if (key !== "esc" && !(await asksTheSame(terminal.pane, await terminal.latest(), revision))) throw changed();
      const before = await press((view) => requireSeen(view, key, revision));
      // It takes a second Esc to clear a draft, sooner than a phone could ask for it.
      if (isIdleDraft(before.reading)) await press(({ reply }) => reply.revision === revision);
      const pressedAt = Date.now();
      await terminal.settled();
      if (!["up", "down"].includes(key)) await terminal.outwaitDialog(pressedAt);
      return screenReply(terminal.pane, await terminal.latest());
    },
  };
}

function isIdleDraft(reading: Reading): boolean {
  return reading.state === "composer" && !reading.busy && hasDraft(reading);
}

function requireSeen({ reading, reply }: View, key: Key, revision: string | undefined): true {
  if (key === "esc") {
    const couldClear = isIdleDraft(reading) || reading.state === "shell";
    if (!couldClear || revision === reply.revision) return true;
    throw new ApiError(
      "draft_present",
      "Esc could clear the draft in the agent's prompt. Read the screen, and send its revision.",
    );
  }
  if (reading.state !== "dialog") {
    throw new ApiError("no_dialog", "No menu or approval is open, and only Esc can be pressed without one.");
  }
  if (screenPart(revision) !== reply.revision) throw changed();
  return true;
}

function changed(): ApiError {
  return new ApiError("stale_revision", "That is not the open dialog's revision. Read the screen again first.");
}
