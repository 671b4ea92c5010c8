// A window over the page, such as the list of models. Under a transparent theme the page shows between its words.
import { createHash } from "node:crypto";
import type { Dialog, ShownOption, ShownQuestion } from "../../screen/reading.ts";
import { type Cell, isBlank, type Row, rowOf } from "../../screen/rows.ts";
import { between, firstLetter, isBright, widthOf } from "./layout.ts";

/** The title, the search field and a blank row after each. */
const LIST_START = 4;

interface Heading {
  at: number;
  from: number;
  to: number;
  title: Cell;
  hint: Cell;
}

export function readWindow(rows: Row[]): Dialog | undefined {
  const isStyled = rows.some(({ cells }) => cells.some(({ color }) => color));
  const [heading] = rows.flatMap((row, at) => headingIn(row, at, isStyled) ?? []);
  if (!heading) return undefined;
  const { at, from, to, title, hint } = heading;

  const under = rows.slice(at).map((row) => between(row, from, to));
  const isOnWindow = ({ background }: Cell): boolean => background === title.background;
  const isSelected = ({ text, cells }: Row): boolean =>
    widthOf(text) >= to - from &&
    cells.some(({ bold }) => bold) &&
    cells.every((cell) => !isOnWindow(cell) && cell.background === cells[0]?.background);
  const isOwn = (cell: Cell): boolean =>
    isOnWindow(cell) && (cell.color === title.color || cell.color === hint.color || isBright(cell.color));
  const own = under
    .slice(0, under.findLastIndex(({ cells }) => cells.some(isOnWindow)) + 1)
    .map((row) => (isSelected(row) ? row : rowOf(row.cells.map((cell) => (isOwn(cell) ? cell : { char: " " })))));
  // A transparent one counts by its words alone, since the page between them goes on moving.
  const isOpaque = title.background !== rows[at]?.cells[0]?.background;
  const shown = isOpaque ? under.slice(0, own.length) : own.map((row) => (isSelected(row) ? row : unstyled(row)));
  return { state: "dialog", rows: shown.filter((row) => !isBlank(row)), question: picker(own, hint, isSelected) };
}

const unstyled = ({ cells }: Row): Row => rowOf(cells.map(({ char }) => ({ char })));

/** A bold title and, at the far end of that row, a muted "esc". */
function headingIn({ text, cells }: Row, at: number, isStyled: boolean): Heading | undefined {
  for (const { index, 0: word } of text.matchAll(
    isStyled ? /esc(\/enter)?/g : /(?<=\S {3,})esc(\/enter)?(?= {2}|$)/g,
  )) {
    const hint = cells[index];
    const isApart = [cells[index - 1], cells[index + word.length]].every(
      (cell) => !cell?.char.trim() || cell.color !== hint?.color,
    );
    const isTitle = ({ char, bold, background }: Cell): boolean =>
      char.trim() !== "" && (!isStyled || (!!bold && background === hint?.background));
    const titles = cells.slice(0, index).filter(isTitle);
    // The page may have bold words too, which are dimmed.
    const color = (titles.find((cell) => isBright(cell.color)) ?? titles.at(-1))?.color;
    const title = titles.find((cell) => cell.color === color);
    if (!hint || !title || hint.bold || !isApart || (isStyled && title.color === hint.color)) continue;
    const [from = 0, to = 0] = [cells.indexOf(title), index + word.length].map((end) => widthOf(text.slice(0, end)));
    return { at, from, to, title, hint };
  }
  return undefined;
}

/** The list has bold headings, each after a blank row. What follows a blank row without one is the window's foot. */
function picker(rows: Row[], hint: Cell, isSelected: (row: Row) => boolean): ShownQuestion | undefined {
  const list = rows.slice(LIST_START);
  const isHeading = (row: Row): boolean => !!firstLetter(row)?.bold && !isSelected(row);
  const end = list.findIndex((row, index) => {
    const before = list[index - 1];
    return before && isBlank(before) && !isBlank(row) && !isHeading(row);
  });
  const options = list
    .slice(0, end < 0 ? undefined : end)
    .filter((row) => !isBlank(row) && !isHeading(row))
    .map((row): ShownOption => {
      const hasCursor = isSelected(row);
      const aside = row.cells.findIndex(
        ({ char, bold, color }) => char.trim() && (hasCursor ? !bold : color === hint.color),
      );
      const cut = aside > 0 ? aside : row.text.length;
      // Its place in the list is not shown, and changes as the list scrolls.
      const id = createHash("sha256").update(words(row.text)).digest("hex").slice(0, 8);
      return {
        id,
        label: words(row.text.slice(0, cut)),
        description: words(row.text.slice(cut)) || undefined,
        hasCursor,
      };
    });
  const areDistinct = new Set(options.map(({ id }) => id)).size === options.length;
  if (!areDistinct || options.filter(({ hasCursor }) => hasCursor).length !== 1) return undefined;
  return { title: words(rows[0]?.text ?? "").replace(/ ?esc$/, ""), text: "", options };
}

const words = (text: string): string => text.trim().replace(/\s+/g, " ");
