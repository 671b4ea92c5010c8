// Reading another program's SQLite database while that program writes to it. It blocks, so it is for the disk threads.
import { createRequire } from "node:module";
import type { StatementSync } from "node:sqlite";
import { noteReading } from "./disk-threads.ts";

/**
 * Node's own module as a package, with its binaries inside. It asks for Node 22, but is built for Node-API 8, and the
 * tests run it on Node 20. Its last release for 20, like libsql, leaves files open after `close`.
 */
const LIBRARY = "@photostructure/sqlite";
/** A reader of a write-ahead log waits only while the log is being recovered. */
const BUSY_MS = 200;

const load = createRequire(import.meta.url);

export interface Database {
  /** Runs to its end, so no lock outlives the call and holds back the writer's checkpoints. */
  all<Row>(sql: string, ...parameters: (string | number)[]): Row[];
  close(): void;
}

export class SqliteMissing extends Error {}

/** Read-only, so it never writes or checkpoints, not even when it is the last to close. */
export async function openDatabase(path: string): Promise<Database | SqliteMissing> {
  const sqlite = builtIn() ?? (await library());
  if (sqlite instanceof SqliteMissing) return sqlite;
  noteReading(path);
  const connection = new sqlite.DatabaseSync(path, { readOnly: true, timeout: BUSY_MS });
  const statements = new Map<string, StatementSync>();
  return {
    all<Row>(sql: string, ...parameters: (string | number)[]): Row[] {
      noteReading(path);
      const statement = statements.get(sql) ?? connection.prepare(sql);
      statements.set(sql, statement);
      return statement.all(...parameters) as Row[];
    },
    close: () => connection.close(),
  };
}

type Sqlite = typeof import("node:sqlite");

/** Node has it from 22.13 on. Some versions warn on stderr that it is experimental, as it is loaded. */
function builtIn(): Sqlite | undefined {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule?.("node:sqlite");
  } finally {
    process.emitWarning = emitWarning;
  }
}

async function library(): Promise<Sqlite | SqliteMissing> {
  const missing = (why: string): SqliteMissing =>
    new SqliteMissing(`Node ${process.versions.node} cannot read SQLite by itself, as 22.13 and later can. ${why}`);
  const found = (await import("./packages.ts")).packageIfReady(LIBRARY);
  if ("reason" in found) return missing(found.reason);
  try {
    return load(found.folder);
  } catch {
    return missing(`${LIBRARY} has no binary that runs on this system.`);
  }
}
