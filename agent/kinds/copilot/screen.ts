// What has the keyboard in Copilot CLI. Its composer lies between two rules, or in a shaded band if the terminal has
// told its colours. A dialog takes the composer's place.
import { type Frame, lastFrame, RULE, textOf } from "../../screen/frame.ts";
import type { Composer, Reading } from "../../screen/reading.ts";
import type { Row } from "../../screen/rows.ts";
import builtins from "./builtins.json" with { type: "json" };
import { boxedQuestion, formQuestion } from "./questions.ts";

export const MODES = ["interactive", "plan", "autopilot"];

const TOP_EDGE = /^(─{8}|╻▄{8})/;
const BOTTOM_EDGE = /^(─{8}|╹▀{8})/;
const MARGIN = 2;
const SPINNER = /^ [●◉◎○] /;
const MODE = /(?:^|·) (Interactive|Plan|Autopilot)\b/m;
const KEY_HINT = /↑\/?↓ |\besc (to )?(cancel|close|go back|back)\b|\benter (to )?(select|accept|confirm)\b/i;
/** The transcript's own ❯ stands one column further left. */
const HIGHLIGHTED = /^[┃ ] ❯ (\S+(?: \S+)*)/;
const POPUP_ROWS = 8;
const SHELL_PLACEHOLDER = "Execute shell command";
const HINTED = /^(\/([\w-]+)(?: [a-z-]+)?) +[[<].*[\]>…]$/s;
const BUILTIN_NAMES = new Set(builtins.commands.map(({ name }) => name));

export function read(rows: Row[]): Reading {
  if (/^╰─+╯/.test(rows.at(-1)?.text ?? "")) {
    const top = rows.findLastIndex(({ text }) => text.startsWith("╭"));
    const box = rows.slice(Math.max(top, 0));
    return { state: "dialog", rows: box, question: boxedQuestion(box) };
  }
  const frame = lastFrame(rows, TOP_EDGE, BOTTOM_EDGE);
  if (frame && holdsComposer(frame)) {
    // A form's field for words is drawn like the composer, but straight under the form and without a footer.
    const form = RULE.test(frame.above.at(-2)?.text ?? "") ? lastFrame(frame.above.slice(0, -1)) : undefined;
    if (!form && frame.below.length > 0) return readComposer(frame);
    if (!form) return { state: "unrecognized" };
    const question = formQuestion(form.inside, typedIn(frame.inside));
    return { state: "dialog", rows: rows.slice(form.above.length), question };
  }
  if (!KEY_HINT.test(textOf(rows.slice(-4)))) return { state: "unrecognized" };
  if (frame?.below.length === 0) return { state: "dialog", rows: frame.inside, question: formQuestion(frame.inside) };
  const edge = rows.findLastIndex(({ text }) => RULE.test(text));
  return { state: "dialog", rows: rows.slice(edge + 1) };
}

/** A built-in's name is followed by a hint for its arguments, which without colours looks like typed text. */
export function withoutHint(line: string): string {
  const [, typed, name = ""] = HINTED.exec(line) ?? [];
  return typed && BUILTIN_NAMES.has(name) ? typed : line;
}

function holdsComposer({ inside: [first, ...rest], below }: Frame): boolean {
  const hasMargins = /^[❯!┃]( |$)/.test(first?.text ?? "") && rest.every(({ text }) => /^([┃ ]( |$)|$)/.test(text));
  return hasMargins && !KEY_HINT.test(textOf(below));
}

function typedIn(inside: Row[]): string[] {
  return inside.map(({ text }) => text.slice(MARGIN).trimEnd());
}

function readComposer({ above, inside, below }: Frame): Reading {
  const shown = typedIn(inside);
  const footer = textOf(below);
  const transcript = above.slice(0, -1).map(({ text }) => text.replace(/ ┃\s*$/, "").trimEnd());
  const typed = withoutHint(shown.join(" "));
  const isHinted = typed !== shown.join(" ");
  // The folder's row makes way for a popup.
  const rows = /^ [~/]/.test(transcript.at(-1) ?? "") ? [] : transcript.slice(-POPUP_ROWS);
  const highlighted = rows.flatMap((row) => HIGHLIGHTED.exec(row)?.[1] ?? []).at(-1);
  const words = highlighted?.replace(/^\//, "").split(" ");
  const composer: Composer = {
    state: "composer",
    lines: isHinted ? [typed] : shown,
    busy: SPINNER.test(footer),
    popup: words?.at(-1),
    recognized: isHinted ? typed.slice(1) : words?.[0],
    insertKey: footer.includes("-- NORMAL --") ? "A" : undefined,
    mode: MODE.exec(footer)?.[1]?.toLowerCase(),
    queued: queueIn(transcript),
    refusals: transcript.flatMap((row) => /^ ✗ (Unknown command: .*)/.exec(row)?.[1] ?? []),
  };
  const isEmptyShell = shown.join("") === SHELL_PLACEHOLDER;
  if (!isEmptyShell && !inside[0]?.text.startsWith("!") && !/(^|·) Shell\b/m.test(footer)) return composer;
  return { state: "shell", rows: inside, composer: isEmptyShell ? { ...composer, lines: [] } : composer };
}

/** What will steer the turn is marked in the transcript, and what must wait for its end is listed under it. */
function queueIn(transcript: string[]): string | undefined {
  const pending = transcript.flatMap((row, at) => (/^ {3}└ \[pending/.test(row) ? `${transcript[at - 1]}` : []));
  const list = transcript.findLastIndex((row) => /^Queued \(\d+\)/.test(row));
  return [...pending, ...(list < 0 ? [] : transcript.slice(list, -1))].join("\n") || undefined;
}
