// Which session a pane shows. Switching is written down nowhere, so the terminal's title and the screen must tell.
import { optionValues } from "../../files/launch.ts";
import { textOf } from "../../screen/frame.ts";
import { parseRows } from "../../screen/rows.ts";
import { letters, shownOnScreen } from "../match-screen.ts";
import type { Conversation, RunningAgent } from "../record.ts";
import { isBusy, readComposer } from "./composer.ts";
import { messageRows, type Session, sessionById, sessionsTitled } from "./database.ts";
import { type Block, isPopupRow, lowestBlock, withoutSidebar } from "./layout.ts";
import { type Context, conversationOf, DEFAULT_TITLE } from "./messages.ts";
import { isRecent, turnStatus } from "./status.ts";

const MAX_CANDIDATES = 12;
/** The title of the home page, and of a session that has none yet. */
const NO_TITLE = "OpenCode";
const CUT_TITLE_LENGTH = 38;
const OVERLAY = /\S {2,}esc( {2}|$)/m;
const APPROVAL = /┃ +△ /;
/** Its logo, or its placeholder. */
const HOME_PAGE = /█▀▀█|▀▀▀▀ █▀▀▀|┃ {2}Ask anything/;
/** With fewer rows above the composer, a session can show nothing but margins. */
const TRANSCRIPT_ROWS = 4;

/** "none" is the home page, where the next prompt starts a session. */
export function findSession(agent: RunningAgent, context: Context): Session | "none" | undefined {
  const { database } = context;
  const titled = (pattern: string): Session[] => sessionsTitled(database, pattern, MAX_CANDIDATES + 1);
  const title = titleOf(agent);
  const pattern = title.startsWith("OC | ") ? patternFor(title.slice("OC | ".length)) : undefined;
  const named = pattern ? titled(pattern) : [];
  if (named.length === 1) return named[0];

  const own = ownSessions(agent, context);
  const fits = (session: Session): boolean => title === terminalTitle(session);
  if (named.length > 1) return byScreen(agent, context, own.filter(fits), named);
  // With no message to go by: the only session that the title allows, if this process was last at work there.
  const sole = ([only, other]: Session[]): Session | undefined =>
    !other && only?.id === own[0]?.id && showsSessionPage(agent.screen) ? only : undefined;
  if (title !== NO_TITLE) {
    const all = titled("*");
    return byScreen(agent, context, own, all) ?? sole(all);
  }

  const untitled = titled("* session - [0-9]*Z").filter((session) => DEFAULT_TITLE.test(session.title));
  if (untitled.length === 0 && OVERLAY.test(agent.screen)) return "none";
  // The terminal gets a new title a moment after the database does.
  const justNamed = titled("*").slice(0, 2);
  return byScreen(agent, context, own, [...untitled, ...justNamed]) ?? sole(untitled);
}

/** The home page has only a logo above its composer. */
export function showsNoSession(agent: RunningAgent): boolean {
  const transcript = transcriptIn(agent.screen);
  if (titleOf(agent).startsWith("OC | ") || /[\p{L}\p{N}]/u.test(transcript)) return false;
  return HOME_PAGE.test(agent.screen) || !isCramped(agent.screen);
}

/** For a pane whose session cannot be told, and whose spinner may be cut off: whether its process runs any turn. */
export function runsTurn(agent: RunningAgent, context: Context): boolean {
  const own = ownSessions(agent, context);
  // The log names a new session late.
  const isJustPrompted = (session: Session): boolean => {
    const [only, earlier] = messageRows(context.database, session);
    return !!only && !earlier && isRecent(only.time);
  };
  return (
    own.some((session) => turnStatus(context, session) === "working") ||
    sessionsTitled(context.database, "*", 1).some(isJustPrompted)
  );
}

/** A popup could be covering the home page's logo. */
function showsSessionPage(screen: string): boolean {
  const composer = composerOn(screen);
  return !!composer && !HOME_PAGE.test(screen) && !composer.above.some((row) => isPopupRow(row, composer.left));
}

/** A narrow pane wraps the composer's caption, which can then fill a short one. */
function isCramped(screen: string): boolean {
  const composer = composerOn(screen);
  return !!composer && composer.above.length < TRANSCRIPT_ROWS;
}

/** With titles switched off, the terminal keeps whatever an earlier program left. */
function titleOf({ title, launch }: RunningAgent): string {
  return /^(1|true)$/i.test(launch.env.OPENCODE_DISABLE_TERMINAL_TITLE ?? "") ? "" : title;
}

function terminalTitle({ title }: Session): string {
  return `OC | ${title.length > 40 ? `${title.slice(0, CUT_TITLE_LENGTH - 1)}…` : title}`;
}

function patternFor(title: string): string {
  const literal = title.replace(/[*?[]/g, "[$&]");
  // The cut can fall within a character.
  return title.length === CUT_TITLE_LENGTH ? literal.replace(/\uFFFD?…$/, "*") : literal;
}

/** Those that this process has made or prompted, last first, and those that it is said to have opened. It may have left them. */
function ownSessions({ reportedSession, launch }: RunningAgent, { database, events }: Context): Session[] {
  const logged = events().map(({ sessionId }) => sessionId);
  const ids = new Set([...logged, reportedSession, ...optionValues(launch.args, "-s", "--session")]);
  return [...ids].flatMap((id) => sessionById(database, id) ?? []).slice(0, MAX_CANDIDATES);
}

function byScreen(
  { screen, reportedSession }: RunningAgent,
  context: Context,
  own: Session[],
  others: Session[],
): Session | undefined {
  // A turn shows only in the process that runs it. Its text is not stored yet, and could pass for another session's.
  const prompted = own.filter(({ parentId }) => !parentId);
  const running = showsTurn(screen) ? prompted.filter((one) => turnStatus(context, one) === "working") : [];
  if (running.length === 1) return running[0];
  if (OVERLAY.test(screen)) return undefined;

  const sessions = new Map([...own, ...others].map((session) => [session.id, session]));
  const candidates = [...sessions.values()].map((session) => conversationOf(context, session));
  const transcript = transcriptIn(screen);
  const best = (among: Conversation[]): Conversation | undefined => shownOnScreen(among, transcript);
  // Of two that read alike, as a fork and its original do, the log cannot tell: the pane may have switched since.
  const isUnbeaten = (one: Conversation): boolean =>
    best([one]) === one && candidates.every((other) => other === one || best([one, other]) !== other);
  const found =
    best(candidates) ??
    candidates.find((one) => one.id === reportedSession && isUnbeaten(one)) ??
    justPrompted(candidates, transcript);
  return found && sessions.get(found.id);
}

/** For the second before the log names a new session, whose one prompt may be too short to count as a match. */
function justPrompted(candidates: Conversation[], transcript: string): Conversation | undefined {
  const rows = transcript.split("\n").map(letters).filter(Boolean);
  const [found, rival] = candidates.filter((conversation) => {
    const [only, earlier] = conversation.messages();
    return only && !earlier && isRecent(only.time ?? 0) && letters(only.text) === rows[0];
  });
  return rival ? undefined : found;
}

/** By the composer's status line, or an approval in its place. */
function showsTurn(screen: string): boolean {
  const composer = composerOn(screen);
  return composer ? isBusy(composer) : APPROVAL.test(screen);
}

/** Without the composer, whose draft could be any session's words, and without the sidebar to its right. */
function transcriptIn(screen: string): string {
  const composer = composerOn(screen);
  return composer ? textOf(composer.above) : screen;
}

function composerOn(screen: string): Block | undefined {
  const block = lowestBlock(withoutSidebar(parseRows(screen)));
  return block && readComposer(block) ? block : undefined;
}
