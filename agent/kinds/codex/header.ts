// The name and description at the top of a SKILL.md.
import { isUtf8 } from "node:buffer";
import { type Dialect, parseMarkdown } from "../../files/frontmatter.ts";
import { readBytes } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asString } from "../../files/values.ts";
import type { Item } from "../../files/walk.ts";
import { MAX_YAML_LENGTH } from "../../files/yaml.ts";
import { lineAt } from "../../system/parsers.ts";
import { quoteProse } from "./repair.ts";
import { parseSkillYaml, withSecondTry } from "./yaml.ts";

const parseLoosely = withSecondTry(parseSkillYaml, quoteProse);

/** Nothing after this can be frontmatter, so the rest is not decoded. */
const USUAL_FENCE = Buffer.from("\n---\n");

const DIALECT: Dialect = {
  open: /^[^\S\n\uFEFF]*---[^\S\n]*\n/,
  close: /\n[^\S\n]*---[^\S\n]*(?:\n|$)/,
  // The limit comes first, since the repair may run the full parser on every line.
  parse: (text) =>
    text.length > MAX_YAML_LENGTH
      ? { fault: { message: `it is over ${MAX_YAML_LENGTH} characters long` } }
      : parseLoosely(text),
  keepsBom: true,
};

export interface Header {
  /** Empty if the file gives none. */
  name: string;
  description: string;
}

export function readHeader(scan: Scan, file: Item): Header | undefined {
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
  const description = folded(fields.description);
  return description ? { name: folded(fields.name), description } : broken("its frontmatter has no description");
}

/** The copy lets go of the file's whole text, which a slice would keep in memory. */
function folded(value: unknown): string {
  return Buffer.from((asString(value) ?? "").replace(/\s{2,}|[^\S ]/g, " ").trim()).toString();
}
