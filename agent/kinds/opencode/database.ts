// The rows of opencode.db, which all of a user's OpenCode processes share. Messages and parts are JSON, updated in place.
import { asFields, asString, type Fields } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Database } from "../../system/sqlite.ts";

export interface Session {
  id: string;
  title: string;
  /** Set for a subagent's. */
  parentId: string | null;
  /** The first of the messages that /undo has hidden. The next prompt deletes them. */
  undoneFrom: string | null;
}

/** A message, or a part of one. */
export interface Row {
  id: string;
  time: number;
  data: Fields;
}

export type Position = Pick<Row, "time" | "id">;

const SESSIONS = `SELECT id, title, parent_id AS parentId,
  iif(json_valid(revert), revert ->> 'messageID', NULL) AS undoneFrom FROM session`;
const BATCH = 32;
const END: Position = { time: Number.MAX_SAFE_INTEGER, id: "" };

/** Where a row keeps images, snapshots of files and second copies of an output. */
const UNUSED = ["url", "summary.diffs", "state.attachments", "state.metadata.filediff", "state.metadata.display"];
const DETAILS = ["state.output", "state.metadata.output", "state.metadata.diff", "state.input.content"];
const LARGE_ROW_BYTES = 8 * 1024;

export function sessionById(database: Database, id: string | null | undefined): Session | undefined {
  return id ? database.all<Session>(`${SESSIONS} WHERE id = ?`, id)[0] : undefined;
}

/** No index covers titles, so this reads the start of each session's row. Last used first. */
export function sessionsTitled(database: Database, pattern: string, limit: number): Session[] {
  return database.all(`${SESSIONS} WHERE title GLOB ? ORDER BY time_updated DESC LIMIT ?`, pattern, limit);
}

export function latestSubagents(database: Database, { id }: Session, limit: number): Session[] {
  return database.all(`${SESSIONS} WHERE parent_id = ? ORDER BY rowid DESC LIMIT ?`, id, limit);
}

export function positionOf(database: Database, session: Session, messageId: string): Position | undefined {
  const sql = "SELECT id, time_created AS time FROM message WHERE id = ? AND session_id = ?";
  return database.all<Position>(sql, messageId, session.id)[0];
}

/** Newest first, from `start` on. Each batch is a query of its own, so a walk that is abandoned holds no lock. */
export function* messageRows(database: Database, session: Session, start = END): Generator<Row> {
  const undone = (session.undoneFrom && positionOf(database, session, session.undoneFrom)) || END;
  if (start !== END && (start.time - undone.time || (start.id < undone.id ? -1 : 1)) > 0) return;
  let [from, comparison] = start === END ? [undone, "<"] : [start, "<="];
  // Many callers want only the first.
  for (let limit = 2; ; limit = Math.min(limit * 4, BATCH)) {
    const sql = `SELECT ${columns(UNUSED)} FROM message WHERE session_id = ? AND (time_created, id) ${comparison} (?, ?)
      ORDER BY time_created DESC, id DESC LIMIT ?`;
    const rows = database.all<Stored>(sql, session.id, from.time, from.id, limit);
    for (const row of rows) yield parsed(row);
    const last = rows[limit - 1];
    if (!last) return;
    [from, comparison] = [last, "<"];
  }
}

/** Oldest first. A tool call may lack its output, and the text that it wrote. */
export function partRows(database: Database, messageId: string): Row[] {
  const sql = `SELECT ${columns([...UNUSED, ...DETAILS])} FROM part WHERE message_id = ? ORDER BY id`;
  return database.all<Stored>(sql, messageId).map(parsed);
}

export function wholePart(database: Database, id: string): Row | undefined {
  return database.all<Stored>(`SELECT ${columns(UNUSED)} FROM part WHERE id = ?`, id).map(parsed)[0];
}

type Stored = Position & { data: unknown };

/** SQLite drops the bulk of a large row, so that it never becomes a string here. */
function columns(dropped: string[]): string {
  const lighter = `json_remove(data, ${dropped.map((path) => `'$.${path}'`).join(", ")})`;
  return `id, time_created AS time,
    CASE WHEN octet_length(data) < ${LARGE_ROW_BYTES} THEN data WHEN json_valid(data) THEN ${lighter} END AS data`;
}

function parsed({ id, time, data }: Stored): Row {
  return { id, time, data: asFields(parseJson(asString(data) ?? "{}").value) };
}
