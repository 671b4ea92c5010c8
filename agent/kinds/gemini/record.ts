// Gemini's own record: which transcript is the pane's, its status and its version.

import { basename, dirname, join } from "node:path";
import { lineAt } from "../../files/json-lines.ts";
import type { Launch } from "../../files/launch.ts";
import { packageVersion } from "../../files/paths.ts";
import { readSettings, readText } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asString, type Fields } from "../../files/values.ts";
import { parseRows } from "../../screen/rows.ts";
import { parseJson } from "../../system/parsers.ts";
import { isAloneIn } from "../../system/processes/proc.ts";
import { shownOnScreen } from "../match-screen.ts";
import type { AgentRecord, Conversation, RecordedStatus, RecordReader, RunningAgent } from "../record.ts";
import { readComposer } from "./composer.ts";
import { conversationIn, isMidTurn } from "./messages.ts";
import { type Guess, type Session, Sessions, START, shortIdOf } from "./sessions.ts";
import { geminiHomeOf } from "./settings.ts";
import { type Typed, typedSince } from "./typed-log.ts";

type Found = { session?: Session; doubt?: string };

const TITLE_STATUS: Record<string, RecordedStatus> = { "◇": "idle", "✦": "working", "⏲": "working", "✋": "blocked" };
const BANNER = /Gemini CLI v\d|^Tips for getting started/m;
/** A prompt, an answer or a tool call. Opening the list of sessions is none. */
const MESSAGE = /^( ?[>!] (?!\/(resume|chat)\s*$)|✦ |User: |│ [✓?x-] )/m;
const ANSWER = /^✦ /m;
const ROW_OF_TEXT = /^.*\p{L}/gmu;
/** With its banner switched off or out of sight, a new pane has no more than these few rows of hints and warnings. */
const NEW_PANE_ROWS = 8;
/** In a pane of fewer rows, the composer and its surroundings can leave no room for a message. */
const ROOMY_ROWS = 20;
const COMPOSER = /^[▄─]+\n [>!*] /gm;
/** For a screen reader, and with few colours, it has no edges. */
const BARE_COMPOSER = /^ ?[>!*] /gm;
/** How rows begin that never stand below the composer. */
const NO_FOOTER = /^[✦╭│]|^User: |^ Chat Sessions \(/m;
const NOT_FOUND = "Gemini shows a conversation, but has no transcript of it for this folder.";
const STARTING = "Gemini is still starting, and would take a command for a prompt. Try again.";
const UNSURE = "Gemini names no process in its records, and the screen does not show which conversation is this one's.";

export const record: RecordReader = {
  async open(agent): Promise<AgentRecord> {
    const { session, doubt } = await findSession(agent);
    if (!session && !doubt && isStarting(agent)) return { status: "working", obstacle: STARTING };
    // Without dynamic titles, the transcript can tell only that a turn is open.
    const isWorking = (): boolean => !!session && isMidTurn(session.path, agent.launch.startedAt ?? Date.now());
    return {
      conversation: session && withPlans(session),
      doubt: doubt ?? (!session && ANSWER.test(agent.screen) ? NOT_FOUND : undefined),
      status: TITLE_STATUS[agent.title[0] ?? ""] ?? (isWorking() ? "working" : undefined),
      paths: () => (session ? [session.path] : []),
      version: () => versionOf(agent),
    };
  },
  versionOf,
};

function versionOf({ process }: Pick<RunningAgent, "process">): string | undefined {
  return packageVersion(process?.script, /^@google\/gemini-cli$/);
}

/** Its composer shows before it is ready. Its banner and its transcript's file come only then. */
function isStarting({ launch, screen }: RunningAgent): boolean {
  const { startedAt = 0 } = launch;
  if (Date.now() - startedAt > START.slowMs || BANNER.test(screen) || MESSAGE.test(withoutComposer(screen)))
    return false;
  const folder = folderOf(launch);
  return (
    !folder ||
    new Sessions(join(folder, "chats"), []).guessesFor(launch.args, startedAt).every(({ session }) => !session)
  );
}

/** The call that asks to approve a plan only names its file, which is in a folder named after the session. */
function withPlans(session: Session): Conversation {
  const conversation = conversationOf(session);
  const sessionId = (): string | undefined => asString(lineAt(session.path, 0)?.parse()?.sessionId);
  function whole(id: string): ReturnType<Conversation["whole"]> {
    const message = conversation.whole(id);
    const name = message?.state === "running" && /plan_filename\W+([^"\n]+)/.exec(message.input ?? "")?.[1];
    if (!message || !name) return message;
    const path = join(dirname(session.path), "..", basename(sessionId() ?? ""), "plans", basename(name));
    return { ...message, input: readText(new Scan(), path) ?? message.input };
  }
  return { ...conversation, whole, resumeId: sessionId };
}

async function findSession(agent: RunningAgent): Promise<Found> {
  const { args, startedAt } = agent.launch;
  if (startedAt === undefined) return { doubt: "Gemini's process cannot be seen, so its conversation cannot be told." };
  const folder = folderOf(agent.launch);
  if (!folder) return {};
  const typed = await typedSince(join(folder, "logs.json"), startedAt);
  if (!typed) return { doubt: "Gemini's logs.json, which tells its conversations apart, cannot be read." };
  const guesses = new Sessions(join(folder, "chats"), typed).guessesFor(args, startedAt);
  const found = choose(guesses, agent);
  return (found.doubt && unseenButAlone(guesses, typed, agent)) || found;
}

/** A short pane may be in use without showing it. The times will do if one Gemini has typed here, and no other runs. */
function unseenButAlone(
  guesses: Guess[],
  typed: Typed[],
  { launch, process, screen }: RunningAgent,
): Found | undefined {
  const isShort = screen.split("\n").length < ROOMY_ROWS && !BANNER.test(screen);
  const hasOneTypist = new Set(typed.map(({ typist }) => typist)).size === 1;
  if (!process || !isShort || !hasOneTypist || distinct(guesses).length !== 1) return undefined;
  return isAloneIn(launch.cwd, process.pid, /gemini/) ? guesses.find(({ isLikely }) => isLikely) : undefined;
}

/**
 * The times alone cannot be trusted in a pane where nothing was typed: a starting Gemini deletes its neighbours' empty
 * transcripts, and its own then looks like theirs.
 */
function choose(guesses: Guess[], { screen, title, reportedSession = "" }: RunningAgent): Found {
  const transcript = withoutComposer(screen);
  const likely = guesses.filter(({ isLikely }) => isLikely);
  const only = distinct(likely).length === 1 ? likely[0] : undefined;
  // Herdr's report can be stale, so it only chooses among those that the times allow.
  const reported = guesses.find(({ session }) => session && isNamed(session, reportedSession));
  const reportedOrDoubt = (among: Guess[]): Found =>
    among.some(({ session }) => hasBegun(session)) ? (reported ?? { doubt: UNSURE }) : {};

  const isInUse = MESSAGE.test(transcript) || (TITLE_STATUS[title[0] ?? ""] ?? "idle") !== "idle";
  const hasBanner = BANNER.test(transcript);
  // Such a pane is new, or Ctrl-L has wiped it.
  const looksNew = !isInUse && (hasBanner || (transcript.match(ROW_OF_TEXT)?.length ?? 0) <= NEW_PANE_ROWS);
  if (looksNew && only && !hasBegun(only.session)) return only;
  const possible = looksNew ? guesses.filter(({ fitsStart }) => fitsStart) : guesses;
  if (looksNew && hasBanner) return reportedOrDoubt(possible);

  const trusted = isInUse || (only?.isImmediate && !looksNew) ? only : undefined;
  const sessions = distinct(guesses);
  if (trusted && sessions.length === 1) return trusted;
  const candidates = sessions.flatMap((session) => (session ? { ...conversationOf(session), session } : []));
  return shownOnScreen(candidates, transcript) ?? trusted ?? reportedOrDoubt(possible);
}

/** A prompt in the transcript has the composer's shape, and is the last such while a dialog is open. */
function withoutComposer(screen: string): string {
  const lastOf = (pattern: RegExp): number | undefined => {
    const at = [...screen.matchAll(pattern)].at(-1)?.index;
    return at === undefined || NO_FOOTER.test(screen.slice(at)) ? undefined : at;
  };
  const at = lastOf(COMPOSER) ?? (readComposer(parseRows(screen), "") && lastOf(BARE_COMPOSER));
  return screen.slice(0, at);
}

function isNamed({ shortId, path }: Session, idOrPath: string): boolean {
  return shortId === shortIdOf(idOrPath) || basename(path) === basename(idOrPath);
}

function distinct(guesses: Guess[]): (Session | undefined)[] {
  return [...new Map(guesses.map(({ session }) => [session?.path, session])).values()];
}

function hasBegun(session: Session | undefined): boolean {
  for (const { role } of session ? conversationOf(session).messages() : []) if (role !== "notice") return true;
  return false;
}

const conversationOf = ({ path }: Session): Conversation => conversationIn(path, basename(path));

const folderOf = (launch: Launch): string | undefined => projectFolders(launch).get(launch.cwd);

/** Where it keeps the records of each folder that it has worked in. */
export function projectFolders(launch: Launch): Map<string, string> {
  const home = geminiHomeOf(launch);
  const root = join(home, launch.env.SANDBOX === "sandbox-exec" ? ".cache" : "", ".gemini");
  const projects = Object.entries(asFields(readJson(join(root, "projects.json")).projects));
  return new Map(projects.map(([path, name]) => [path, join(root, "tmp", basename(`${name}`))]));
}

function readJson(path: string): Fields {
  return readSettings(new Scan(), path, parseJson) ?? {};
}
