// A screen's styling, in a form that a page can draw.
import type { TextRun } from "../../shared/screen.ts";
import type { Cell, Row } from "./rows.ts";

const STYLE = ["color", "background", "bold", "dim", "inverse"] as const;

export function textRuns({ cells }: Row): TextRun[] {
  const runs: TextRun[] = [];
  for (const [index, cell] of cells.entries()) {
    const [before, run] = [cells[index - 1], runs.at(-1)];
    if (before && run && STYLE.every((key) => (before[key] || false) === (cell[key] || false))) run.text += cell.char;
    else runs.push(toRun(cell));
  }
  return runs;
}

function toRun({ char, color, background, bold, dim, inverse }: Cell): TextRun {
  return {
    text: char,
    color: colorOf(color),
    background: colorOf(background),
    bold: bold || undefined,
    dim: dim || undefined,
    inverse: inverse || undefined,
  };
}

/** From the parameters of a styling sequence, such as `31`, `38;5;208` or `48:2::255:0:0`. */
function colorOf(parameters: string | undefined): TextRun["color"] {
  if (!parameters) return undefined;
  const [code = 0, form, ...rest] = parameters.split(/[;:]/).map(Number);
  if (form === undefined) return (code % 10) + (code >= 90 ? 8 : 0);
  if (form === 5) return rest[0];
  return `#${Buffer.from(rest.slice(-3)).toString("hex")}`;
}
