import { type Fault, lineAt, type Parser, withoutBom } from "../system/parsers.ts";
import { readUntil } from "./read.ts";
import type { Scan } from "./scan.ts";
import { asFields, type Fields } from "./values.ts";
import type { Item } from "./walk.ts";
import { parseGrayMatter } from "./yaml.ts";

/** How one agent finds and parses frontmatter. */
export interface Dialect {
  /** The opening fence with its line break, anchored by `^`. */
  open: RegExp;
  /** The closing fence. It is looked for from the opening fence's line break on, so `\n---` closes an empty block. */
  close: RegExp;
  parse: Parser;
  /** A BOM is not dropped, and so hides the opening fence. */
  keepsBom?: boolean;
  /** With no closing fence the rest of the file is frontmatter, where otherwise all of it is body. */
  closesAtEnd?: boolean;
  /** The agent skips larger files. */
  maxBytes?: number;
}

export interface Markdown {
  /** Empty if the frontmatter is absent, faulty or no map. */
  fields: Fields;
  /** The text between the fences; undefined if there is no frontmatter. */
  frontmatter?: string;
  /** Its `line` counts from the top of the file. */
  fault?: Fault;
  /** What follows the closing fence. From `readMarkdown`, it may stop after the first line that is not blank. */
  body: string;
}

/** gray-matter's fences, less `---js`: such a file has no frontmatter, and is never evaluated. */
export const GRAY_MATTER: Dialect = {
  open: /^---[ \t]*(?:(?:ya?ml|json)[ \t]*)?\r?\n/i,
  close: /\n---\r?\n?/,
  parse: parseGrayMatter,
  closesAtEnd: true,
};

/** Reads no further than the frontmatter and the body's first line. Undefined if the file is missing or skipped. */
export function readMarkdown(scan: Scan, file: Item | string, dialect: Dialect): Markdown | undefined {
  const take = (text: string, isWhole: boolean): Parts | undefined => {
    const parts = split(text, dialect);
    return isWhole || (!parts.isUnclosed && parts.body.trimStart().includes("\n")) ? parts : undefined;
  };
  const parts = readUntil(scan, file, take, dialect.maxBytes);
  return parts && parse(parts, dialect);
}

/** For a text that is already in hand, such as a template whose whole body is needed. */
export function parseMarkdown(text: string, dialect: Dialect): Markdown {
  return parse(split(text, dialect), dialect);
}

interface Parts {
  opening?: string;
  frontmatter?: string;
  body: string;
  isUnclosed?: boolean;
}

function split(source: string, dialect: Dialect): Parts {
  const text = dialect.keepsBom ? source : withoutBom(source);
  const opening = dialect.open.exec(text)?.[0];
  if (opening === undefined) return { body: text };
  const rest = text.slice(opening.length - 1);
  const close = dialect.close.exec(rest);
  if (close)
    return { opening, frontmatter: rest.slice(1, close.index), body: rest.slice(close.index + close[0].length) };
  if (dialect.closesAtEnd) return { opening, frontmatter: rest.slice(1), body: "", isUnclosed: true };
  return { body: text, isUnclosed: true };
}

function parse({ opening = "", frontmatter, body }: Parts, dialect: Dialect): Markdown {
  if (frontmatter === undefined) return { fields: {}, body };
  // A fence that starts at the line feed leaves half of a CRLF behind.
  const { value, fault } = dialect.parse(frontmatter.endsWith("\r") ? frontmatter.slice(0, -1) : frontmatter);
  if (!fault) return { fields: asFields(value), frontmatter, body };
  const line = lineAt(opening, opening.length) + (fault.line ?? 1) - 1;
  return { fields: {}, frontmatter, body, fault: { message: `bad frontmatter: ${fault.message}`, line } };
}
