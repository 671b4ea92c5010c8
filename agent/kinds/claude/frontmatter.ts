import type { Dialect, Markdown } from "../../files/frontmatter.ts";
import { type Fields, isFields, scalarText } from "../../files/values.ts";
import { parseYamlLastKeyWins, withRepair } from "../../files/yaml.ts";
import { yaml } from "../../system/libraries.ts";
import { faultFrom, type Parsed } from "../../system/parsers.ts";

export const COMMAND_FILE: Dialect = {
  open: /^---\s*\n/,
  close: /---/,
  parse: withRepair(parseAsClaude, repair, "first"),
  maxBytes: 1024 * 1024,
};
export const SKILL_FILE: Dialect = { ...COMMAND_FILE, maxBytes: 1_000_000 };

const SIMPLE_LINE = /^([A-Za-z_-]+):[ \t]+(\S.*)$/gm;
const NEEDS_QUOTES = /[{}[\]*&#!|>%@`]|: /;
/** A value that may be meant as YAML: a quote, anchor, tag, block, alias, comment or open collection. */
const MAY_BE_SYNTAX = /^["'&!>|#]|^\*[\w-]+$|^\[(?!.*\] *$)|^\{(?!.*\}[^}])| #/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;
const NEEDLESS_SELECTOR = /(?<=\p{Emoji_Presentation})\uFE0F/gu;
const INVISIBLE = /(?!\u200d\p{Extended_Pictographic})[\p{Cc}\p{Cf}]/gu;

/** Unlike YAML 1.2, its parser stops at a NUL, and lets an unquoted value start with a comma. */
function parseAsClaude(text: string): Parsed {
  if (text.includes("\0")) return { fault: { message: "it holds a NUL character" } };
  const parsed = parseYamlLastKeyWins(text);
  if (!parsed.fault || !isLeadingComma(parsed.fault)) return parsed;
  try {
    const document = yaml().parseDocument(text, { uniqueKeys: false, logLevel: "error", prettyErrors: false });
    return document.errors.every(isLeadingComma) ? { value: document.toJS() } : parsed;
  } catch (error) {
    return faultFrom(error);
  }
}

function isLeadingComma({ message }: { message: string }): boolean {
  return message.endsWith("cannot start with flow indicator character ,");
}

/** Quotes top-level values that look like syntax. It quotes a block's `>` too, so such a file fails again. */
function repair(text: string): string {
  const spaced = text.includes("\t") ? text.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length)) : text;
  // With CRLF it is more careful, and quotes nothing if one of the values leaves room for doubt.
  const isCareful = text.includes("\r");
  let isInDoubt = false;
  const quoted = spaced.replace(SIMPLE_LINE, (line, key: string, value: string) => {
    if (!NEEDS_QUOTES.test(value) || needsNoQuotes(value) || needsNoQuotes(beforeComment(value))) return line;
    isInDoubt ||= isCareful && MAY_BE_SYNTAX.test(value);
    return `${key}: "${value.replace(/["\\]/g, "\\$&")}"`;
  });
  return isInDoubt ? spaced : quoted;
}

function needsNoQuotes(value: string): boolean {
  return isQuoted(value) || isList(value);
}

function beforeComment(value: string): string {
  const comment = value.indexOf(" #");
  return comment === -1 ? "" : value.slice(0, comment).trimEnd();
}

function isQuoted(value: string): boolean {
  return (value[0] === '"' || value[0] === "'") && value.at(-1) === value[0];
}

function isList(value: string): boolean {
  return value[0] === "[" && value.endsWith("]") && !parseYamlLastKeyWins(`list: ${value}`).fault;
}

export function descriptionOf({ fields, body }: Markdown): string {
  return printable(scalarText(fields.description)?.trim() || firstLine(body));
}

/** Drops a terminal's escape sequences, and blanks what is invisible, except for the joiner inside an emoji. */
function printable(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(ESCAPE_SEQUENCE, "").replace(NEEDLESS_SELECTOR, "").replace(INVISIBLE, " ");
}

function firstLine(body: string): string {
  const [first = ""] = body.trimStart().split("\n", 1);
  const line = first.trim().replace(/^#+\s+/, "");
  return line.length > 100 ? `${line.slice(0, 97)}...` : line;
}

export function hintOf({ fields }: Markdown): string | undefined {
  const hint = fields["argument-hint"];
  return hint === undefined || hint === null ? undefined : printable(flowText(hint, 0));
}

/** Writes back a hint that YAML took for a list or a map. The depth is bounded, since an alias can hold itself. */
function flowText(value: unknown, depth: number): string {
  if (depth > 3) return "…";
  if (isFields(value)) return `{${pairsText(value, depth)}}`;
  if (!Array.isArray(value)) return String(value);
  return `[${value.map((item) => (isFields(item) ? pairsText(item, depth) : flowText(item, depth + 1))).join(", ")}]`;
}

function pairsText(map: Fields, depth: number): string {
  return Object.entries(map)
    .map(([key, value]) => (value === null ? key : `${key}: ${flowText(value, depth + 1)}`))
    .join(", ");
}

/** The frontmatter `name` as text, which for a list is its items. */
export function nameOf({ fields: { name } }: Markdown): string | undefined {
  return (Array.isArray(name) ? name.map(scalarText).join() : scalarText(name)) || undefined;
}

/** Whether `paths` keeps a skill asleep until the agent touches a matching file. */
export function isDormant({ fields: { paths } }: Markdown): boolean {
  if (paths === undefined) return false;
  return [paths]
    .flat()
    .flatMap((patterns) => (typeof patterns === "string" ? patterns.split(/[,{}]/) : []))
    .some((pattern) => !/^(?:\*\*)?(?:\/\*\*)?$/.test(pattern.trim()));
}
