// Making sure, after Enter, that the agent took what was typed.

import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { Receipt } from "../../shared/running.ts";
import { newsSince, type Sent } from "../conversation/answer.ts";
import { mayBeBuiltin } from "../kinds/entry.ts";
import type { RecordedMessage } from "../kinds/record.ts";
import { findKind } from "../kinds/registry.ts";
import type { Submission, Tui } from "../kinds/tui.ts";
import { visible } from "../screen/echo.ts";
import type { Composer } from "../screen/reading.ts";
import type { GuardedTerminal } from "./terminal.ts";
import type { View } from "./view.ts";

/** How long an agent on a loaded machine may take to write its record. */
const RECORD_MS = 8_000;
/** A record may be in doubt only because the screen does not show the message yet. */
const DOUBT_MS = 1_000;
/** An unlisted command may or may not leave a record. */
const UNLISTED_MS = 3_000;
const POLL_MS = 15;
/** Enough for the few messages that can follow ours so soon. */
const RECENT_MESSAGES = 20;

export interface Taken {
  receipt: Receipt;
  sent: Sent;
  view: View;
}

export interface Enter {
  time: number;
  /** The look that it was pressed on. */
  composer: Composer;
  /** The screen's text before anything was typed. */
  textBefore: string;
  wasBusy: boolean;
}

export async function awaitReceipt(
  terminal: GuardedTerminal,
  tui: Tui,
  typed: Submission,
  enter: Enter,
): Promise<Taken> {
  const { time, composer, textBefore, wasBusy } = enter;
  const isInterface = typed.type === "command" && mayBeBuiltin(typed.entry);
  const isUnlisted = typed.type === "command" && typed.entry.isUnlisted;
  const leavesRecord =
    typed.type === "prompt" || !isInterface || isUnlisted || tui.rulesFor(typed.entry).isRecorded === true;
  const doubtMs = findKind(terminal.pane.kind)?.record?.namesProcess ? 0 : DOUBT_MS;
  let view = leavesRecord ? await terminal.latest() : await terminal.settled("working");
  let hasSettled = !leavesRecord;

  for (;;) {
    const { messages, isInDoubt } = await newsSince(terminal.pane, view.screen, time, RECENT_MESSAGES);
    const now = view.reading.state === "composer" ? view.reading : undefined;
    const refusal = messages.find(({ isRefusal }) => isRefusal)?.text ?? newRefusal(composer, now);
    if (refusal) throw new ApiError("refused_by_agent", refusal);

    const own = messages.find((message) => isOwn(message, typed, wasBusy));
    const taken = (receipt: Receipt): Taken => ({ receipt, sent: { time, id: own?.id, text: lineOf(typed) }, view });
    const isLate = Date.now() - time > (isUnlisted && !own ? UNLISTED_MS : RECORD_MS);
    if (own?.isQueued) return taken("queued");
    if (own && !isProse(own, typed)) return taken("recorded");
    // What marks it as a command may be written a moment later, but never after the model has answered.
    if (own && (isLate || messages.at(-1)?.role === "assistant")) {
      throw new ApiError("refused_by_agent", "The agent did not know the command, and sent it to the model as prose.");
    }
    if (now?.queued && now.queued !== composer.queued) return taken("queued");

    const isShown = isInterface || isInDoubt || view.reply.text !== textBefore;
    const expectsNoRecord =
      !leavesRecord || (isInDoubt && Date.now() - time >= doubtMs) || (isInterface && view.reading.state === "dialog");
    if (!own && isShown && (isLate || (expectsNoRecord && hasSettled))) return taken("shown");
    if (isLate) throw new ApiError("pane_not_ready", "The text left the prompt, but the agent shows no sign of it.");

    await pause(POLL_MS);
    hasSettled = expectsNoRecord;
    view = expectsNoRecord ? await terminal.settled("working") : await terminal.look();
  }
}

export async function isRefusedSince(terminal: GuardedTerminal, time: number): Promise<boolean> {
  const { messages } = await newsSince(terminal.pane, (await terminal.latest()).screen, time, RECENT_MESSAGES);
  return messages.some(({ isRefusal }) => isRefusal);
}

/** A busy agent may be recording something that was queued earlier, so only a match will do. */
function isOwn(message: RecordedMessage, typed: Submission, wasBusy: boolean): boolean {
  if (message.role !== "user") return false;
  if (!wasBusy || message.isQueued) return true;
  if (typed.type === "prompt") return visible(message.text) === visible(typed.text);
  return message.command === typed.entry.name || isProse(message, typed);
}

function isProse({ command, text }: RecordedMessage, typed: Submission): boolean {
  return typed.type === "command" && command === undefined && visible(text) === visible(lineOf(typed));
}

function lineOf(typed: Submission): string {
  return typed.type === "prompt" ? typed.text : `${typed.entry.trigger ?? "/"}${typed.entry.name} ${typed.args}`;
}

function newRefusal({ refusals: before = [] }: Composer, now: Composer | undefined): string | undefined {
  const count = (refusals: string[], text: string): number => refusals.filter((other) => other === text).length;
  return now?.refusals?.findLast((text, _, all) => count(all, text) > count(before, text));
}
