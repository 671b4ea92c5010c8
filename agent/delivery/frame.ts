// The shapes that several agents draw.
import { type Row, rowOf } from "./rows.ts";

/** A line across the pane, perhaps with a label. Transcripts are indented, so none can start in the first column. */
export const RULE = /^─.*─\s*$/;

export interface Frame {
  /** The rows before it, down to and including its top edge. */
  above: Row[];
  inside: Row[];
  below: Row[];
}

/** The lowest block of rows between two edges. */
export function lastFrame(rows: Row[], topEdge = RULE, bottomEdge = topEdge): Frame | undefined {
  const bottom = rows.findLastIndex(({ text }) => bottomEdge.test(text));
  const top = rows.findLastIndex(({ text }, index) => index < bottom && topEdge.test(text));
  if (top < 0) return undefined;
  return { above: rows.slice(0, top + 1), inside: rows.slice(top + 1, bottom), below: rows.slice(bottom + 1) };
}

export function textOf(rows: Row[]): string {
  return rows.map(({ text }) => text.trimEnd()).join("\n");
}

/** A composer's row without its margin and its faint placeholder, whose first letter may lie under the cursor. */
export function typedText({ cells }: Row, margin: number): string {
  const typed = cells.filter((cell, at) => at >= margin && !cell.dim && !(cell.inverse && cells[at + 1]?.dim));
  return rowOf(typed).text;
}
