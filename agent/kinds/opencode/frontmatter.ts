import { type Dialect, GRAY_MATTER, type Markdown, readMarkdown } from "../../files/frontmatter.ts";
import type { Scan } from "../../files/scan.ts";
import type { Item } from "../../files/walk.ts";
import { parseJson } from "../../system/parsers.ts";

/** With a `fault`, the file counts as having no frontmatter. Undefined if it is dropped, which is recorded. */
export type ReadFrontmatter = (file: Item) => Markdown | undefined;

/** Any white space may end the opening fence, such as the CR CR LF of a file that was converted twice. */
const DIALECT: Dialect = { ...GRAY_MATTER, open: /^---[^\S\n]*(?:ya?ml[^\S\n]*)?\n/i };

const JSON_DIALECT: Dialect = { ...GRAY_MATTER, open: /^---[^\S\n]*json[^\S\n]*\n/i, parse: parseJson };

/** The second try is stricter about the fences than the first. */
const REPAIRED: Dialect = {
  open: /^---\r?\n/,
  close: GRAY_MATTER.close,
  keepsBom: true,
  parse: (text) => GRAY_MATTER.parse(repair(text)),
};

/**
 * OpenCode parses faulty YAML a second time, repaired. Its parser remembers each text before parsing it, so one that
 * it has failed on before, because the repair changed nothing or another file is the same, comes back as empty.
 */
export function frontmatterReader(scan: Scan): ReadFrontmatter {
  const failedBefore = new Set<string>();
  return (file) => {
    const first = readMarkdown(scan, file, DIALECT);
    if (first && first.frontmatter === undefined && JSON_DIALECT.open.test(first.body))
      return readMarkdown(scan, file, JSON_DIALECT);
    if (!first?.fault) return first;
    const block = first.frontmatter?.replace(/\r$/, "") ?? "";
    if (repair(block) === block) return first;

    const second = readMarkdown(scan, file, REPAIRED);
    if (second?.frontmatter === undefined) return first;
    const text = `${second.frontmatter}\n---\n${second.body}`;
    if (failedBefore.has(text)) return first;
    failedBefore.add(text);
    if (!second.fault) return second;
    return scan.skip(file.path, "broken", second.fault.message, lineBeforeRepair(block, second.fault.line));
  };
}

/** Each line that is repaired becomes two. Both numbers count the opening fence. */
function lineBeforeRepair(block: string, line: number | undefined): number | undefined {
  const origins = block.split(/\r?\n/).flatMap((text, index) =>
    repair(text)
      .split("\n")
      .map(() => index + 2),
  );
  return line && (origins[line - 2] ?? origins.at(-1));
}

/** Turns each top-level, unquoted value that holds a colon into a literal block. CRLF becomes LF on the way. */
function repair(block: string): string {
  return block
    .split(/\r?\n/)
    .map((line) => {
      const [start, key] = /^([A-Za-z_]\w*)\s*:/.exec(line) ?? [];
      const value = start ? line.slice(start.length).trim() : "";
      return value.includes(":") && !/^["']/.test(value) ? `${key}: |-\n  ${value}` : line;
    })
    .join("\n");
}

export function lineOfKey({ frontmatter = "" }: Markdown, key: string): number | undefined {
  const index = frontmatter.split("\n").findIndex((line) => line.startsWith(key));
  return index === -1 ? undefined : index + 2;
}
