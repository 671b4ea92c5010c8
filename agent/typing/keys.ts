// Answering a dialog, or clearing a draft, on purpose.
import { ApiError } from "../../shared/errors.ts";
import type { Key, ScreenReply } from "../../shared/running.ts";
import type { Pane } from "../panes/pane.ts";
import { hasDraft } from "../screen/echo.ts";
import type { Reading } from "../screen/reading.ts";
import { withKeyboard } from "./keyboard.ts";
import { requireKind } from "./refusals.ts";
import { look, settled, type View, watch } from "./view.ts";

/** A key may change nothing, such as Up on the first option. */
const REACTION_MS = 1_500;

export async function readScreen(pane: Pane): Promise<ScreenReply> {
  return (await look(pane)).reply;
}

export async function pressKey(
  pane: Pane,
  key: Key,
  revision: string | undefined,
  beforeTyping: () => Promise<void>,
): Promise<ScreenReply> {
  requireKind(pane);
  requireSeen(await look(pane), key, revision);
  await beforeTyping();
  const before = await look(pane);
  requireSeen(before, key, revision);

  return withKeyboard(pane, async (keyboard) => {
    async function press(changing: "revision" | "text"): Promise<View> {
      await keyboard.press(key);
      return watch(pane, REACTION_MS, ({ reply }) => reply[changing] !== before.reply[changing]);
    }

    const { reply } = await press(before.reading.state === "dialog" ? "revision" : "text");
    // It takes a second Esc to clear a draft, sooner than a phone could ask for it.
    if (isIdleDraft(before.reading) && reply.revision === revision) await press("revision");
    return (await settled(pane)).reply;
  });
}

function isIdleDraft(reading: Reading): boolean {
  return reading.state === "composer" && !reading.busy && hasDraft(reading);
}

function requireSeen({ reading, reply }: View, key: Key, revision: string | undefined): void {
  if (key === "esc") {
    const couldClear = isIdleDraft(reading) || reading.state === "shell";
    if (!couldClear || revision === reply.revision) return;
    throw new ApiError(
      "draft_present",
      "Esc could clear the draft in the agent's prompt. Read the screen, and send its revision.",
    );
  }
  if (reading.state !== "dialog") {
    throw new ApiError("no_dialog", "No menu or approval is open, and only Esc can be pressed without one.");
  }
  if (revision !== reply.revision) {
    throw new ApiError("stale_revision", "That is not the open dialog's revision. Read the screen again first.");
  }
}
