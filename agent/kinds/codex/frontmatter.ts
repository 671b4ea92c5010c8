// The name and description at the top of a SKILL.md.
import { isUtf8 } from "node:buffer";
import { type Dialect, parseMarkdown } from "../../files/frontmatter.ts";
import { readBytes } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asString } from "../../files/values.ts";
import type { Item } from "../../files/walk.ts";
import { withLengthLimit, withRepair } from "../../files/yaml.ts";
import { lineAt } from "../../system/parsers.ts";
import { isYaml, parseSkillYaml } from "./yaml.ts";

/** Nothing after this can be frontmatter, so the rest is not decoded. */
const USUAL_FENCE = Buffer.from("\n---\n");

const DIALECT: Dialect = {
  open: /^[^\S\n\uFEFF]*---[^\S\n]*\n/,
  close: /\n[^\S\n]*---[^\S\n]*(?:\n|$)/,
  parse: withLengthLimit(withRepair(parseSkillYaml, quoteProse, "second")),
  keepsBom: true,
};

export interface Frontmatter {
  /** Empty if the file gives none. */
  name: string;
  description: string;
}

export function readFrontmatter(scan: Scan, file: Item): Frontmatter | undefined {
  const broken = (detail: string, line?: number): undefined => scan.skip(file.path, "broken", detail, line);
  // All of it is read, because one stray byte anywhere makes Codex drop it.
  const bytes = readBytes(scan, file);
  if (!bytes) return undefined;
  if (!isUtf8(bytes)) return broken("it is not UTF-8", lineAt(`${bytes}`, `${bytes}`.indexOf("\uFFFD")));
  const fence = bytes.indexOf(USUAL_FENCE);
  const text = bytes.toString("utf8", 0, fence === -1 ? bytes.length : fence + USUAL_FENCE.length);
  if (text.startsWith("\uFEFF")) return broken("Codex rejects a byte-order mark", 1);

  const { fields, frontmatter, fault } = parseMarkdown(text, DIALECT);
  if (fault) return broken(fault.message, fault.line);
  if (frontmatter === undefined) return broken("it must start with frontmatter between two --- lines", 1);
  const description = onOneLine(fields.description);
  return description ? { name: onOneLine(fields.name), description } : broken("its frontmatter has no description");
}

/** The copy lets go of the file's whole text, which a slice would keep in memory. */
function onOneLine(value: unknown): string {
  return Buffer.from((asString(value) ?? "").replace(/\s{2,}|[^\S ]/g, " ").trim()).toString();
}

/** A key up to the line's first colon, a value, and perhaps a comment. */
const PAIR = /^([^:]*:\s+)([^\s#].*?)((?<!\s)\s+#.*|(?<!\s)\s*)$/s;

/** Codex's second try at frontmatter that failed: line by line, it quotes the values that look like prose. */
function quoteProse(text: string): string {
  let blockIndent = Number.POSITIVE_INFINITY;
  const repair = (line: string): string => {
    const indent = line.search(/[^ ]|$/);
    if (indent > blockIndent || line.trim() === "") return line;
    const [, key = "", value = "", comment = ""] = PAIR.exec(line) ?? [];
    blockIndent = /^[|>]/.test(value) ? indent : Number.POSITIVE_INFINITY;
    return isProse(value) ? `${key}'${value.replaceAll("'", "''")}'${comment}` : line;
  };
  return text.split(/\r?\n/).map(repair).join("\n");
}

function isProse(value: string): boolean {
  if (/^[|>'"]/.test(value)) return false;
  return /:\s|^[@`]/.test(value) || (/^[[{]/.test(value) && !isYaml(`value: ${value}`));
}
