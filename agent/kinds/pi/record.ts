// Which session is a pane's. Nothing that pi writes names its process, so the screen, the clock and Herdr must agree.

import { basename, isAbsolute, join } from "node:path";
import { linesBackward } from "../../files/json-lines.ts";
import { packageVersion } from "../../files/paths.ts";
import { asFields } from "../../files/values.ts";
import { ENDING_LETTERS, endingOf, letters, shownOnScreen } from "../match-screen.ts";
import type { AgentRecord, Conversation, RecordedMessage, RecordReader, RunningAgent } from "../record.ts";
import { messagesOf, textIn } from "./messages.ts";
import {
  addsUpTo,
  begunAt,
  headerOf,
  isNamedBy,
  makerOf,
  REDRAW_MS,
  sessionFolder,
  sessionsIn,
  writtenAt,
} from "./sessions.ts";
import { type View, viewOf } from "./view.ts";

/** Of the sessions last written to. An older one is found only once pi has written to it again. */
const MOST_CANDIDATES = 24;
const RECENT_MESSAGES = 50;
/** How far back the end of another branch is looked for. */
const BRANCH_BYTES = 4 * 2 ** 20;
/** The likeliest session is worth adding up at a greater size than the rest. */
const LIKELIEST_BYTES = 32 * 2 ** 20;
/** Of a prompt's start, enough to know it by. */
const SAMPLE_LETTERS = 40;
/** The banner ends with this, or with a list of what pi has loaded. */
const AFTER_BANNER = /(?:^|\n\n)(?:\[.+\]| Pi can explain .*)(?:\n.+)*\s*$/;

const NOT_FOUND =
  "No session file fits what pi shows. It may run with --no-session or --session-dir, or have resumed an old session, " +
  "which shows with the next message.";
const ALIKE = "Several of pi's sessions fit what it shows. The next message will tell them apart.";
const UNKNOWN_BRANCH =
  "pi has moved to another point of its session, and does not record which until the next message.";

interface Session extends Pick<Conversation, "messages"> {
  path: string;
  id: string;
  isFork: boolean;
  /** It was begun by a process that started when the pane's did. */
  mayBeOwn: boolean;
  /** And only one did. */
  isOwn: boolean;
}

type Found = { session?: Session; end?: number; doubt?: string };

export const record: RecordReader = { open, versionOf: installedVersion, movesFolder: true };

function open(agent: RunningAgent): AgentRecord {
  const view = viewOf(agent);
  const version = (): string | undefined => view.version ?? installedVersion(agent);
  const { session, end, doubt } = find(agent, view);
  if (!session) return { doubt, version, cwd: view.cwd };

  const hasSwitched = view.switched && !showsPrompt(session, view.switched.after);
  const liveSince = hasSwitched ? Number.POSITIVE_INFINITY : (agent.launch.startedAt ?? 0);
  const messages = messagesOf({ path: session.path, end, liveSince });
  // It resumes at the last entry, whichever branch it was showing.
  const resumeId = (): string | undefined => (end === undefined ? session.path : undefined);
  const [newest] = messages.messages();
  const isWorking = newest?.state === "running" || (newest?.role === "user" && (newest.time ?? 0) >= liveSince);
  return {
    conversation: { id: session.id, title: () => view.name || undefined, resumeId, ...messages },
    // Never `idle`: a retry or a compaction is recorded only when it ends, but has a spinner at any width.
    status: isWorking ? "working" : undefined,
    cwd: view.cwd,
    version,
    paths: () => [session.path],
  };
}

function find(agent: RunningAgent, view: View): Found {
  const { launch, reportedSession = "" } = agent;
  const folder = sessionFolder(launch, view.cwd);
  const names = sessionsIn(folder);
  const begun = launch.startedAt === undefined ? [] : begunAt(launch.startedAt, names);
  const own = begun.length === 1 ? begun.flat() : [];
  const pathsOf = (some: string[]): string[] => some.map((name) => join(folder, name));
  const load = (path: string): Session[] => sessionAt(path, view, begun);

  // The usual case needs no look at the folder's other files, of which there can be thousands.
  if (!view.switched && !reportedSession && view.tokens !== "") {
    const session = shownOnScreen(pathsOf(own.slice(-MOST_CANDIDATES)).flatMap(load), view.transcript);
    if (session && !session.isFork && endsScreen(session, view)) return { session };
  }

  const reported = isAbsolute(reportedSession) ? [reportedSession] : [];
  const paths = [...reported, ...pathsOf(names).filter((path) => isNamedBy(path, reportedSession))];
  const sessions = [...new Set([...paths, ...lastWritten(pathsOf(names))])].flatMap(load);
  const found = choose(sessions, agent, view);
  if (view.switched?.by === "tree" && !(found.session && showsPrompt(found.session, view.switched.after))) {
    return afterTree(found.session ? [found.session] : sessions, view, view.switched.before);
  }
  return found.session && isBehind(found.session, view) ? { doubt: UNKNOWN_BRANCH } : found;
}

function lastWritten(paths: string[]): string[] {
  const dated = paths.map((path) => ({ path, time: writtenAt(path) })).sort((a, b) => b.time - a.time);
  return dated.slice(0, MOST_CANDIDATES).map(({ path }) => path);
}

/** A moved folder holds the sessions of every project. */
function sessionAt(path: string, view: View, begun: string[][]): Session[] {
  const header = headerOf(path);
  if (typeof header?.id !== "string" || header.cwd !== view.cwd) return [];
  const { messages } = messagesOf({ path, liveSince: 0 });
  const mayBeOwn = begun.some((names) => names.includes(basename(path)));
  const isOwn = mayBeOwn && begun.length === 1;
  return [{ path, id: header.id, isFork: header.parentSession !== undefined, mayBeOwn, isOwn, messages }];
}

function choose(all: Session[], { launch, reportedSession = "" }: RunningAgent, view: View): Found {
  const { transcript, tokens, name, switched } = view;
  const fits = ({ path }: Session): boolean | undefined =>
    tokens === undefined
      ? undefined
      : addsUpTo(path, tokens, name, path === all[0]?.path ? LIKELIEST_BYTES : undefined);
  const isReported = ({ path }: Session): boolean => isNamedBy(path, reportedSession);
  // An extension can remove the footer.
  const isVouchedFor = (session: Session): boolean =>
    (tokens !== undefined || showsPrompt(session, transcript)) && (session.isOwn || isReported(session));
  const isActive = ({ path }: Session): boolean => writtenAt(path) >= (launch.startedAt ?? 0);

  const isNew = tokens === "";
  const sessions = isNew ? all.filter((session) => fits(session) !== false) : all;
  const best = shownOnScreen(sessions, transcript);
  if (best) return { session: best };

  let likely = sessions.filter((session) => shownOnScreen([session], transcript));
  if (likely.length === 0 && isNew) {
    likely = sessions.filter((session) => isActive(session) && showsPrompt(session, transcript));
    // A first answer can push its prompt out of sight before any of it is recorded.
    const isStreaming = view.isBusy && !view.version;
    if (likely.length === 0 && isStreaming)
      likely = sessions.filter((one) => (one.mayBeOwn || isReported(one)) && isUnanswered(one));
    if (likely.length === 0) return isStreaming ? { doubt: NOT_FOUND } : {};
  } else if (likely.length === 0) {
    // No message is in sight, so the footer must tell.
    const possible = view.version ? sessions.filter((session) => showsPrompt(session, transcript, true)) : sessions;
    likely = possible.filter((session) => fits(session) ?? isVouchedFor(session));
    if (likely.length === 0) return { doubt: NOT_FOUND };
  }

  const isFork = (session: Session): boolean => switched?.by === "fork" && session.isFork && isActive(session);
  const isOwn = (session: Session): boolean => switched?.by !== "resume" && session.isOwn;
  for (const test of [fits, isFork, isReported, isOwn]) {
    const passed = likely.length > 1 ? likely.filter(test) : [];
    if (passed.length > 0) likely = passed;
  }
  // Of one process's sessions, the one last written to is current.
  const makers = new Set(likely.map(({ path }) => makerOf(basename(path))));
  return likely.length === 1 || (makers.size === 1 && switched?.by !== "resume")
    ? { session: likely[0] }
    : { doubt: ALIKE };
}

/** The branch that ends with the answer just above pi's announcement. */
function afterTree(sessions: Session[], { tokens, name }: View, before: string): Found {
  if (AFTER_BANNER.test(before)) return {};
  const shown = letters(before);
  const fitting = sessions.filter(({ path }) => sessions.length === 1 || addsUpTo(path, tokens ?? "", name) !== false);
  const branches = fitting.flatMap((session) => {
    const [newest] = session.messages();
    // A summary of the branch that was left is an entry, so the record is up to date.
    const isSummarised = newest?.role === "notice" && /\[branch\][^[]*$/.test(before);
    const ends = isSummarised ? [undefined] : answersEnding(session.path, (ending) => shown.endsWith(ending));
    return ends.map((end) => ({ session, end, ...messagesOf({ path: session.path, end, liveSince: 0 }) }));
  });
  return (branches.length === 1 ? branches[0] : shownOnScreen(branches, before)) ?? { doubt: UNKNOWN_BRANCH };
}

/** The offsets after the answers, on any branch, whose last letters are shown. */
function answersEnding(path: string, isShown: (ending: string) => boolean): number[] {
  const ends: number[] = [];
  let size = 0;
  for (const line of linesBackward(path)) {
    size ||= line.end;
    if (size - line.end > BRANCH_BYTES || ends.length === MOST_CANDIDATES) break;
    if (!line.bytes.includes('"role":"assistant"')) continue;
    const end = endingOf(textIn(asFields(line.parse()?.message).content));
    if (end && isShown(end)) ends.push(line.end);
  }
  return ends;
}

/** Whether the screen shows an earlier turn or another branch in place of the last turn, as after a move whose announcement has been replaced. */
function isBehind(session: Session, { transcript, isScrolledUp, isBusy }: View): boolean {
  const turn = lastTurn(session);
  const isSettled = !isBusy && turn[0]?.role !== "user" && Date.now() - (turn[0]?.time ?? 0) > REDRAW_MS;
  if (isScrolledUp || !isSettled || showsEnd(session, transcript) || showsPrompt(session, transcript)) return false;
  const shows = (messages: Session["messages"]): boolean => !!shownOnScreen([{ messages }], transcript);
  if (shows(() => turn)) return false;
  const shown = letters(transcript);
  const isShown = (ending: string): boolean => ending.length === ENDING_LETTERS && shown.includes(ending);
  return shows(session.messages) || answersEnding(session.path, isShown).length > 0;
}

/** Newest first, back to the prompt. */
function lastTurn(session: Session): RecordedMessage[] {
  const turn: RecordedMessage[] = [];
  for (const message of session.messages()) {
    if (turn.push(message) === RECENT_MESSAGES || message.role === "user") break;
  }
  return turn;
}

const isUnanswered = (session: Session): boolean => lastTurn(session)[0]?.role === "user";

/** More after its last answer could be a fork's, which another process made and this one has resumed. */
function endsScreen(session: Session, { transcript, isBusy }: View): boolean {
  const [newest] = session.messages();
  const mayGoOn = isBusy || newest?.role !== "assistant";
  return showsEnd(session, transcript) && (mayGoOn || letters(transcript).endsWith(endingOf(newest.text)));
}

function showsEnd(session: Session, text: string): boolean {
  const [newest] = session.messages();
  const end = endingOf(newest?.text ?? "");
  return end !== "" && letters(text).includes(end);
}

/** Whether a row begins with the last prompt. `orElse` is for a turn whose prompt pi no longer draws. */
function showsPrompt(session: Session, text: string, orElse = false): boolean {
  const turn = lastTurn(session);
  const prompt = turn.at(-1);
  if (prompt?.role !== "user") return orElse;
  const start = letters(prompt.command ?? prompt.text.slice(0, 1_000)).slice(0, SAMPLE_LETTERS);
  const rows = text.split("\n").map(letters);
  const isLong = prompt.command !== undefined || start.length === SAMPLE_LETTERS;
  const isShown = rows.some((row, index) => {
    const wrapped = row + (rows[index + 1] ?? "") + (rows[index + 2] ?? "");
    return row !== "" && (isLong ? wrapped.startsWith(start) : row === start || row + rows[index + 1] === start);
  });
  return isShown || (orElse && text.includes("[compaction]") && turn.some(({ role }) => role === "notice"));
}

/** pi overwrites its arguments, but a shell leaves the program's path in `_`. */
function installedVersion({ process, launch }: Pick<RunningAgent, "launch" | "process">): string | undefined {
  const programs = [process?.script, process?.executable, launch.env._];
  return programs.map((program) => packageVersion(program, /\/pi-coding-agent$/)).find(Boolean);
}
