// Whether a session is at work. OpenCode keeps that in memory, so it is inferred from the newest rows and the log.
import type { RecordedStatus } from "../record.ts";
import { latestSubagents, messageRows, partRows, type Session } from "./database.ts";
import type { LogEvent } from "./log.ts";
import { type Context, completedAt, isRefused, isUnderWay, newestReply } from "./messages.ts";

/** Longer than the log is late, and than the gap between two steps of a turn. */
const JUST_NOW_MS = 2_000;
/** How long a loaded machine may take from a prompt, or from one step, to the next reply. */
const SLOW_STEP_MS = 20_000;
const MAX_SUBAGENTS = 8;

export function statusOf(context: Context, session: Session): RecordedStatus | undefined {
  const status = turnStatus(context, session);
  if (status !== "idle") return status;
  const subagents = latestSubagents(context.database, session, MAX_SUBAGENTS);
  return subagents.some((subagent) => turnStatus(context, subagent) === "working") ? "background" : "idle";
}

/** Undefined where the rows look unfinished, but nothing shows that this process is at work on them. */
export function turnStatus(context: Context, session: Session): "idle" | "working" | undefined {
  const { database, startedAt } = context;
  const [newest] = messageRows(database, session);
  if (!newest || newest.time < startedAt) return "idle";
  const reply = newestReply(database, session);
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
  const since = Math.max(newest.time, endedAt);
  return isRecent(since) || isAboutToReply(context, session, since) ? "working" : undefined;
}

export const isRecent = (time: number): boolean => Date.now() - time < JUST_NOW_MS;

function isLoggedAsRunning(context: Context, session: Session): boolean {
  return lastEvent(context, session)?.type === "loop";
}

/** The session is this process's, and nothing has ended its turn. */
function isAboutToReply(context: Context, session: Session, since: number): boolean {
  const event = lastEvent(context, session);
  if (!event || Date.now() - since > SLOW_STEP_MS) return false;
  return event.time < since || event.type === "loop" || event.type === "created";
}

function lastEvent({ events }: Context, { id }: Session): LogEvent | undefined {
  return events().find(({ type, sessionId }) => sessionId === id && type !== "command");
}
