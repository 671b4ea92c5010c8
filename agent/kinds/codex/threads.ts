// The threads that a Codex pane could be showing. Each that is loaded has a lock file, which is held by the pane's own
// process or, by default, by a daemon that all panes share.
import { basename, join } from "node:path";
import { lstat, namesIn } from "../../files/disk.ts";
import { linesBackward } from "../../files/json-lines.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asString } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import { openFiles } from "../../system/processes/open-files.ts";
import type { Conversation, RecordedMessage, RunningAgent } from "../record.ts";
import { codexHomeOf } from "./config.ts";
import { Transcript } from "./messages.ts";
import { createdAt, Rollouts } from "./rollouts.ts";

const LOCKS = "thread-writer-locks";
const LOCK_NAME = /^[\da-f-]{36}\.lock$/;
/** A process's start is known only to the second on some systems. */
const CLOCK_SLACK_MS = 1_000;

export interface Thread extends Conversation {
  name?: string;
  /** When a terminal last started, forked or resumed it. Zero if none has. */
  openedAt: number;
  /** Undefined before its first turn. */
  transcript(): Transcript | undefined;
  /** The file that its next turn is added to, once it has one. */
  paths(): string[];
}

export interface LoadedThreads {
  /** The last opened first. */
  threads: Thread[];
  /** The pane's process holds them itself, so none is another pane's. */
  areOwn: boolean;
}

export function loadedThreads({ launch, process }: RunningAgent): LoadedThreads {
  const home = codexHomeOf(launch);
  const own = process ? heldBy(process.pid) : [];
  const ids = own.length > 0 ? own : idsOf(namesIn(join(home, LOCKS)));
  const changedAt = (...parts: string[]): number => lstat(join(home, ...parts))?.mtimeMs ?? 0;
  const holderStartedAt = own.length > 0 ? (launch.startedAt ?? 0) : daemonStartedAt(home);
  const rollouts = new Rollouts(home);
  const names = namesOf(home, ids);

  const threads = ids.map((id): Thread => {
    const transcript = (): Transcript | undefined => {
      const latest = rollouts.latest(id);
      return latest && new Transcript(rollouts, latest, Math.max(holderStartedAt, changedAt(LOCKS, `${id}.lock`)));
    };
    return {
      id,
      name: names.get(id),
      openedAt: changedAt("tui-thread-reference-capabilities", id),
      transcript,
      paths: () => [rollouts.latest(id)?.path ?? []].flat(),
      title: () => names.get(id),
      messages: (cursor): Iterable<RecordedMessage> => transcript()?.messages(cursor) ?? [],
      plan: () => transcript()?.plan(),
      whole: (message) => transcript()?.whole(message),
    };
  });
  return { threads: threads.sort((a, b) => b.openedAt - a.openedAt), areOwn: own.length > 0 };
}

/** Infinite for one that has been killed, which leaves its files behind and its turns unfinished. */
function daemonStartedAt(home: string): number {
  const path = join(home, "app-server-daemon/daemon.pid");
  const pid = readSettings(new Scan(), path, parseJson)?.pid;
  if (typeof pid === "number" && heldBy(pid).length === 0) return Number.POSITIVE_INFINITY;
  return lstat(path)?.mtimeMs ?? 0;
}

function heldBy(pid: number): string[] {
  return idsOf(openFiles(pid, (path) => path.includes(`/${LOCKS}/`)).map(({ path }) => basename(path)));
}

export function isOpenedSince({ openedAt }: Thread, time = 0): boolean {
  return openedAt >= time - CLOCK_SLACK_MS;
}

function idsOf(fileNames: string[]): string[] {
  return [...new Set(fileNames.filter((name) => LOCK_NAME.test(name)).map((name) => basename(name, ".lock")))];
}

/** The index only grows, so it is read from its end, and no further back than the threads' beginnings. */
function namesOf(home: string, ids: string[]): Map<string, string> {
  const names = new Map<string, string>();
  const unnamed = new Set(ids);
  let oldest = Math.min(...ids.map(createdAt));
  for (const line of ids.length > 0 ? linesBackward(join(home, "session_index.jsonl")) : []) {
    const { id = "", thread_name, updated_at } = line.parse() ?? {};
    if (unnamed.delete(`${id}`)) {
      const name = asString(thread_name);
      if (name) names.set(`${id}`, name);
      oldest = Math.min(...Array.from(unnamed, createdAt));
    }
    if (Date.parse(`${updated_at}`) < oldest - CLOCK_SLACK_MS) break;
  }
  return names;
}
