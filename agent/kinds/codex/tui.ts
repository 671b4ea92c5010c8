import { RULE, textOf, typedText } from "../../delivery/frame.ts";
import { isBlank, type Row } from "../../delivery/rows.ts";
import type { Reading, Submission, Tui } from "../../delivery/tui.ts";
import type { Screen } from "../../panes/pane.ts";

const MARGIN = 2;
const KEY_HINT = /\b(enter|esc)\b/i;

export const tui: Tui = {
  read,
  mannerOf: ({ source }) => ({ confirmsName: source === "builtin" }),
  hazardIn,
  foldMarker: /\[PastedContent\d+chars\](#\d+)?/,
  foldLength: 1_001,
  queuesCommands: true,
  newConversation: ["new", "clear"],
};

function hazardIn(submission: Submission): string | undefined {
  if (submission.type === "prompt" && /^\$[a-z]/i.test(submission.text)) {
    return "A prompt that starts with $ and a name would run a skill. Put a word in front of it.";
  }
  return undefined;
}

function read(rows: Row[], { title, cursorVisible }: Screen): Reading {
  const start = rows.findLastIndex(startsComposer);
  const end = rows.findIndex((row, index) => index > start && endsComposer(row, rows[start]));
  const below = end < 0 ? [] : rows.slice(end);
  const needsAnswer = /^\[ . \] Action Required/.test(title) || below.some(offersChoice);
  if (start < 0 || needsAnswer || cursorVisible === false) return readDialog(rows, needsAnswer);
  if (rows[start]?.text.startsWith("!")) return { state: "shell" };

  const above = rows.slice(0, start - 1);
  const lines = rows.slice(start, end < 0 ? undefined : end).map((row) => typedText(row, MARGIN));
  const busy =
    /^[\u2800-\u28ff]/.test(title) || /^[•◦] .*\(\d[\dhms ]* • esc to interrupt\)/m.test(textOf(above.slice(-3)));
  return { state: "composer", lines, busy, popup: popupIn(above) };
}

/** The same mark is faint in the transcript, and part of a bold bar in a list. */
function startsComposer({ cells: [mark, gap] }: Row): boolean {
  return /[›!]/.test(mark?.char ?? "") && !!mark?.bold && !mark.dim && !mark.inverse && !gap?.bold;
}

/** It is a shaded band where the terminal tells its background colour, and has a rule under it elsewhere. */
function endsComposer(row: Row, first: Row | undefined): boolean {
  return RULE.test(row.text) || (!isBlank(row) && row.cells[0]?.background !== first?.cells[0]?.background);
}

/** A question's answer is written in a composer too, but one with its own keys under it. */
function offersChoice({ text, cells }: Row): boolean {
  return !!cells[text.search(/\benter (to )?(submit|select|confirm|accept)/i)]?.bold;
}

function popupIn(above: Row[]): string | undefined {
  const list = above.slice(above.findLastIndex(isBlank) + 1);
  const selected = list.findLast(({ text, cells }) => text.startsWith("› ") && cells[MARGIN]?.bold);
  return selected && /^› \/?(\S+)/.exec(selected.text)?.[1];
}

function readDialog(rows: Row[], needsAnswer: boolean): Reading {
  if (!needsAnswer && !KEY_HINT.test(textOf(rows.slice(-2)))) return { state: "unrecognized" };
  // A dialog has no edge, and all that moves in the transcript above it is the line with the timer.
  return { state: "dialog", rows: rows.filter(({ text }) => !/^[•◦] /.test(text)) };
}
