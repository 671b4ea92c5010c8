// Telling conversations apart by what the pane shows, for agents whose records name no process.
import type { Conversation } from "./record.ts";

/** More than a screen holds. */
const RECENT_MESSAGES = 30;
/** A shorter row must be a whole line of a message, or it could be part of anything. */
const SHORTEST_PART = 12;

/** The candidate that accounts for every row that any other does, and for more. Undefined if there is none. */
export function shownOnScreen<Candidate extends Pick<Conversation, "messages">>(
  candidates: Candidate[],
  transcript: string,
): Candidate | undefined {
  const rows = transcript.split("\n").map(letters).filter(Boolean);
  const shown = candidates.map((candidate) => rowsOf(candidate, rows));
  const all = new Set(shown.flat());
  const [best, ...rivals] = candidates.filter((_, index) => all.size > 0 && shown[index]?.length === all.size);
  return rivals.length === 0 ? best : undefined;
}

/** The indexes of the rows that its recent messages account for. */
function rowsOf(conversation: Pick<Conversation, "messages">, rows: string[]): number[] {
  const texts: string[] = [];
  for (const { role, text } of conversation.messages()) {
    if (texts.push(role === "user" || role === "assistant" ? text : "") >= RECENT_MESSAGES) break;
  }
  const lines = new Set(texts.flatMap((text) => text.split("\n").map(letters)));
  const whole = texts.map(letters).join("\n");
  return rows.flatMap((row, index) =>
    lines.has(row) || (row.length >= SHORTEST_PART && whole.includes(row)) ? index : [],
  );
}

/** Wrapping moves white space, and rendering drops Markdown's marks and adds others. */
function letters(text: string): string {
  return text.normalize("NFKD").replace(/[^\p{L}\p{N}]/gu, "");
}
