// OpenCode's own record: where it is, and what it says of one pane.

import { basename, join, resolve } from "node:path";
import { exists, stat, withOpenFile } from "../../files/disk.ts";
import { homeOf, type Launch } from "../../files/launch.ts";
import { packageVersion } from "../../files/paths.ts";
import { type OpenFile, openFiles } from "../../system/processes/open-files.ts";
import { openDatabase, SqliteMissing } from "../../system/sqlite.ts";
import type { AgentRecord, RecordReader, RunningAgent } from "../record.ts";
import { type Session, sessionById } from "./database.ts";
import { type LogEvent, recentEvents } from "./log.ts";
import { type Context, conversationOf } from "./messages.ts";
import { findSession, runsTurn, showsNoSession } from "./session.ts";
import { statusOf } from "./status.ts";

export const recordVariables = ["XDG_DATA_HOME", "OPENCODE_DB", "OPENCODE_DISABLE_TERMINAL_TITLE"];

const UNSURE = "Neither the terminal's title nor the screen tells which OpenCode session is open.";
const TAIL_BYTES = 128 * 1024;

export const record: RecordReader = {
  open: async (agent) => ({ ...(await open(agent)), version: () => versionOf(agent) }),
  versionOf,
};

async function open(agent: RunningAgent): Promise<AgentRecord> {
  if (showsNoSession(agent)) return {};
  const held = agent.process ? openFiles(agent.process.pid, (path) => basename(path).startsWith("opencode")) : [];
  const path = databasePath(agent.launch, held);
  if (!exists(path) || held.some((file) => file.path === `${path} (deleted)`)) {
    return { doubt: `OpenCode's database is not at ${path}.` };
  }
  const database = await openDatabase(path);
  if (database instanceof SqliteMissing) return { doubt: database.message };

  const log = held.find(({ path, offset }) => basename(path) === "opencode.log" && offset > 0);
  let events: LogEvent[] | undefined;
  const context: Context = {
    database,
    startedAt: agent.launch.startedAt ?? 0,
    events: () => (events ??= log ? recentEvents(log) : []),
  };
  try {
    return { ...read(agent, context), paths: () => [`${path}-wal`], close: database.close };
  } catch (error) {
    database.close();
    throw error;
  }
}

/** A build from another channel than the releases has a database of its own. */
export function databasePath(launch: Launch, held: OpenFile[]): string {
  const { cwd, env } = launch;
  const folder = resolve(cwd, env.XDG_DATA_HOME || join(homeOf(launch), ".local/share"), "opencode");
  if (env.OPENCODE_DB) return resolve(folder, env.OPENCODE_DB);
  return held.find(({ path }) => path.endsWith(".db"))?.path ?? join(folder, "opencode.db");
}

function read(agent: RunningAgent, context: Context): AgentRecord {
  const shown = findSession(agent, context);
  if (shown === "none") return {};
  if (!shown) return { doubt: UNSURE, status: runsTurn(agent, context) ? "working" : undefined };
  const session = rootOf(context, shown);
  return {
    conversation: conversationOf(context, session),
    status: statusOf(context, session),
    obstacle: session === shown ? undefined : "OpenCode is showing a subagent. Press Up there to go back.",
  };
}

function rootOf(context: Context, session: Session): Session {
  const parent = sessionById(context.database, session.parentId);
  return parent ? rootOf(context, parent) : session;
}

/** From npm's package.json, or else from the options that Bun appends to the executable. */
function versionOf({ process }: Pick<RunningAgent, "process">): string | undefined {
  if (!process) return undefined;
  const fromNpm = packageVersion(process.executable, /^opencode-(ai$|linux-|darwin-)/);
  return fromNpm ?? /user-agent=opencode\/([\w.+-]+)/.exec(tailOf(process.executable))?.[1];
}

function tailOf(path: string): string {
  try {
    const { size } = stat(path);
    const tail = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return withOpenFile(path, (readAt) => tail.toString("latin1", 0, readAt(tail, size - tail.length)));
  } catch {
    return "";
  }
}
