// pi's menu of commands, whose names have no slash. It lies under the composer.
import { firstRun, type Menu, menuIn } from "../../screen/menu.ts";
import type { Row } from "../../screen/rows.ts";
import { EDGE } from "./view.ts";

/** A description starts with a tag for where the command comes from. */
const ITEM = /^ {0,3}[→ ] (?<name>[^\s(]\S*)(?: {2,}(?:\[[upt](?::\S+)?\] ?)?(?<description>\S.*)?)?$/;
const COUNTER = /^ +\(\d+\/\d+\)/;
/** It cuts a name at this length, or this far from the pane's edge, and leaves no mark. */
const NAME_COLUMNS = 30;
const MARGINS = 4;

export function readMenu(rows: Row[]): Menu | undefined {
  const edge = rows.findLastIndex(({ text }) => EDGE.test(text));
  const list = firstRun(rows.slice(edge + 1), ({ text }) => ITEM.test(text.trimEnd()) || COUNTER.test(text));
  if (!list.some(({ text }) => /^ *→/.test(text))) return undefined;
  const room = Math.min(NAME_COLUMNS, (rows[edge]?.text.trimEnd().length ?? 0) - MARGINS);
  return { rows: list, items: menuIn(list, ITEM).items.map((item) => ({ ...item, isCut: item.name.length >= room })) };
}
