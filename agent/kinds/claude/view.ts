// What Claude Code shows but does not write down: whom its composer talks to, and that turns were taken back.
import { ENDING_LETTERS, endingOf, letters } from "../match-screen.ts";
import type { RecordedMessage, RunningAgent } from "../record.ts";
import { TOP_EDGE } from "./questions.ts";

const PROMPT_ROW = /^[❯!] /;
/** How far back a rewind is looked for. */
const RECENT_MESSAGES = 200;
/** The screen was read before the record, and may not show what is newer than this. */
const SCREEN_AGE_MS = 1_500;
const COMPARED_LENGTH = 40;

/** The transcript, the composer's first row and the footer. All are empty while there is no composer. */
function layoutOf(screen: string): { above: string; composer: string; footer: string } {
  const rows = screen.split("\n");
  const top = rows.findLastIndex(
    (row, index) => TOP_EDGE.test(row) && /^[❯!](\u00a0|\s*$)/.test(rows[index + 1] ?? ""),
  );
  const bottom = rows.findIndex((row, index) => index > top && row.startsWith("─"));
  if (top < 0 || bottom < 0) return { above: "", composer: "", footer: "" };
  const [above, footer] = [rows.slice(0, top).join("\n"), rows.slice(bottom + 1).join("\n")];
  return { above, composer: rows[top + 1]?.slice(2) ?? "", footer };
}

/** What is typed there starts another session. */
export function isSessionList({ title, screen }: RunningAgent): boolean {
  return /(^| · )claude agents$/.test(title) || layoutOf(screen).composer.startsWith("describe a task for a new");
}

export function obstacleIn(screen: string): string | undefined {
  const { composer, footer } = layoutOf(screen);
  if (!/^Message @\S+…\s*$/.test(composer) && !/^(❯| ) ◯ main\b/m.test(footer)) return undefined;
  return "Claude Code is showing a subagent, which would get the text. Stop or Esc leaves it, or ends it if it is still at work.";
}

/**
 * `/rewind`, and Esc before any reply, write nothing until the next prompt. So turns are left out if the screen plainly
 * ends with an earlier one. In any doubt the record stands.
 */
export function* withoutRewound(messages: Generator<RecordedMessage>, screen: string): Generator<RecordedMessage> {
  const fitOf = lastTurnTest(screen);
  const recent: RecordedMessage[] = [];
  let turnStart = 0;
  let shownFrom: number | undefined;
  while (fitOf && recent.length < RECENT_MESSAGES) {
    const { value: message, done } = messages.next();
    if (done) {
      if (fitOf([])) return;
      break;
    }
    if (recent.push(message) === 1 && Date.now() - (message.time ?? 0) < SCREEN_AGE_MS) break;
    if (message.role !== "user") continue;
    const fit = fitOf(recent.slice(turnStart));
    if (fit === "prompt") shownFrom ??= turnStart;
    if (fit === "whole") {
      shownFrom = turnStart;
      break;
    }
    turnStart = recent.length;
  }
  yield* recent.slice(shownFrom);
  yield* messages;
}

/** `prompt`: only that fits, so an earlier turn with the same prompt may fit better. */
type Fit = "whole" | "prompt" | false;

/** Tells whether the screen ends with a turn, given newest first, or with none. Undefined if its end is out of sight. */
function lastTurnTest(screen: string): ((turn: RecordedMessage[]) => Fit) | undefined {
  const { above } = layoutOf(screen);
  if (!above || /Jump to bottom|\d+ new messages?/.test(above)) return undefined;
  const rows = above.split("\n");
  const last = rows.findLastIndex((row) => PROMPT_ROW.test(row));
  // The row that says how long a turn took follows its answer.
  const end = rows.findLastIndex((row) => row.startsWith("✻ "));
  const hasEnded = end > last && !rows.slice(end + 1).some((row) => /^\S/.test(row));
  const shownEnding = hasEnded ? endingOf(letters(rows.slice(0, end).join(""))) : "";
  const answerEndings = (turn: RecordedMessage[]): string[] =>
    turn.flatMap(({ role, text }) => (role === "assistant" && endingOf(text)) || []);

  if (last >= 0) {
    const [firstRow, onwards] = [squeezed(rows[last]?.slice(2)), squeezed(rows.slice(last).join("").slice(2))];
    return (turn) => {
      const text = squeezed(turn.at(-1)?.text);
      if (text === "" || !text.startsWith(firstRow) || !onwards.startsWith(text.slice(0, COMPARED_LENGTH)))
        return false;
      return !hasEnded || answerEndings(turn).some((ending) => shownEnding.endsWith(ending)) ? "whole" : "prompt";
    };
  }
  if (/Claude Code v\d/.test(above) && !/^[●⏺✻∷]/m.test(above)) return (turn) => turn.length === 0 && "whole";

  // A long answer has pushed its prompt off the screen.
  if (shownEnding.length < ENDING_LETTERS) return undefined;
  return (turn) => answerEndings(turn).includes(shownEnding) && "whole";
}

const squeezed = (text = ""): string => text.replace(/\s/g, "");
