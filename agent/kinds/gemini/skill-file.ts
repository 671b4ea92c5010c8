import { type Dialect, type Markdown, parseMarkdown, readMarkdown } from "../../files/frontmatter.ts";
import { readBytes } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import type { Item } from "../../files/walk.ts";
import { parseGrayMatter } from "../../files/yaml.ts";

interface Skill {
  name: string;
  description: string;
}

const DIALECT: Dialect = {
  open: /^\uFEFF?---[ \t]*\r?\n/,
  close: /(?!^)\n---[ \t]*(?:\r?\n|$)/,
  parse: parseGrayMatter,
};

const UTF16_BOM_AS_UTF8 = "\uFFFD\uFFFD";
const OWN_KEY = /^([ \t]*)(name|description)[ \t]*:/i;

/** If YAML does not give both strings, Gemini reads the frontmatter line by line. */
export function readSkillFile(scan: Scan, file: Item): Skill | undefined {
  const asUtf8 = readMarkdown(scan, file, DIALECT);
  const markdown = asUtf8?.body.startsWith(UTF16_BOM_AS_UTF8) ? (readUtf16(scan, file) ?? asUtf8) : asUtf8;
  if (!markdown) return undefined;
  const { fields, frontmatter } = markdown;
  if (frontmatter === undefined)
    return scan.skip(file.path, "broken", "it must start with frontmatter between two --- lines", 1);
  const { name, description } = fields;
  if (typeof name === "string" && typeof description === "string") return { name, description };
  return byLines(frontmatter) ?? scan.skip(file.path, "broken", "its frontmatter needs a name and a description");
}

/** As Windows PowerShell saves a file. Gemini reads skills in this encoding, though not commands. */
function readUtf16(scan: Scan, file: Item): Markdown | undefined {
  const bytes = readBytes(scan, file);
  if (!bytes) return undefined;
  const text = new TextDecoder(bytes[0] === 0xfe ? "utf-16be" : "utf-16le", { ignoreBOM: true }).decode(bytes);
  return text.startsWith("\uFEFF") ? parseMarkdown(text, DIALECT) : undefined;
}

/** The last of each key counts, however far it is indented. */
function byLines(frontmatter: string): Skill | undefined {
  let name: string | undefined;
  let description: string[] | undefined;
  /** The indent of the description's key, while the description may still go on. */
  let openAt: number | undefined;
  for (const line of frontmatter.split(/\r?\n|\r$/)) {
    const [start, indent = "", key] = OWN_KEY.exec(line) ?? [];
    const value = line.slice(start?.length).trim();
    if (key?.toLowerCase() === "description") {
      description = /^[>|][-+]?$/.test(value) ? [] : [value];
      openAt = indent.length;
    } else if (!key && openAt !== undefined && continues(line, openAt)) {
      description?.push(value);
    } else {
      if (key) name = value;
      openAt = undefined;
    }
  }
  if (name === undefined || description === undefined) return undefined;
  return { name: unquoted(name), description: unquoted(description.filter(Boolean).join(" ")) };
}

/** A blank line, a comment or a key that is no further in ends a description. */
function continues(line: string, indent: number): boolean {
  const keyIndent = /^([ \t]*)[\w-]+[ \t]*:/.exec(line)?.[1];
  return !/^[ \t]*(?:#|$)/.test(line) && (keyIndent === undefined || keyIndent.length > indent);
}

function unquoted(text: string): string {
  return /^(["']).*\1$/s.test(text) ? text.slice(1, -1) : text;
}
