// What OpenCode's screen is made of: columns, a sidebar, and blocks with a bar down their left side.
import { type Cell, type Row, rowOf } from "../../screen/rows.ts";

const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60\u{20000}-\u{3ffff}]/u;
const ZERO_WIDTH = /[\p{M}\p{Cf}]/u;
const HOME_FOOTER = /^ {2}[/~].* \d+\.\d+\.\d+\S* *$/;
/** No colour channel is left above this under a window's backdrop. */
const DIMMED = 110;
/** From the end of the page to the sidebar's text. */
const SIDEBAR_MARGIN = 4;

export interface Block {
  /** The bar's column, and its colour. */
  left: number;
  color?: string;
  above: Row[];
  /** What stands to the right of the bar. */
  inside: Row[];
  below: Row[];
}

/** The composer, or whatever has its place. The transcript has bars too, but always lies above it. */
export function lowestBlock(page: Row[]): Block | undefined {
  // In a short pane, the home page draws its folder and version across the composer.
  const rows = page.filter(({ text }, at) => at !== page.length - 2 || !HOME_FOOTER.test(text));
  const bottom = rows.findLastIndex(({ text }) => /^ *┃/.test(text));
  const left = rows[bottom]?.text.indexOf("┃") ?? -1;
  const bar = rows[bottom]?.cells[left];
  if (!bar) return undefined;
  const isInside = (row: Row): boolean =>
    row.cells[left]?.char === "┃" && row.cells[left].color === bar.color && !isPopupRow(row, left);
  const top = rows.findLastIndex((row, index) => index < bottom && !isInside(row)) + 1;
  const inside = rows.slice(top, bottom + 1).map(({ cells }) => rowOf(cells.slice(left + 1)));
  return { left, color: bar.color, above: rows.slice(0, top), inside, below: rows.slice(bottom + 1) };
}

/** It has a bar on either side, and a narrower margin than any other text. */
export function isPopupRow({ text }: Row, left: number): boolean {
  return /^┃ \S.*┃/.test(text.slice(left));
}

/** The sidebar ends in the version, at the very bottom, where no transcript reaches. */
export function withoutSidebar(rows: Row[]): Row[] {
  const last = rows.at(-1);
  const at = last?.text.search(/(?<=.{24} {2})• OpenCode.\S+ *$/) ?? -1;
  return last && at >= 0 ? rows.map((row) => between(row, 0, widthOf(last.text.slice(0, at)) - SIDEBAR_MARGIN)) : rows;
}

/** In columns, of which a wide character fills two. */
export function widthOf(text: string): number {
  return [...text].reduce((sum, char) => sum + (ZERO_WIDTH.test(char) ? 0 : WIDE.test(char) ? 2 : 1), 0);
}

export function between({ text, cells }: Row, from: number, to: number): Row {
  let column = 0;
  const columns = [...text].flatMap((char) => {
    const start = column;
    column += widthOf(char);
    return char.split("").map(() => start);
  });
  return rowOf(cells.filter((_, at) => (columns[at] ?? to) >= from && (columns[at] ?? to) < to));
}

/** Blank cells are no guide to style: Herdr gives them that of the cell before. */
export function firstLetter(row: Row | undefined): Cell | undefined {
  return row?.cells.find(({ char }) => char.trim());
}

/** Whether it is known to lie under no backdrop. */
export function isBright(color = ""): boolean {
  const [, depth, ...values] = color.split(";").map(Number);
  return (depth === 5 ? brightestChannelOf(values[0] ?? 0) : Math.max(...values)) > DIMMED;
}

/** In the palette of 256: 16 colours of the terminal's own, of which two are dark, then a cube, then greys. */
function brightestChannelOf(index: number): number {
  if (index < 16) return index % 8 === 0 ? 0 : 255;
  if (index >= 232) return 8 + 10 * (index - 232);
  return 55 + 40 * Math.max(...[36, 6, 1].map((step) => Math.floor((index - 16) / step) % 6));
}
