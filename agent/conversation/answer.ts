// What has come of something that was sent, as far as the agent's record tells.

import { setTimeout as pause } from "node:timers/promises";
import { WAIT_MS } from "../../shared/limits.ts";
import type { PaneStatus } from "../../shared/listing.ts";
import type { RecordedMessage } from "../kinds/record.ts";
import { type Pane, terminalOf } from "../panes/pane.ts";
import { type RecordedState, type RecordQuery, readingOf, recordOf, statusOf, withRecord } from "../panes/status.ts";
import { visible } from "../screen/echo.ts";
import type { Screen } from "../screen/reading.ts";
import { diskTask } from "../system/disk-threads.ts";

const POLL_MS = 25;
/** A long turn is looked at less often, down to this. */
const SLOWEST_POLL_MS = 200;
/** An agent can look idle before its turn begins, and between two turns. */
const STILL_IDLE_MS = 1_500;
/** On a loaded machine an agent can look idle for this long after a prompt, until it has recorded it. */
const UNRECORDED_MS = 20_000;

export interface News extends RecordedState {
  /** Oldest first. */
  messages: RecordedMessage[];
  isInDoubt: boolean;
}

/** What the record holds from `time` on, or the newest `limit` of that. Agents stamp it with this machine's clock. */
export function newsSince(pane: Pane, screen: Screen, time: number, limit = Number.POSITIVE_INFINITY): Promise<News> {
  return readNews(...recordOf(pane, screen), time, limit);
}

const readNews = diskTask("news", (query: RecordQuery, time: number, limit: number) =>
  withRecord(query, ({ conversation, doubt, status }): News => {
    const messages: RecordedMessage[] = [];
    let older = 0;
    for (const message of conversation?.messages() ?? []) {
      // A queued message keeps the time at which it was sent, so the order of times is not strict.
      if ((message.time ?? time) >= time) messages.push(message);
      else if (!message.isQueued && ++older > 3) break;
      if (messages.length >= limit) break;
    }
    return { messages: messages.reverse(), status, isInDoubt: doubt !== undefined };
  }),
);

export interface Sent {
  /** When Enter was pressed, in epoch milliseconds. */
  time: number;
  /** Its id in the record, if it had one by the receipt. */
  id?: string;
  /** What finds it there otherwise. It is never stored, so a replay does without. */
  text?: string;
}

export interface Answer {
  /** Undefined if the record has none, so that only the screen can tell. */
  text?: string;
  status: PaneStatus;
}

/** Resolves when the turn ends or the agent asks something, or else with what it has said when the time is up. */
export async function waitForAnswer(pane: Pane, sent: Sent, signal?: AbortSignal): Promise<Answer> {
  const startedAt = Date.now();
  const isPrompt = !sent.id && sent.text !== undefined && !sent.text.startsWith("/");
  let busyAt = startedAt;
  let hasWorked = false;
  let messages: RecordedMessage[] = [];
  for (;;) {
    signal?.throwIfAborted();
    const screen = await terminalOf(pane).read();
    const newest = await newsSince(pane, screen, sent.time, 1);
    const reading = readingOf(pane.kind, screen);
    const status = statusOf(pane, newest, reading);
    const isWorking = status === "working";
    const now = Date.now();
    hasWorked ||= isWorking;
    const isUnrecorded = isPrompt && newest.messages.length === 0 && !(newest.isInDoubt && hasWorked);
    if (isWorking || (isUnrecorded && now - sent.time < UNRECORDED_MS)) busyAt = now;
    // A question can be recorded a second before it is shown, and until then it cannot be answered.
    const isLastLook =
      reading.state === "dialog" || now - busyAt > STILL_IDLE_MS || now - startedAt > WAIT_MS - STILL_IDLE_MS;

    // A long turn is read whole only when it has grown.
    if (isLastLook || !isWorking || newest.messages[0]?.id !== messages.at(-1)?.id) {
      ({ messages } = await newsSince(pane, screen, sent.time));
    }
    const { replies, isFollowed } = turnOf(messages, sent, isWorking);
    const text = textOf(replies);
    const isAnswered = !isWorking && status !== "blocked" && text && isReply(messages.at(-1));
    if (isLastLook || isFollowed || isAnswered) return { text, status };
    await pause(Math.min(POLL_MS + (now - startedAt) / 100, SLOWEST_POLL_MS));
  }
}

const isReply = (message?: RecordedMessage): boolean => message?.role === "assistant" || message?.role === "notice";

/** What followed the sent message, up to the next turn. A message that comes after a tool call only steers this one. */
function turnOf(
  messages: RecordedMessage[],
  sent: Sent,
  isWorking: boolean,
): { replies: RecordedMessage[]; isFollowed?: boolean } {
  const asked = messages.filter(({ role }) => role === "user");
  const own =
    asked.find(({ id }) => id === sent.id) ??
    asked.find(({ text }) => sent.text && visible(text) === visible(sent.text)) ??
    (isWorking ? undefined : asked.at(-1));
  // A built-in may leave only its output. Whatever the model says then answers something else.
  if (!own) return { replies: messages.filter(({ role }) => role === "notice") };
  if (own.isQueued) return { replies: [] };

  const after = messages.slice(messages.indexOf(own) + 1).filter(({ isQueued }) => !isQueued);
  const next = after.findIndex(({ role }, at) => role === "user" && after[at - 1]?.role === "assistant");
  return next < 0 ? { replies: after } : { replies: after.slice(0, next), isFollowed: true };
}

/** All that the model said or, without a word from it, the notices: a built-in's output, or an error. */
function textOf(replies: RecordedMessage[]): string | undefined {
  const saidBy = (speaker: RecordedMessage["role"]): string =>
    replies.flatMap(({ role, text }) => (role === speaker ? text : [])).join("\n\n");
  return saidBy("assistant") || saidBy("notice") || undefined;
}
