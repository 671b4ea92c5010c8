// The shapes that several agents draw.
import { type Cell, type Row, rowOf } from "./rows.ts";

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

/** A composer's rows without their margin and faint hints. None at all if it shows only its placeholder. */
export function typedLines(rows: Row[], margin: number): string[] {
  const lines = rows.map(({ cells }) => rowOf(cells.filter((_, at) => at >= margin && !isHint(cells, at))).text);
  const first = rows[0]?.cells ?? [];
  const startsWithHint = isHint(first, margin) && first[margin]?.char.trim();
  return startsWithHint && lines.join("").trim() === "" ? [] : lines;
}

/** A hint's first letter may lie under the cursor. */
function isHint(cells: Cell[], at: number): boolean {
  return !!(cells[at]?.dim || (cells[at]?.inverse && cells[at + 1]?.dim));
}
