// Joins pages of messages into one. A message that has not changed stays the same object, and is not drawn again.
import type { Message, MessagePage } from "../../../shared/conversation.ts";
import { DEFAULT_MESSAGES } from "../../../shared/limits.ts";

const SMALL_PAGE = 8;

/** Enough of the newest messages to reach what is known, and any recent tool call that may yet end. */
export function newestLimit(known: MessagePage | undefined): number {
  if (!known?.conversation) return DEFAULT_MESSAGES;
  const recent = known.messages.slice(-DEFAULT_MESSAGES);
  const running = recent.findIndex(({ state }) => state === "running");
  return SMALL_PAGE + (running === -1 ? 0 : recent.length - running);
}

/** True if the page starts among the known messages, so that no gap lies between them. */
export function follows(known: MessagePage, page: MessagePage): boolean {
  return known.conversation === page.conversation && startOf(page, known) !== -1;
}

/** The page replaces all that was known from its first message on, since the agent may have gone back a turn. */
export function withNewest(known: MessagePage | undefined, page: MessagePage): MessagePage {
  if (known?.conversation !== page.conversation) return page;
  const start = page.before ? startOf(page, known) : -1;
  const kept = known.messages.slice(0, Math.max(start, 0));
  const replaced = new Map(known.messages.slice(kept.length).map((message) => [message.id, message]));
  const messages = [...kept, ...page.messages.map((message) => unchanged(replaced.get(message.id), message))];
  const isSame = messages.length === known.messages.length && messages.every((each, at) => each === known.messages[at]);
  return { ...page, before: start === -1 ? page.before : known.before, messages: isSame ? known.messages : messages };
}

export function withOlder(known: MessagePage, page: MessagePage): MessagePage {
  if (known.conversation !== page.conversation) return known;
  return { ...known, before: page.before, messages: [...page.messages, ...known.messages] };
}

function startOf(page: MessagePage, known: MessagePage): number {
  return known.messages.findLastIndex(({ id }) => id === page.messages[0]?.id);
}

function unchanged(before: Message | undefined, now: Message): Message {
  return before?.text === now.text && before.state === now.state ? before : now;
}
