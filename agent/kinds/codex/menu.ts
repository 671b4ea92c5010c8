// Codex's menu of commands. It lies right on top of the composer, where the transcript always leaves a blank row.
import { lastRun, type Menu, menuIn } from "../../screen/menu.ts";
import type { Row } from "../../screen/rows.ts";

const ITEM = /^[› ] \/(?<name>\S+)(?: {2,}(?<description>\S.*))?$/;
const CONTINUED = /^ {6,}\S/;

export function readMenu(rows: Row[]): Menu | undefined {
  const composer = rows.findLastIndex(({ text }) => /^[›»] \//.test(text));
  const above = rows.slice(0, Math.max(composer - 1, 0));
  const list = lastRun(above, ({ text }) => ITEM.test(text.trimEnd()) || CONTINUED.test(text));
  return list.some(({ text }) => text.startsWith("› ")) ? menuIn(list, ITEM) : undefined;
}
