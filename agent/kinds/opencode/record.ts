// OpenCode's own record: where it is, and what it says of a pane's status.
import { basename, join, resolve } from "node:path";
import { exists, stat, withOpenFile } from "../../files/disk.ts";
import { homeOf } from "../../files/launch.ts";
import { type OpenFile, openFiles } from "../../system/processes/open-files.ts";
import { openDatabase, SqliteMissing } from "../../system/sqlite.ts";
import type { AgentRecord, RecordedStatus, RecordReader, RunningAgent } from "../record.ts";
import { latestSubagents, messageRows, partRows, type Session, sessionById } from "./database.ts";
import { type LogEvent, recentEvents } from "./log.ts";
import { type Context, completedAt, conversationOf, isRefused, isUnderWay, newestReply } from "./messages.ts";
import { findSession, isLoggedAsRunning, showsNoSession } from "./session.ts";

export const recordVariables = ["XDG_DATA_HOME", "OPENCODE_DB", "OPENCODE_DISABLE_TERMINAL_TITLE"];

/** Longer than the log is late, and than the gap between two steps of a turn. */
const JUST_NOW_MS = 2_000;
const MAX_SUBAGENTS = 8;
const TAIL_BYTES = 128 * 1024;

export const record: RecordReader = {
  open: async (agent) => ({ ...(await open(agent)), version: () => versionOf(agent) }),
};

async function open(agent: RunningAgent): Promise<AgentRecord> {
  if (showsNoSession(agent)) return {};
  const held = agent.process ? openFiles(agent.process.pid, (path) => basename(path).startsWith("opencode")) : [];
  const path = databasePath(agent, held);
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
    return { ...read(agent, context), close: database.close };
  } catch (error) {
    database.close();
    throw error;
  }
}

/** A build from another channel than the releases has a database of its own. */
function databasePath({ launch }: RunningAgent, held: OpenFile[]): string {
  const { cwd, env } = launch;
  const folder = resolve(cwd, env.XDG_DATA_HOME || join(homeOf(launch), ".local/share"), "opencode");
  if (env.OPENCODE_DB) return resolve(folder, env.OPENCODE_DB);
  return held.find(({ path }) => path.endsWith(".db"))?.path ?? join(folder, "opencode.db");
}

function read(agent: RunningAgent, context: Context): AgentRecord {
  const shown = findSession(agent, context);
  if (shown === "none") return {};
  if (!shown) return { doubt: "Neither the terminal's title nor the screen tells which OpenCode session is open." };
  const parent = sessionById(context.database, shown.parentId);
  const session = parent ?? shown;
  return {
    conversation: conversationOf(context, session),
    status: statusOf(context, session),
    obstacle: parent && "OpenCode is showing a subagent. Press Up there to go back to the conversation.",
  };
}

function statusOf(context: Context, session: Session): RecordedStatus | undefined {
  const status = turnStatus(context, session);
  if (status !== "idle") return status;
  const subagents = latestSubagents(context.database, session, MAX_SUBAGENTS);
  return subagents.some((subagent) => turnStatus(context, subagent) === "working") ? "background" : "idle";
}

/** Undefined where the rows look unfinished, but nothing shows that this process is at work on them. */
function turnStatus(context: Context, session: Session): "idle" | "working" | undefined {
  const { database, startedAt } = context;
  const [newest] = messageRows(database, session);
  if (!newest || newest.time < startedAt) return "idle";
  const reply = newestReply(database, session);
  const isRecent = (time: number): boolean => Date.now() - time < JUST_NOW_MS;
  if (reply && isUnderWay(reply, context)) {
    return isRecent(reply.time) || isLoggedAsRunning(context, session) ? "working" : undefined;
  }

  const endedAt = (reply && completedAt(reply)) ?? 0;
  if (reply && newest.time <= endedAt) {
    // An error or a refusal ends the turn, and leaves what was queued unanswered.
    if (reply.data.error) return "idle";
    const goesOn = reply.data.finish === "tool-calls" || newest.id !== reply.id;
    if (!goesOn || partRows(database, reply.id).some(isRefused)) return "idle";
  }
  return isRecent(Math.max(newest.time, endedAt)) ? "working" : undefined;
}

/** From npm's package.json, or else from the options that Bun appends to the executable. */
function versionOf({ process }: RunningAgent): string | undefined {
  if (!process) return undefined;
  const manifest = tailOf(resolve(process.executable, "../../package.json"));
  const fromNpm = /"name": *"opencode[\w-]*"/.test(manifest) ? /"version": *"([^"]+)"/.exec(manifest) : null;
  return (fromNpm ?? /user-agent=opencode\/([\w.+-]+)/.exec(tailOf(process.executable)))?.[1];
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
