// A screen as rows of styled characters.

export interface Style {
  /** Colours are only ever compared, so they stay as they were written. Undefined is the terminal's own. */
  color?: string;
  background?: string;
  bold?: boolean;
  dim?: boolean;
  inverse?: boolean;
}

/** One UTF-16 unit, so that an index into a row's text is also an index into its cells. */
export interface Cell extends Style {
  char: string;
}

export interface Row {
  text: string;
  cells: Cell[];
}

/** A styling sequence with its parameters, any other escape sequence, or one character. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences are what it parses
const TOKEN = /\x1b\[([\d;:]*)m|\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|([^\x00-\x09\x0b-\x1f])/g;

const ATTRIBUTES: Record<number, Style> = {
  1: { bold: true },
  2: { dim: true },
  7: { inverse: true },
  22: { bold: false, dim: false },
  27: { inverse: false },
  39: { color: undefined },
  49: { background: undefined },
};

/** Leaves out the blank rows at the bottom. A style carries over from one row to the next, as tmux expects. */
export function parseRows(ansi: string): Row[] {
  const lines: Cell[][] = [[]];
  let style: Style = {};
  for (const [, parameters, char] of ansi.matchAll(TOKEN)) {
    if (parameters !== undefined) style = restyled(style, parameters.split(";"));
    else if (char === "\n") lines.push([]);
    else if (char) lines.at(-1)?.push({ ...style, char });
  }
  const rows = lines.map(rowOf);
  return rows.slice(0, rows.findLastIndex((row) => !isBlank(row)) + 1);
}

export function rowOf(cells: Cell[]): Row {
  return { text: cells.map(({ char }) => char).join(""), cells };
}

export function isBlank({ text }: Row): boolean {
  return text.trim() === "";
}

function restyled(before: Style, parameters: string[]): Style {
  let style = before;
  while (parameters.length > 0) {
    const code = Number.parseInt(parameters[0] || "0", 10);
    const takesColor = ["38", "48", "58"].includes(parameters[0] ?? "");
    const value = parameters.splice(0, takesColor ? (parameters[1] === "5" ? 3 : 5) : 1).join(";");
    if (code === 0) style = {};
    else if (ATTRIBUTES[code]) style = { ...style, ...ATTRIBUTES[code] };
    else if (/^(3|9)\d$/.test(`${code}`)) style = { ...style, color: value };
    else if (/^(4|10)\d$/.test(`${code}`)) style = { ...style, background: value };
  }
  return style;
}
