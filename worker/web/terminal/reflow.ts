// Fits a terminal's screen to a phone's width. It drops only borders and padding, never a word.
import type { TextRun } from "../../../shared/screen.ts";

export interface Line {
  runs: TextRun[];
  /** In columns. Wrapped parts of the line hang a little further in. */
  indent: number;
  /** Only box-drawing characters, so it can be cut off instead of wrapped. */
  isRule: boolean;
}

const MAX_INDENT = 8;
/** What is left of a long stretch of spaces or of a rule. */
const SHORTENED = 3;
/** Unicode's Box Drawing and Block Elements. */
const RULE = /^[\u2500-\u259f]{8,}$/;

export function reflow(rows: TextRun[][]): Line[] {
  const lines = rows.map(tidy);
  return lines
    .slice(0, lines.findLastIndex(({ runs }) => runs.length > 0) + 1)
    .filter(({ runs }, index) => runs.length > 0 || lines[index - 1]?.runs.length);
}

function textOf(runs: TextRun[]): string {
  return runs.map(({ text }) => text).join("");
}

function tidy(row: TextRun[]): Line {
  const inside = without(row, /^ {0,2}[│┃]|│?\s*$/g);
  const indent = Math.min(Math.max(textOf(inside).search(/\S/), 0), MAX_INDENT);
  const runs = without(inside, /^\s+|\s+$/g);
  if (RULE.test(textOf(runs))) return { runs, indent, isRule: true };
  return { runs: without(runs, /([ \u2500-\u259f])\1{8,}/g, SHORTENED), indent, isRule: false };
}

/** Takes each match out of the row's text, but for its first `keep` characters. */
function without(runs: TextRun[], pattern: RegExp, keep = 0): TextRun[] {
  const characters = textOf(runs).split("");
  for (const match of textOf(runs).matchAll(pattern))
    characters.fill("", match.index + keep, match.index + match[0].length);
  return runs
    .map((run) => ({ ...run, text: characters.splice(0, run.text.length).join("") }))
    .filter(({ text }) => text);
}
