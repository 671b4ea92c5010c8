import { asFields, asString, type Fields } from "../../files/values.ts";
import { type Content, notice, type RecordedMessage } from "../record.ts";
import { MAX_OUTPUT_BYTES, type Source, shellCall, tagged, textIn, toolCall } from "./tool-calls.ts";
import { blocksIn, blocksOf, branch, headOf, latestTurn, type Row, rowsFrom, timeOf } from "./transcript.ts";

const ROW_ID = /^(\d{1,15}):[\w-]+:\d+$/;
const QUEUED_ID = /^queued:(\d{1,15})(?::(\d{1,15}))?$/;
const NOTIFICATION = "<task-notification>";
/** Rows are written in batches, so a message leaves the queue a moment before its row appears. */
export const WRITE_LAG_MS = 2_000;

export function* messagesFrom(
  source: Source,
  cursor: string | undefined,
  mayQueue: boolean,
): Generator<RecordedMessage> {
  const [, queuedAt, queueEnd] = QUEUED_ID.exec(cursor ?? "") ?? [];
  let end = queueEnd ? Number(queueEnd) : undefined;
  if (cursor === undefined || queuedAt) {
    const queue = mayQueue || queuedAt ? queued(source, end) : [];
    const first = queuedAt ? queue.findIndex(({ id }) => id === `queued:${queuedAt}`) : 0;
    if (first < 0) return;
    yield* queue.slice(first);
  } else {
    end = rowOf(source, cursor)?.line.end;
    if (end === undefined) return;
  }

  let hasBegun = cursor === undefined || queuedAt !== undefined;
  for (const row of branch(source.path, end)) {
    for (const message of messagesIn(source, row).reverse()) {
      hasBegun ||= message.id === cursor;
      if (hasBegun) yield message;
    }
    if (!hasBegun) return;
  }
}

export function wholeMessage(source: Source, id: string): RecordedMessage | undefined {
  const row = rowOf(source, id, MAX_OUTPUT_BYTES);
  const messages = row ? messagesIn({ ...source, isWhole: true }, row) : queued(source);
  return messages.find((message) => message.id === id);
}

function rowOf({ path }: Source, id: string, maxStringBytes?: number): Row | undefined {
  const start = ROW_ID.exec(id)?.[1];
  const [row] = start ? rowsFrom(path, Number(start), maxStringBytes) : [];
  return row && id.startsWith(placeOf(row)) ? row : undefined;
}

const placeOf = ({ line, fields }: Row): string => `${line.start}:${fields.uuid}:`;

function messagesIn(source: Source, row: Row): RecordedMessage[] {
  const { sentAtMs } = row.fields;
  const time = typeof sentAtMs === "number" ? sentAtMs : timeOf(row.fields);
  return contentsOf(source, row).flatMap((content, index) => {
    const id = `${placeOf(row)}${index}`;
    return content && (content.text || content.role === "tool") ? { ...content, id, cursor: id, time } : [];
  });
}

function contentsOf(source: Source, row: Row): (Content | undefined)[] {
  const { fields } = row;
  if (fields.isMeta || fields.isCompactSummary) return [];
  switch (fields.type) {
    case "assistant":
      return blocksOf(fields).map((block) =>
        block.type === "tool_use" ? toolCall(source, row, block) : reply(fields, asString(block.text) ?? ""),
      );
    case "user":
      return [userContent(source, row, asFields(fields.message).content, fields.origin)];
    case "attachment": {
      // What was sent during a turn, and taken into it.
      const { prompt, origin, isMeta } = asFields(fields.attachment);
      return isMeta ? [] : [userContent(source, row, prompt, origin)];
    }
    case "system":
      return [systemContent(fields)];
    default:
      return [];
  }
}

function reply({ isApiErrorMessage, message }: Fields, text: string): Content | undefined {
  if (isApiErrorMessage) return notice(text);
  // It makes up a reply to close a turn that a crash left open.
  return asFields(message).model === "<synthetic>" ? undefined : { role: "assistant", text };
}

function userContent(source: Source, row: Row, content: unknown, origin: unknown): Content | undefined {
  // A pasted image has its placeholder in the text already.
  const text = textIn(blocksIn(content).filter(({ type }) => type === "text")) || textIn(content);
  const { kind } = asFields(origin);
  if (kind === "human") return (row.fields.promptSource ? undefined : command(text)) ?? prompt(text);
  if (text.startsWith(NOTIFICATION)) return notice(tagged(text, "summary") ?? "A background task has ended");
  if (kind) return notice(text);
  if (text.startsWith("[Request interrupted by user")) return notice("Interrupted");
  if (text.startsWith("<bash-input>")) return shellCall(source, row, tagged(text, "bash-input") ?? "");
  if (/^<(bash-stdout|system-reminder)>/.test(text)) return undefined;
  return command(text) ?? commandOutput(text) ?? prompt(text);
}

function systemContent({ subtype, content, promptSubmitEnding }: Fields): Content | undefined {
  const text = asString(content) ?? "";
  if (subtype === "local_command") return command(text) ?? commandOutput(text) ?? notice(text);
  if (subtype === "compact_boundary") return notice("Conversation compacted");
  if (subtype !== "informational") return undefined;
  const isRefusal = promptSubmitEnding !== undefined || /^Unknown (command|skill): /.test(text);
  return { ...notice(text), isRefusal };
}

function prompt(text: string): Content {
  return { role: "user", text: text.replace(/\n?<\/?pasted_content id="\w+">\n?/g, "\n").trim() };
}

function command(text: string): Content | undefined {
  const name = text.startsWith("<command-") ? /<command-name>\/?(.*?)<\//.exec(text)?.[1] : undefined;
  if (!name) return undefined;
  return { role: "user", text: `/${name} ${tagged(text, "command-args") ?? ""}`.trim(), command: name };
}

function commandOutput(text: string): Content | undefined {
  const name = /^<(local-command-std(?:out|err))>/.exec(text)?.[1];
  return name ? notice(tagged(text, name) ?? "") : undefined;
}

/** What the user has sent and the agent still holds, newest first. The queue dies with its process. */
function queued({ path, startedAt }: Source, end?: number): RecordedMessage[] {
  const operations: Row[] = [];
  for (const line of latestTurn(path, end)) {
    end ??= line.end;
    const fields = headOf(line).startsWith('{"type":"queue-operation"') ? line.parse() : undefined;
    if (fields && (timeOf(fields) ?? 0) >= startedAt) operations.unshift({ line, fields });
  }
  const [newest] = operations.length > 0 ? branch(path, end) : [];
  const writtenUntil = Math.max(timeOf(newest?.fields ?? {}) ?? 0, Date.now() - WRITE_LAG_MS);

  const queue: RecordedMessage[] = [];
  const isTyped = ({ text }: RecordedMessage): boolean => !text.startsWith(NOTIFICATION);
  for (const { line, fields } of operations) {
    const [id, text, time = 0] = [`queued:${line.start}`, prompt(textIn(fields.content)).text, timeOf(fields)];
    if (fields.operation === "enqueue") {
      queue.push({ id, cursor: `${id}:${end}`, role: "user", text, time, isQueued: true });
    } else if (fields.operation !== "dequeue" || time <= writtenUntil) {
      // An operation that names no message takes the oldest, and the user's go first.
      const index = text ? queue.findIndex((held) => held.text === text) : Math.max(queue.findIndex(isTyped), 0);
      if (index >= 0) queue.splice(index, 1);
    }
  }
  return queue.filter(isTyped).reverse();
}
