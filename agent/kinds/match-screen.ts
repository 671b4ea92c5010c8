// Telling conversations apart by what the pane shows, for agents whose records name no process.
import type { Conversation, RecordedMessage } from "./record.ts";

/** Both are more than a screen holds. */
const RECENT_MESSAGES = 40;
const RECENT_CHARACTERS = 32_000;
/** Fewer letters than this could be anyone's. */
const TELLING_LETTERS = 12;
/** This much of an answer is no coincidence, however much more has scrolled away. */
const PASSAGE_LETTERS = 80;
const SHORTEST_CALL = 4;
export const ENDING_LETTERS = 40;

/** Tables and side panels put unrelated text on one row. */
const CELL_BREAK = /[\n│┃|]|\s{3,}/;
/** A path, or a command's name. Banners are full of both. */
const LONE_PATH = /^[^\p{L}\p{N}]*[\w.@~-]*\/[\w.@~/-]*[^\p{L}\p{N}]*$/u;
const FILE_NAME = /^(?:\S*\/)?([^\s/]+\.\w+)$/;
const LINK_TARGET = /\]\([^\s)]*\)/g;

/** A message that is on the screen. */
interface Sighting {
  role: RecordedMessage["role"];
  /** The letters of the cells that show it. */
  cells: string[];
  /** Whether it would settle the matter with no other. */
  isEnough: boolean;
}

/**
 * The candidate that the screen clearly shows, and that accounts for all that any other such does and for more.
 * Undefined if there is none. Leave the composer out of `transcript`: a draft looks just like a prompt.
 */
export function shownOnScreen<Candidate extends Pick<Conversation, "messages">>(
  candidates: Candidate[],
  transcript: string,
): Candidate | undefined {
  const cells = transcript.split(CELL_BREAK).filter((cell) => !LONE_PATH.test(cell));
  const distinct = [...new Set(cells.map(letters))].filter(Boolean);
  if (distinct.length === 0) return undefined;
  const shown = candidates.map((candidate) => accountedFor(sightings(candidate, distinct)));
  const all = new Set(shown.flat());
  const [best, ...rivals] = candidates.filter((_, index) => all.size > 0 && shown[index]?.length === all.size);
  return rivals.length === 0 ? best : undefined;
}

/** Their cells, or none if they could be chance. Prompts alone can be: people type the same in many panes. */
function accountedFor(seen: Sighting[]): string[] {
  const cells = [...new Set(seen.flatMap((sighting) => sighting.cells))];
  const isExchange = seen.length > 1 && cells.length > 1 && seen.some(({ role }) => role !== "user");
  const isClear = isExchange || seen.some(({ isEnough }) => isEnough);
  return isClear && cells.join("").length >= TELLING_LETTERS ? cells : [];
}

function sightings(conversation: Pick<Conversation, "messages">, screen: string[]): Sighting[] {
  const seen: Sighting[] = [];
  let [count, room, isNewest] = [0, RECENT_CHARACTERS, true];
  for (const { role, text } of conversation.messages()) {
    if (role !== "notice") {
      const cells = role === "tool" ? cellsOfCall(text, screen) : cellsOfText(text.slice(-room), screen);
      const isPassage = role === "assistant" && cells.join("").length >= PASSAGE_LETTERS;
      const isFileCall = role === "tool" && FILE_NAME.test(text);
      if (cells.length > 0) seen.push({ role, cells, isEnough: isPassage || (isNewest && !isFileCall) });
      isNewest = false;
      if (role !== "tool") room -= text.length;
    }
    if (++count >= RECENT_MESSAGES || room <= 0) break;
  }
  return seen;
}

/** None unless they make up most of the text or a passage of it, since a message can quote a banner. */
function cellsOfText(text: string, screen: string[]): string[] {
  const withoutLinks = text.replace(LINK_TARGET, "");
  const forms = [...new Set([text, withoutLinks])].map((form) => form.split(CELL_BREAK).map(letters));
  const own = new Set(forms.flat());
  const wholes = forms.map((form) => form.join(""));
  const isPart = (cell: string): boolean =>
    own.has(cell) || (cell.length >= TELLING_LETTERS && wholes.some((whole) => whole.includes(cell)));
  // Code is shown with line numbers, and lists are numbered afresh.
  const cells = screen.filter((cell) => isPart(cell) || (/^\d+\D/.test(cell) && isPart(cell.replace(/^\d+/, ""))));
  const needed = Math.min(PASSAGE_LETTERS, (wholes.at(-1)?.length ?? 0) * 0.6);
  return cells.join("").length >= needed ? cells : [];
}

/** A call is shown after a label, with its path shortened or its end cut off. */
function cellsOfCall(summary: string, screen: string[]): string[] {
  const file = FILE_NAME.exec(summary)?.[1];
  const call = letters(file ?? (LONE_PATH.test(summary) ? "" : summary.slice(0, 500)));
  if (call.length < SHORTEST_CALL) return [];
  return screen.filter((cell) => {
    const at = cell.indexOf(call.slice(0, TELLING_LETTERS));
    return at >= 0 && (cell.includes(call) || call.startsWith(cell.slice(at)));
  });
}

/** Wrapping moves white space, and rendering drops Markdown's marks and adds others. */
export function letters(text: string): string {
  return text.normalize("NFKD").replace(/[^\p{L}\p{N}]+/gu, "");
}

/** Its last letters, which are enough to know a message by. */
export function endingOf(text: string): string {
  return letters(text.slice(-1_000)).slice(-ENDING_LETTERS);
}
