// Claude Code's menu of commands. It lies on top of the composer, or under it if the view is not full-screen.
import { lastFrame, RULE } from "../../screen/frame.ts";
import { firstRun, lastRun, type Menu, menuIn } from "../../screen/menu.ts";
import { type Row, rowOf } from "../../screen/rows.ts";
import { TOP_EDGE } from "./questions.ts";

/** After the name may come `(MCP)`, or the alias that matched. A long name loses its start, with the slash. */
const ITEM =
  /^(?: {2}[❯ ] | {2}|❯ )?(?:\/|(?=…))(?<name>\S+)(?: (?<suffix>\(MCP\))| \(\S+)?(?: {2,}(?<description>\S.*))?$/;
const CONTINUED = /^ {8,}\S/;

export function readMenu(rows: Row[]): Menu | undefined {
  const frame = lastFrame(rows, TOP_EDGE, RULE);
  if (!frame) return undefined;
  const belongs = ({ text }: Row): boolean => ITEM.test(text.trimEnd()) || CONTINUED.test(text);
  const above = lastRun(frame.above.slice(0, -1), belongs);
  // Only the cursor tells it from the end of the transcript.
  const list = above.some(({ text }) => text.startsWith("  ❯ ")) ? above : firstRun(frame.below, belongs);
  return { ...menuIn(unwrapped(list), ITEM), rows: list };
}

/** A description goes on in a second row, at its own column. */
function unwrapped(rows: Row[]): Row[] {
  return rows.map((row, index) => {
    const next = rows[index + 1];
    const column = next?.text.search(/\S/) ?? 0;
    if (!next || !CONTINUED.test(next.text) || row.text.slice(column - 2, column + 1).search(/\S/) !== 2) return row;
    return rowOf([...row.cells.slice(0, row.text.trimEnd().length), ...next.cells.slice(column - 1)]);
  });
}
