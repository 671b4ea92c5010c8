// Gemini's menu of commands, whose names have no slash. It opens under the composer, or upwards in the alternate buffer.
import { firstRun, lastRun, type Menu, menuIn } from "../../screen/menu.ts";
import type { Row } from "../../screen/rows.ts";

const ITEM = /^ (?<name>[^\s▲▼(~/[]\S*)(?: \[\w+\])?(?: {2,}(?<description>\S.*))?$/;
const SCROLLING = /^ ([▲▼]|\(\d+\/\d+\))$/;
const EDGE = /^(▄▄|▀▀|──|\s*$)/;

export function readMenu(rows: Row[]): Menu | undefined {
  const composer = rows.findLastIndex(({ text }) => /^ [>*] \//.test(text));
  const bottom = rows.findIndex(({ text }, at) => at > composer && EDGE.test(text));
  if (composer < 1) return undefined;
  const belongs = ({ text }: Row): boolean => ITEM.test(text.trimEnd()) || SCROLLING.test(text.trimEnd());
  const below = bottom < 0 ? [] : firstRun(rows.slice(bottom + 1), belongs);
  // Upwards, only its highlight tells it from the line of the mode.
  const above = lastRun(rows.slice(0, composer - 1), belongs);
  const list = above.some(({ cells }) => cells[1]?.background) ? above : below;
  const { items } = menuIn(list, ITEM);
  // The rest of a long name is wrapped onto a row that has no description.
  const isWrapped = (index: number): boolean => !!items[index] && !items[index].description;
  return { rows: list, items: items.map((item, at) => ({ ...item, isCut: isWrapped(at) || isWrapped(at + 1) })) };
}
