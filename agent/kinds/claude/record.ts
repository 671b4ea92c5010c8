// Which conversation a pane has, and its status: from the file that each Claude Code process keeps about itself.
import { join, resolve } from "node:path";
import { exists, namesIn } from "../../files/disk.ts";
import { lineAt } from "../../files/json-lines.ts";
import { homeOf, type Launch } from "../../files/launch.ts";
import { asString, type Fields } from "../../files/values.ts";
import type { AgentProcessInfo, AgentRecord, RecordedStatus, RecordReader, RunningAgent } from "../record.ts";
import { messagesFrom, WRITE_LAG_MS, wholeMessage } from "./messages.ts";
import { branch, latestTurn, timeOf } from "./transcript.ts";
import { isSessionList, obstacleIn, withoutRewound } from "./view.ts";

const SESSION_ID = /^[\w-]+$/;
/** The terminal's title begins with a spinner or a star. */
const TITLE_MARK = /^[^\p{L}\p{N}\s] /u;
/** When background work ends, it is idle for a moment before it goes on, and again before that turn is written. */
const RESUMING_MS = 750;

export const record: RecordReader = { namesProcess: true, open, versionOf };

export function configFolderOf(launch: Launch): string {
  return resolve(launch.cwd, launch.env.CLAUDE_CONFIG_DIR || join(homeOf(launch), ".claude"));
}

function versionOf({ launch, process }: Pick<RunningAgent, "launch" | "process">): string | undefined {
  const own = process && readSession(configFolderOf(launch), `${process.pid}.json`);
  return own && isAbout(own, process) ? asString(own.version) : undefined;
}

function open(agent: RunningAgent): AgentRecord {
  const config = configFolderOf(agent.launch);
  if (!agent.process) return reportedRecord(agent, config);
  const own = readSession(config, `${agent.process.pid}.json`);
  if (!own || !isAbout(own, agent.process)) {
    return { doubt: "Claude Code has not said which conversation it has. It does once its folder is trusted." };
  }

  const version = (): string | undefined => asString(own.version);
  if (isSessionList(agent)) {
    const obstacle = "Claude Code is showing its list of sessions. Open one with Enter, or go back with Stop or Esc.";
    return { doubt: obstacle, obstacle, version };
  }
  if (!own.parkedJobId) return { ...recordOf(agent, config, own), version };

  const job = shownJob(agent, config);
  if (!job) return { doubt: "It cannot be told which of Claude Code's background sessions the pane shows.", version };
  // A job has no transcript of its own until it is given something to do.
  const isUntouched = job.jobId === own.parkedJobId && !findTranscript(config, job);
  return { ...recordOf(agent, config, isUntouched ? { ...job, sessionId: own.sessionId } : job), version };
}

function recordOf(agent: RunningAgent, config: string, session: Fields): AgentRecord {
  let found: string | undefined;
  const path = (): string => (found ??= findTranscript(config, session) ?? "");
  const startedAt = Number(session.startedAt ?? 0);
  const status = statusOf(session, path);
  const obstacle = obstacleIn(agent.screen);
  const mayQueue = session.status !== "idle" || Date.now() - Number(session.statusUpdatedAt) < WRITE_LAG_MS;

  return {
    status,
    blockedAt: status === "blocked" ? Number(session.statusUpdatedAt) || undefined : undefined,
    obstacle,
    paths: () => [join(config, "sessions", `${session.pid}.json`), path() || usualTranscript(config, session)],
    conversation: {
      id: String(session.sessionId),
      // A background job runs in another process, which a restart would not touch.
      resumeId: () => (session.jobId ? undefined : String(session.sessionId)),
      title: () => titleOf(session, agent.title),
      messages(cursor) {
        const messages = messagesFrom({ path: path(), startedAt }, cursor, mayQueue);
        const isSettled = cursor === undefined && status === "idle" && !obstacle;
        return isSettled ? withoutRewound(messages, agent.screen) : messages;
      },
      whole: (id) => wholeMessage({ path: path(), startedAt }, id),
    },
  };
}

/** Herdr's word is used only where nothing better can be had, since it may be out of date. */
function reportedRecord(agent: RunningAgent, config: string): AgentRecord {
  const session = { sessionId: agent.reportedSession, cwd: agent.launch.cwd };
  if (findTranscript(config, session)) return recordOf(agent, config, session);
  return { doubt: "Claude Code's process cannot be seen, so neither can its conversation." };
}

function readSession(config: string, name: string): Fields | undefined {
  // The file is rewritten in place, so it can be caught empty.
  for (let tries = 0; tries < 3; tries++) {
    const session = lineAt(join(config, "sessions", name), 0)?.parse();
    if (session?.sessionId) return session;
  }
  return undefined;
}

/** A killed process leaves its file, and its pid is used again. On macOS the start is a date, as `ps` prints it. */
function isAbout({ procStart }: Fields, { start }: AgentProcessInfo): boolean {
  return procStart === start || `${Date.parse(`${procStart} UTC`) / 1000}` === start;
}

/** After ← the pane can show any background job. A job says whether some pane shows it, and the title says which. */
function shownJob({ title }: RunningAgent, config: string): Fields | undefined {
  const jobs = namesIn(join(config, "sessions"))
    .filter((name) => name.endsWith(".json"))
    .map((name) => readSession(config, name) ?? {})
    .filter(({ jobId, unwatched, pid }) => jobId && !unwatched && isAlive(Number(pid)));
  const named = jobs.filter(({ name }) => name === title || name === title.replace(TITLE_MARK, ""));
  const [job, ...rivals] = named.length > 0 ? named : jobs;
  return rivals.length === 0 ? job : undefined;
}

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** It is filed under the working folder, unless that has a very long name or the conversation began elsewhere. */
function findTranscript(config: string, { sessionId, cwd }: Fields): string | undefined {
  if (!SESSION_ID.test(asString(sessionId) ?? "")) return undefined;
  const pathIn = (folder: string): string => `${config}/projects/${folder}/${sessionId}.jsonl`;
  const usual = usualTranscript(config, { sessionId, cwd });
  return exists(usual) ? usual : namesIn(join(config, "projects")).map(pathIn).find(exists);
}

function usualTranscript(config: string, { sessionId, cwd }: Fields): string {
  return `${config}/projects/${String(cwd).replace(/[^a-zA-Z\d]/g, "-")}/${sessionId}.jsonl`;
}

function statusOf({ status, statusUpdatedAt, promptedAt }: Fields, path: () => string): RecordedStatus | undefined {
  switch (status) {
    case "idle":
      return Date.now() - Number(statusUpdatedAt) < RESUMING_MS && hasStartedWork(path()) ? "background" : "idle";
    case "waiting":
      return "blocked";
    case "busy":
      return awaitsSubagents(path(), Number(promptedAt ?? 0)) ? "background" : "working";
    case "shell":
      // The row that tells of the shell may not be written yet.
      return Date.now() - Number(statusUpdatedAt) < RESUMING_MS || hasStartedWork(path()) ? "background" : "idle";
    default:
      return undefined;
  }
}

function awaitsSubagents(path: string, promptedAt: number): boolean {
  for (const { fields } of branch(path)) {
    if (fields.subtype === "local_command" || fields.isMeta) continue;
    return Boolean(fields.pendingBackgroundAgentCount) && (timeOf(fields) ?? 0) >= promptedAt;
  }
  return false;
}

/** A shell from an earlier turn, such as a development server, is nothing that this turn waits for. */
function hasStartedWork(path: string): boolean {
  for (const { bytes } of latestTurn(path)) {
    if (bytes.includes('"backgroundTaskId":') || bytes.includes('"status":"async_launched"')) return true;
  }
  return false;
}

/** A derived name is only the folder's. The title that the model gives a conversation goes to the terminal. */
function titleOf({ name, nameSource, jobId }: Fields, terminalTitle: string): string | undefined {
  if (name && name !== jobId && nameSource !== "derived") return asString(name);
  const title = TITLE_MARK.test(terminalTitle) ? terminalTitle.replace(TITLE_MARK, "") : undefined;
  return title === "Claude Code" ? undefined : title;
}
