// Codex's screen: a transcript, and under it either a dialog or the composer with its footer.
import { RULE, textOf, typedLines } from "../../screen/frame.ts";
import type { Composer, Reading, Screen } from "../../screen/reading.ts";
import { isBlank, type Row, rowOf } from "../../screen/rows.ts";
import { DIALOG_HINT, isBar, questionDialog } from "./questions.ts";

const MARGIN = 2;
const MARK = /^[›»!]( |$)/;
const PLACEHOLDER = /^. (Ask Codex to do anything|Ask a follow-up question)\s*$/;
/** It has no bullet when animations are off, names the user's own key or none, and is cut in a narrow pane. */
const TIMER = /^(?:[•◦] |[^\s›»•◦■]).*\(\d[\dhms ]*(?: • .+ to interrupt\)|(?: •[^)]*)?…$)|^(?:[•◦] )?Working \(\d/m;
/** In the footer, while an answer streams and there is no timer. */
const INTERRUPT_HINT = /^ {2}(?:.* · )?\S+ to interrupt(?: {2}|$)/m;
const QUEUE = /^(?:• )?(?:Messages to be submitted|Queued follow-up).*(?:\n {2}.*)*/gm;
const REFUSAL =
  /^[■•] ((?:'\/[\w-]+' is (?:disabled|unavailable)|Unrecognized command|Cannot access directory).*(?:\n {0,2}[^\s›•■─].*)*)/gm;
/** Under the popup for a skill or a file. */
const INSERT_HINT = /^ {2}enter(\/tab)? insert/;
const POPUP_ITEM = /^› (\/\S+ {2}|.* {2}\[\w+\] )/;
/** In the footer, while the composer stays in sight and the keys go elsewhere. */
const ELSEWHERE = /^ {2}(reverse-i-search:|Save and close external editor)/m;
/** The only key that works once the daemon is gone, though the title may go on spinning. */
export const QUIT_HINT = /^ *\S+ quit$/m;
/** It takes the place of the footer's labels. */
const PASSING_HINT = /^ {2}\S+( \S+)? again to /;
const KEY_HINT = /\b(enter|esc)\b/i;
const STAR = /[⠁⠂⠄⠈⠐⠠⡀⢀]/;

interface Layout {
  above: Row[];
  box: Row[];
  footer: Row[];
  /** The pane's, if an edge or the footer shows it. */
  columns?: number;
}

export function read(drawn: Row[], { title, cursorVisible }: Screen): Reading {
  const rows = drawn.map(withoutStars);
  const layout = layoutOf(rows);
  const needsAnswer = /^\[ . \] Action Required/.test(title) || rows.some(isInWindow);
  if (!layout || needsAnswer || cursorVisible === false) return readDialog(rows, needsAnswer);
  if (ELSEWHERE.test(textOf(layout.footer)) || QUIT_HINT.test(textOf(layout.footer.slice(-1))))
    return { state: "unrecognized" };
  const composer = composerIn(layout, title);
  return layout.box[0]?.text.startsWith("!") ? { state: "shell", rows: layout.box, composer } : composer;
}

/** With some models, dots twinkle in the composer's blank cells. Typed ones have no colour. */
function withoutStars(row: Row): Row {
  if (!STAR.test(row.text)) return row;
  return rowOf(
    row.cells.map((cell) => (STAR.test(cell.char) && cell.color && cell.background ? { ...cell, char: " " } : cell)),
  );
}

/** The composer has the lowest mark in the first column, where neither a message's text nor a command can be. */
function layoutOf(rows: Row[]): Layout | undefined {
  const start = rows.findLastIndex(({ text }) => MARK.test(text));
  const first = rows[start];
  const mark = first?.cells[0];
  // The same mark is faint in the transcript, and part of a bar in a list.
  if (!first || !mark || mark.dim || isBar(first)) return undefined;

  const rest = rows.slice(start);
  const end = footerStart(rest);
  const footer = rest.slice(end);
  const edge = rest[end - 1];
  const isRuled = RULE.test(rows[start - 1]?.text ?? "") && RULE.test(edge?.text ?? "");
  const isIndented = rest.slice(1).every(({ text }) => !/^\S/.test(text));
  if (!isRuled && !(isIndented && (footer.length > 0 || mark.bold))) return undefined;
  // An answer is written in a composer too. Keys are bold, unlike a conversation's name in the status line.
  const hints = footer.filter(({ cells }) => !mark.bold || cells.some(({ bold }) => bold));
  if (DIALOG_HINT.test(textOf(hints))) return undefined;

  const hasEdge = isRuled || (edge !== undefined && isBlank(edge));
  const box = rest.slice(0, hasEdge ? end - 1 : end);
  // Labels on the footer's right end one column short of the edge.
  const labelsEnd = /\S? {3}.*\S/.test(footer.at(-1)?.text ?? "") ? textOf(footer.slice(-1)).length + 1 : 0;
  const columns = Math.max(isRuled || mark.background ? (edge?.text.length ?? 0) : 0, labelsEnd) || undefined;
  return { above: rows.slice(0, Math.max(start - 1, 0)), box, footer, columns };
}

/** The composer ends with a rule, with its shaded band if the terminal tells its colours, or else with a blank row. */
function footerStart(rows: Row[]): number {
  const rule = rows.findIndex(({ text }) => RULE.test(text));
  if (rule >= 0) return rule + 1;
  const shade = rows[0]?.cells[0]?.background;
  const end = shade
    ? rows.findIndex((row) => !isBlank(row) && row.cells[0]?.background !== shade)
    : rows.findLastIndex(isBlank) + 1;
  return end > 0 ? end : rows.length;
}

function composerIn(layout: Layout, title: string): Composer {
  const { above, box, footer, columns } = layout;
  const transcript = textOf(above);
  const labels = footer.at(-1)?.text.trimEnd() ?? "";
  const hasLabel = (label: string): boolean => new RegExp(` ${label}( \\(| ·|$)`).test(labels);
  const hasLabels = labels !== "" && !PASSING_HINT.test(labels);
  // A first prompt waits in the queue only while the session starts, with no turn ahead of it.
  const isStarting = transcript.includes(">_ OpenAI Codex") && !/^(›|>>) /m.test(transcript) && !TIMER.test(transcript);
  return {
    state: "composer",
    lines: linesIn(layout),
    // It tells that there are more, but not how many. Down on a draft's last row only goes to its end.
    rowsBelow: box.some(({ text, cells }) => cells[text.search(/↓\s*$/)]?.dim) ? box.length : undefined,
    width: columns && columns - MARGIN - 1,
    busy: /^[\u2800-\u28ff]/.test(title) || TIMER.test(textOf(above.slice(-3))) || INTERRUPT_HINT.test(textOf(footer)),
    popup: popupIn(above),
    insertKey: hasLabel("NORMAL") ? "shift+a" : undefined,
    mode: hasLabel("Plan mode") ? "plan" : hasLabels ? "default" : undefined,
    queued: isStarting ? undefined : transcript.match(QUEUE)?.join("\n"),
    refusals: Array.from(transcript.matchAll(REFUSAL), ([, text = ""]) => text.replace(/\s+/g, " ")),
  };
}

function linesIn({ box, footer }: Layout): string[] {
  const [first] = box;
  // Where there is styling, it tells the placeholder from the same words typed.
  if (!first?.cells[0]?.bold && PLACEHOLDER.test(first?.text ?? "")) return [];
  const lines = typedLines(box, MARGIN);
  // A draft of blank rows can fill the pane down to the bottom, where blank rows are left out.
  const isScrolled = /^. +↑\s*$/.test(first?.text ?? "") || (footer.length === 0 && first?.text.trim().length === 1);
  return isScrolled ? [...lines, ""] : lines;
}

/** A window may float over the transcript and leave the composer in sight. No message mixes bold and faint like it. */
function isInWindow({ text, cells }: Row): boolean {
  const isBold = (at: number): boolean => !!cells[at]?.bold && !cells[at].dim;
  const title = text.search(/─ \S.* ──/);
  const hint = INSERT_HINT.test(text) ? -1 : text.search(/\besc (back|close|cancel)/);
  return (!!cells[title]?.dim && isBold(title + 2)) || (isBold(hint) && !!cells[hint + 4]?.dim);
}

/** It lies right on top of the composer, where the transcript always leaves a blank row. */
function popupIn(above: Row[]): string | undefined {
  const rows = INSERT_HINT.test(above.at(-1)?.text ?? "") ? above.slice(0, -2) : above;
  const list = rows.slice(rows.findLastIndex(isBlank) + 1);
  const selected = list.findLast((row) => row.text.startsWith("› ") && (isBar(row) || POPUP_ITEM.test(row.text)));
  return selected && /^› \/?(\S+(?: \S+)*)/.exec(selected.text)?.[1];
}

function readDialog(rows: Row[], needsAnswer: boolean): Reading {
  const dialog = questionDialog(rows);
  if (dialog) return dialog;
  if (!needsAnswer && !KEY_HINT.test(textOf(rows.slice(-2)))) return { state: "unrecognized" };
  // A dialog has no edge. In the transcript above it, a timer runs and bullets blink.
  const still = rows.filter(({ text }) => !TIMER.test(text));
  return { state: "dialog", rows: still.map((row) => (/^[•◦]/.test(row.text) ? rowOf(row.cells.slice(1)) : row)) };
}
