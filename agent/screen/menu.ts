// The list of commands that an agent shows while a slash and a name are in its composer.
import type { Row } from "./rows.ts";

export interface Menu {
  /** Those in sight, in order. */
  items: MenuItem[];
  /** All that it is drawn with, including any counter. Their styles or text must change when Down moves the selection. */
  rows: Row[];
}

export interface MenuItem {
  /** Without the slash, or any label after it. */
  name: string;
  description?: string;
  /** The menu may be showing only a part of the name. */
  isCut?: boolean;
  /** What must be typed between the name and the arguments, for the agent to know the command. */
  suffix?: string;
}

/** `pattern` matches an item's row, with the groups `name` and `description`. */
export function menuIn(rows: Row[], pattern: RegExp): Menu {
  const items = rows.flatMap(({ text }): MenuItem[] => {
    const { name, description, suffix } = pattern.exec(text.trimEnd())?.groups ?? {};
    return name ? [{ name, description, suffix, isCut: /…|\.{3}/.test(name) }] : [];
  });
  return { items, rows };
}

/** The rows at the end that belong together, up to the first that does not. */
export function lastRun(rows: Row[], belongs: (row: Row) => boolean): Row[] {
  return rows.slice(rows.findLastIndex((row) => !belongs(row)) + 1);
}

export function firstRun(rows: Row[], belongs: (row: Row) => boolean): Row[] {
  const end = rows.findIndex((row) => !belongs(row));
  return end < 0 ? rows : rows.slice(0, end);
}
