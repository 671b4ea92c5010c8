import { asFields, asString, type Fields } from "../../files/values.ts";
import type { Database } from "../../system/sqlite.ts";
import { type Content, type Conversation, notice, type RecordedMessage } from "../record.ts";
import { inputOf, summaryOf, unifiedDiff } from "../tool-call.ts";
import { messageRows, partRows, positionOf, type Row, type Session, wholePart } from "./database.ts";
import type { LogEvent } from "./log.ts";

/** What a session is called until the model has named it. */
export const DEFAULT_TITLE = /^(New|Child) session - \d{4}-\S+Z$/;
const REFUSAL = /^The user (rejected permission|dismissed this question|has specified a rule)/;
/** So that a message fits in a reply. */
const MAX_CHARACTERS = 1_000_000;

/** What the rows cannot tell. */
export interface Context {
  database: Database;
  /** When the process started, in epoch milliseconds. */
  startedAt: number;
  events(): LogEvent[];
}

/** A message's id and cursor are both `<message>/<part>`. The part is empty for a prompt and for a notice. */
export function conversationOf(context: Context, session: Session): Conversation {
  const { database } = context;

  function* messages(cursor?: string): Generator<RecordedMessage> {
    const start = cursor === undefined ? undefined : positionOf(database, session, cursor.split("/")[0] ?? "");
    if (cursor !== undefined && !start) return;
    const reply = newestReply(database, session);
    for (const row of messageRows(database, session, start)) {
      const found = messagesIn(context, session, row, reply).reverse();
      const first = row.id === start?.id ? found.findIndex(({ id }) => id === cursor) : 0;
      if (first < 0) return;
      yield* found.slice(first);
    }
  }

  function whole(id: string): RecordedMessage | undefined {
    const [message] = messages(id);
    const part = message?.role === "tool" ? wholePart(database, id.split("/")[1] ?? "") : undefined;
    return message && part ? { ...message, ...detailsOf(part.data) } : message;
  }

  return {
    id: session.id,
    title: () => (DEFAULT_TITLE.test(session.title) ? undefined : session.title),
    messages,
    whole,
  };
}

export function newestReply(database: Database, session: Session): Row | undefined {
  for (const row of messageRows(database, session)) if (row.data.role === "assistant") return row;
  return undefined;
}

export function completedAt({ data }: Row): number | undefined {
  const { completed } = asFields(data.time);
  return typeof completed === "number" ? completed : undefined;
}

/** A crash leaves a reply unfinished for ever. */
export function isUnderWay(reply: Row, { startedAt }: Context): boolean {
  return completedAt(reply) === undefined && reply.time >= startedAt;
}

export function isRefused({ data }: Row): boolean {
  return REFUSAL.test(asString(asFields(data.state).error) ?? "");
}

function messagesIn(context: Context, session: Session, row: Row, reply: Row | undefined): RecordedMessage[] {
  const parts = partRows(context.database, row.id);
  const named = (partId: string, content: Content | undefined): RecordedMessage[] =>
    content ? [{ ...content, id: `${row.id}/${partId}`, cursor: `${row.id}/${partId}` }] : [];
  const isLive = reply !== undefined && isUnderWay(reply, context);

  if (row.data.role === "user") {
    const text = cut(parts.map(promptText).filter(Boolean).join("\n"));
    if (!text) return [];
    const command = commandOf(context, session, row, parts);
    return named("", { role: "user", text, time: row.time, command, isQueued: isLive && row.time > reply.time });
  }
  if (row.data.role !== "assistant") return [];
  // A compaction's summary is written for the model.
  const said = row.data.summary === true ? [] : parts;
  return [
    ...said.flatMap((part) => named(part.id, replyContent(part, isLive && row.id === reply.id))),
    ...named("", noticeOf(row)),
  ];
}

/** Synthetic text is OpenCode's own: a mentioned file's content, or a reminder. */
function promptText({ data }: Row): string | undefined {
  if (data.type === "text") return data.synthetic || data.ignored ? undefined : asString(data.text);
  if (data.type === "subtask") return asString(data.prompt);
  // One with a source is named in the text already.
  if (data.type !== "file" || data.source) return undefined;
  return asString(data.mime)?.startsWith("image/") ? "[Image]" : `[File: ${asString(data.filename) ?? "unnamed"}]`;
}

/** A command is stored expanded, and its arguments nowhere. Its name is logged just before its message is made. */
function commandOf(context: Context, session: Session, row: Row, parts: Row[]): string | undefined {
  const subtask = parts.find(({ data }) => data.type === "subtask");
  if (subtask) return asString(subtask.data.command);
  if (row.time < context.startedAt) return undefined;
  const logged = context
    .events()
    .find(({ type, sessionId, time }) => type === "command" && sessionId === session.id && time <= row.time);
  if (!logged) return undefined;
  const sql = `SELECT id FROM message WHERE session_id = ? AND time_created >= ? AND data LIKE '%"role":"user"%'
    ORDER BY time_created, id LIMIT 1`;
  return context.database.all<Row>(sql, session.id, logged.time)[0]?.id === row.id ? logged.command : undefined;
}

function replyContent(part: Row, isLive: boolean): Content | undefined {
  const { data, time } = part;
  if (data.type === "tool") {
    const { input } = asFields(data.state);
    const name = asString(data.tool);
    const text = (name === "task" && asString(asFields(input).description)) || summaryOf(input);
    return { role: "tool", name, text, state: stateOf(part, isLive), time };
  }
  // A text that is still streaming is stored empty.
  const text = data.type === "text" && !data.synthetic && asString(data.text)?.trim();
  return text ? { role: "assistant", text: cut(text), time } : undefined;
}

function stateOf(part: Row, isLive: boolean): RecordedMessage["state"] {
  const { status, metadata } = asFields(part.data.state);
  const { exit = 0 } = asFields(metadata);
  if (status === "completed") return exit === 0 ? "done" : "failed";
  if (status === "error") return isRefused(part) ? "refused" : "failed";
  return isLive ? "running" : "failed";
}

function noticeOf(row: Row): Content | undefined {
  const timed = (text: string): Content => ({ ...notice(cut(text)), time: completedAt(row) ?? row.time });
  const { name, data } = asFields(row.data.error);
  if (name === "MessageAbortedError") return timed("Interrupted");
  if (name) return timed(asString(asFields(data).message) ?? String(name));
  return row.data.summary === true && completedAt(row) ? timed("Conversation compacted") : undefined;
}

function detailsOf({ tool, state }: Fields): Pick<RecordedMessage, "input" | "output"> {
  const { input, output, error, metadata } = asFields(state);
  const { diff, output: soFar } = asFields(metadata);
  const result = asString(output ?? error ?? soFar);
  return { input: cut(asString(diff) ?? changeIn(tool, input) ?? inputOf(input)), output: result && cut(result) };
}

/** For an edit that has not been made, and a write, OpenCode keeps no diff of its own. */
function changeIn(tool: unknown, input: unknown): string | undefined {
  const { filePath, oldString, newString, content } = asFields(input);
  const [path, after] = [asString(filePath), asString(newString ?? content)];
  if ((tool !== "edit" && tool !== "write") || path === undefined || after === undefined) return undefined;
  return unifiedDiff(path, asString(oldString) ?? "", after);
}

const cut = (text: string): string => (text.length > MAX_CHARACTERS ? `${text.slice(0, MAX_CHARACTERS)}…` : text);
