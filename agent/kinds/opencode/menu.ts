// OpenCode's menu of commands. It sits right on the composer, and leaves skills out.
import { lastRun, type Menu, menuIn } from "../../screen/menu.ts";
import { type Row, rowOf } from "../../screen/rows.ts";
import { isPopupRow, lowestBlock, withoutSidebar } from "./layout.ts";

/** `:mcp` is a label, and no part of the name. A name that reaches the edge may go on. */
const ITEM = /^┃ \/(?<name>\S+?)(?::mcp)?(?: {2,}(?<description>\S.*?) *| {2,})┃/;

export function readMenu(rows: Row[]): Menu | undefined {
  const block = lowestBlock(withoutSidebar(rows));
  if (!block) return undefined;
  const list = lastRun(block.above, (row) => isPopupRow(row, block.left));
  return menuIn(
    list.map(({ cells }) => rowOf(cells.slice(block.left))),
    ITEM,
  );
}
