// Turns a draft into a request that runs at most once, however often its reply is lost.
import type { RunReply } from "../../../shared/running.ts";
import { parseLine } from "../../../shared/slash/line.ts";
import { asFailure, type Failure, type RunRequest } from "../api.ts";
import type { Message } from "../notice.tsx";
import { explain } from "../wording.ts";
import type { Place } from "./place.tsx";
import { type Draft, pickedIn } from "./use-draft.ts";

interface Attempt {
  line: string;
  request: RunRequest;
  key: string;
}

/** The request may have run. */
const REPLY_LOST: Failure["code"][] = ["unreachable", "link_lost", "deadline", "internal"];
/** The relay's own refusals, which say nothing about an earlier try. */
const HOST_NOT_ASKED: Failure["code"][] = ["host_offline", "rate_limited"];

/** By place: the last attempt, until its host has answered it. */
const unanswered = new Map<string, Attempt>();

export async function send({ id, api }: Place, draft: Draft, instance: string): Promise<RunReply> {
  const line = draft.text.trim();
  const earlier = unanswered.get(id);
  const attempt =
    earlier?.line === line ? earlier : { line, request: { ...toRequest(draft), instance }, key: crypto.randomUUID() };
  const settle = (): unknown => unanswered.get(id) === attempt && unanswered.delete(id);

  unanswered.set(id, attempt);
  try {
    const reply = await api.run(attempt.request, attempt.key);
    settle();
    return reply;
  } catch (error) {
    if (![...REPLY_LOST, ...HOST_NOT_ASKED].includes(asFailure(error).code)) settle();
    throw error;
  }
}

export function whyNotSent(failure: Failure): Message {
  const message = explain(failure);
  if (REPLY_LOST.includes(failure.code)) {
    return { title: message.title, advice: "It may have arrived. Send it again unchanged, and it will not run twice." };
  }
  if (!failure.mayHaveTyped) return message;
  return { ...message, advice: "Some of it may have been typed. Look at the screen before you send again." };
}

export function toRequest(draft: Draft): RunRequest {
  const line = draft.text.trim();
  const picked = pickedIn(draft)?.name;
  if (picked) return { command: picked, arguments: line.slice(picked.length + 1).trimStart() };
  const parsed = parseLine(line);
  return parsed ? { command: parsed.typedName, arguments: parsed.args } : { text: draft.text };
}
