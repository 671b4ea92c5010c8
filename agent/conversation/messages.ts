// Pages of a pane's conversation, for every kind.

import { createHash } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import type { Message, MessagePage, WholeMessage } from "../../shared/conversation.ts";
import { ApiError } from "../../shared/errors.ts";
import { oneLine } from "../commands/formats.ts";
import type { Conversation, RecordedMessage } from "../kinds/record.ts";
import { type Pane, screenOf } from "../panes/pane.ts";
import { type RecordQuery, readingOf, recordOf, statusOf, withRecord } from "../panes/status.ts";
import type { Screen } from "../screen/reading.ts";
import { diskTask, GLANCE_MS, type Requester } from "../system/disk-threads.ts";

const MAX_SUMMARY_LENGTH = 200;
const MAX_PARALLEL_CALLS = 20;
/** The tools that run a subagent. Their input often quotes the command that the subagent then asks about. */
const DELEGATION = /^(agent|task|subagent|invoke_agent|spawn_agent)$/i;
/** A page ends early rather than outgrow a reply. */
const MAX_PAGE_CHARACTERS = 1_000_000;

export async function readMessages(
  pane: Pane,
  { limit, before }: { limit: number; before?: string },
  requester?: Requester,
): Promise<MessagePage> {
  const screen = await screenOf(pane);
  const [disk, query] = recordOf(pane, screen);
  const { status, ...page } = await readPage({ ...disk, requester }, query, pane.instance, limit, before);
  return { ...page, status: statusOf(pane, { status }, readingOf(pane.kind, screen)) };
}

export async function readWholeMessage(pane: Pane, id: string, requester?: Requester): Promise<WholeMessage> {
  const [disk, query] = recordOf(pane, await screenOf(pane));
  return readWhole({ ...disk, requester }, query, id);
}

const readPage = diskTask("page", (query: RecordQuery, instance: string, limit: number, before?: string) =>
  withRecord(query, ({ conversation, doubt, status }) => {
    if (doubt) return { conversation: null, reason: doubt, status, messages: [] };
    const cursor = before === undefined ? undefined : unseal(conversation, before);
    if (!conversation) return { conversation: digest(instance), status, messages: [] };

    const id = digest(conversation.id);
    const messages: Message[] = [];
    let older: string | undefined;
    let characters = 0;
    for (const message of conversation.messages(cursor)) {
      if (messages.length === limit || characters > MAX_PAGE_CHARACTERS) {
        older = seal(id, message.cursor);
        break;
      }
      messages.push(toMessage(id, message));
      characters += messages.at(-1)?.text.length ?? 0;
    }
    // A cursor names a message, so an empty page would pass for the conversation's start.
    if (cursor !== undefined && messages.length === 0) {
      throw new ApiError("stale_conversation", "That message is no longer there. Read the newest messages again.");
    }
    return { conversation: id, title: conversation.title?.(), status, before: older, messages: messages.reverse() };
  }),
);

const readWhole = diskTask("message", (query: RecordQuery, id: string) =>
  withRecord(query, ({ conversation }): WholeMessage => {
    const ownId = unseal(conversation, id);
    const message = conversation?.whole(ownId);
    if (!conversation || !message) throw new ApiError("not_found", "The conversation has no such message.");
    const output = message.output && stripVTControlCharacters(message.output);
    return { ...toMessage(digest(conversation.id), message), input: message.input, output };
  }),
);

/** Copies field by field, so that nothing meant for the host alone is sent. */
function toMessage(conversation: string, { id, role, name, text, state, time }: RecordedMessage): Message {
  return {
    id: seal(conversation, id),
    role,
    name,
    text: role === "tool" ? (oneLine(text.slice(0, 10 * MAX_SUMMARY_LENGTH), MAX_SUMMARY_LENGTH) ?? "") : text,
    state,
    time: time ? (new Date(time).toJSON() ?? undefined) : undefined,
  };
}

const digest = (id: string): string => createHash("sha256").update(id).digest("hex").slice(0, 12);

/** An id or a cursor names its conversation, so that it is never applied to the next one. */
function seal(conversation: string, text: string): string {
  return `${conversation}.${Buffer.from(text).toString("base64url")}`;
}

function unseal(conversation: Conversation | undefined, sealed: string): string {
  const [, owner, text = ""] = /^([\da-f]{12})\.([\w-]*)$/.exec(sealed) ?? [];
  if (!owner) throw new ApiError("bad_request", "That is no id or cursor that this route gave.");
  if (conversation && owner === digest(conversation.id)) return Buffer.from(text, "base64url").toString();
  throw new ApiError("stale_conversation", "That belongs to another conversation. Read the newest messages again.");
}

/** The whole input of the tool call that a dialog asks about, of which it shows `shown`. Undefined if in doubt. */
export function pendingCall(pane: Pane, screen: Screen, shown: string): Promise<string | undefined> {
  const [disk, query] = recordOf(pane, screen);
  return readPendingCall({ ...disk, patienceMs: GLANCE_MS }, query, shown).catch(() => undefined);
}

export function pendingPlan(pane: Pane, screen: Screen): Promise<string | undefined> {
  const [disk, query] = recordOf(pane, screen);
  return readPlan({ ...disk, patienceMs: GLANCE_MS }, query).catch(() => undefined);
}

const readPlan = diskTask("plan", (query: RecordQuery) =>
  withRecord(query, ({ conversation }) => conversation?.plan?.()),
);

const readPendingCall = diskTask("call", (query: RecordQuery, shown: string) =>
  withRecord(query, ({ conversation }) => {
    const inputs = new Set<string>();
    let seen = 0;
    for (const { id, name = "", state } of conversation?.messages() ?? []) {
      if (state === "running" && !DELEGATION.test(name)) inputs.add(conversation?.whole(id)?.input ?? "");
      if (++seen >= MAX_PARALLEL_CALLS) break;
    }
    return inputShownIn([...inputs], shown);
  }),
);

/** A subagent's call is not in the record, so even a lone candidate must account for most of what is shown. */
function inputShownIn(inputs: string[], shown: string): string | undefined {
  const shownLength = letters(shown).length;
  const matches = inputs.filter((input) => {
    const found = shownLength - letters(rowsOutside(input, shown).join("")).length;
    return found > 0 && found >= Math.min(letters(input).length, shownLength * 0.6);
  });
  return matches.length === 1 ? matches[0] : undefined;
}

/** The rows of a dialog that say something which `input` does not. */
export function rowsOutside(input: string, shown: string): string[] {
  const whole = letters(input);
  return shown.split("\n").filter((row) => !whole.includes(letters(row)));
}

/** Without digits, since a dialog numbers the lines of an edit. */
const letters = (text: string): string => text.replace(/\P{L}/gu, "");
