// Which conversation a pane has: Copilot CLI puts a lock with its pid in each session that it has open.
import { join } from "node:path";
import { lstat, namesIn } from "../../files/disk.ts";
import { lineAt, linesBackward } from "../../files/json-lines.ts";
import type { Launch } from "../../files/launch.ts";
import { packageVersion } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asString, asTime, type Fields, scalarText } from "../../files/values.ts";
import { parseYaml } from "../../files/yaml.ts";
import type { AgentRecord, RecordReader, RunningAgent } from "../record.ts";
import { messagesFrom, typeOf, wholeMessage } from "./events.ts";
import { configFolder } from "./settings.ts";

const TITLE = /^(?:(.*) - )?GitHub Copilot$/s;
const BANNER = /Copilot v(\d+\.\d+\.\d+\S*) uses AI/;
/** A process's start is known only to the second on some systems. */
const START_SLACK_MS = 2_000;
const TURN_MARKS = ["assistant.turn_start", "assistant.turn_end", "abort", "session.resume", "session.shutdown"];

interface Session {
  id: string;
  folder: string;
  lockedAt: number;
  name?: string;
  cwd?: string;
}

export const record: RecordReader = { open, movesFolder: true, versionOf: installedVersion };

export const sessionsFolder = (launch: Launch): string => join(configFolder(launch), "session-state");

export function workspaceOf(session: string): Fields {
  return readSettings(new Scan(), join(session, "workspace.yaml"), parseYaml) ?? {};
}

function open(agent: RunningAgent): AgentRecord {
  if (!agent.process) return { doubt: "Copilot CLI's process cannot be seen, so neither can its conversation." };
  const held = heldSessions(agent.launch, agent.process.pid);
  const session = held.length > 1 ? shownAmong(held, agent.title) : held[0];
  const events = session && join(session.folder, "events.jsonl");
  const common = {
    version: () => versionOf(agent, events),
    paths: () => [sessionsFolder(agent.launch), ...held.map(({ folder }) => join(folder, "events.jsonl"))],
  };
  if (held.length === 0) return { ...common, doubt: "Copilot CLI has not opened a session yet." };
  if (!events) return { ...common, doubt: "Copilot CLI has several sessions open, and its title names no single one." };
  return {
    ...common,
    ...turnIn(events),
    cwd: session.cwd,
    conversation: {
      id: session.id,
      title: () => session.name,
      messages: (cursor) => messagesFrom(events, cursor),
      whole: (id) => wholeMessage(events, id),
    },
  };
}

/** Newest first. A killed process leaves its locks, and its pid is used again. */
function heldSessions(launch: Launch, pid: number): Session[] {
  const root = sessionsFolder(launch);
  const sessions = namesIn(root).flatMap((id): Session[] => {
    const folder = `${root}/${id}`;
    const lockedAt = id.startsWith(".") ? undefined : lstat(`${folder}/inuse.${pid}.lock`)?.mtimeMs;
    if (lockedAt === undefined || lockedAt < (launch.startedAt ?? 0) - START_SLACK_MS) return [];
    const { name, cwd } = workspaceOf(folder);
    return [{ id, folder, lockedAt, name: scalarText(name), cwd: asString(cwd) }];
  });
  return sessions.sort((a, b) => b.lockedAt - a.lockedAt);
}

/** After /new the earlier session stays open, and the sidebar can go back to it. One that has no name is still empty. */
function shownAmong(sessions: Session[], title: string): Session | undefined {
  const match = TITLE.exec(title);
  if (!match) return undefined;
  const shown = match[1]?.replace(/(…|\.{3})$/, "");
  if (shown === undefined) return sessions.find(({ name }) => !name);
  const isCut = shown !== match[1];
  const named = sessions.filter(({ name }) => (isCut ? name?.startsWith(shown) : name === shown));
  return named.length === 1 ? named[0] : undefined;
}

/** Each call of the model is a turn to it, and it works on for a while after the last. So only the screen says idle. */
function turnIn(events: string): Pick<AgentRecord, "status" | "blockedAt"> {
  let isAnswered = false;
  for (const line of linesBackward(events)) {
    const type = typeOf(line);
    isAnswered ||= type === "permission.completed";
    if (type === "permission.requested" && !isAnswered) {
      return { status: "blocked", blockedAt: asTime(line.parse()?.timestamp) };
    }
    if (TURN_MARKS.includes(type) && !line.parse()?.agentId) return type === TURN_MARKS[0] ? { status: "working" } : {};
  }
  return {};
}

/** It updates itself without replacing its executable, so its package's version comes last. */
function versionOf({ screen, process, launch }: RunningAgent, events: string | undefined): string | undefined {
  const start = events ? lineAt(events, 0)?.parse() : undefined;
  const isOwn = (asTime(start?.timestamp) ?? 0) >= (launch.startedAt ?? 0) - START_SLACK_MS;
  const recorded = isOwn ? asString(asFields(start?.data).copilotVersion) : undefined;
  return recorded ?? BANNER.exec(screen)?.[1] ?? installedVersion({ process });
}

function installedVersion({ process }: Pick<RunningAgent, "process">): string | undefined {
  return packageVersion(process?.executable, /^@github\/copilot/);
}
