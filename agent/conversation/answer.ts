// What has come of something that was sent, as far as the agent's record tells.
import { setTimeout as pause } from "node:timers/promises";
import { WAIT_MS } from "../../shared/limits.ts";
import type { PaneStatus } from "../../shared/listing.ts";
import type { RecordedMessage } from "../kinds/record.ts";
import { type Pane, terminalOf } from "../panes/pane.ts";
import { type RecordedState, type RecordQuery, readingOf, recordOf, statusOf, withRecord } from "../panes/status.ts";
import type { Screen } from "../screen/reading.ts";
import { diskTask } from "../system/disk-threads.ts";

const POLL_MS = 25;
/** A long turn is looked at less often, down to this. */
const SLOWEST_POLL_MS = 200;
/** An agent can look idle before its turn begins, and between two turns. */
const STILL_IDLE_MS = 1_500;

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
}

export interface Answer {
  /** Undefined if the record has none, so that only the screen can tell. */
  text?: string;
  status: PaneStatus;
}

/** Resolves when the turn ends or the agent asks something, or else with what it has said when the time is up. */
export async function waitForAnswer(pane: Pane, sent: Sent, signal?: AbortSignal): Promise<Answer> {
  const startedAt = Date.now();
  let busyAt = startedAt;
  for (;;) {
    signal?.throwIfAborted();
    const screen = await terminalOf(pane).read();
    const newest = await newsSince(pane, screen, sent.time, 1);
    const status = statusOf(pane, newest, readingOf(pane.kind, screen));
    const now = Date.now();
    if (status === "working") busyAt = now;

    const isOver = status === "blocked" || now - busyAt > STILL_IDLE_MS || now - startedAt > WAIT_MS - STILL_IDLE_MS;
    if (isOver || (status !== "working" && newest.messages.some(isAnswer))) {
      const { messages } = await newsSince(pane, screen, sent.time);
      const text = answerIn(messages, sent);
      if (isOver || text !== undefined) return { text, status };
    }
    await pause(Math.min(POLL_MS + (now - startedAt) / 100, SLOWEST_POLL_MS));
  }
}

const isAnswer = ({ role }: RecordedMessage): boolean => role === "assistant" || role === "notice";

/** All that the agent said in that turn. Without a word from the model, its notices: a built-in's output, or an error. */
function answerIn(messages: RecordedMessage[], sent: Sent): string | undefined {
  const byId = messages.findIndex(({ id }) => id === sent.id);
  const own = byId >= 0 ? byId : messages.findIndex(({ role }) => role === "user");
  if (messages[own]?.isQueued) return undefined;
  const replies = messages.slice(own + 1).filter(isAnswer);
  const said = replies.filter(({ role }) => role === "assistant");
  return (said.length > 0 ? said : replies).map(({ text }) => text).join("\n\n") || undefined;
}
