// The fast path for frontmatter as most people write it, and for their two usual mistakes.
// It answers only where every full parser gives the same answer, which a property test checks.
import type { Parsed } from "../system/parsers.ts";

/** Tabs, controls, Unicode's own line breaks and the like, on which parsers differ. */
const UNUSUAL = /[^\n -~\u00A1-\u167F\u1681-\u1FFF\u2010-\u2027\u2030-\u205E\u2070-\u2FFF\u3001-\uFEFE\uFF00-\uFFFD]/;
const KEY = /^(?!(?:true|false|null|True|False|Null|TRUE|FALSE|NULL):)[A-Za-z][\w-]{0,99}:(?: |$)/;
/** A first character that starts no number, date or piece of syntax. */
const TEXT_START = /^(?:[A-Za-z(/$\u00A1-\uFFFD]|<[^<]|--[A-Za-z])/;
const KEYWORD = /^(?:true|false|null)$/i;
const DOUBLE_QUOTED = /^"[^"\\]*(?:\\["\\][^"\\]*)*"$/;
const SINGLE_QUOTED = /^'[^']*'$/;
const WHOLE_NUMBER = /^[1-9]\d{0,8}$/;
const VERSION = /^\d+\.\d+\.\d+$/;
const FLAT_LIST = /^\[[^[\]{}#:]*\]$/;
/** What follows must not be able to start an entry (`b: c`, `? b`), which gray-matter accepts in mid-line. */
const LIST_THEN_MORE = /^\[[^[\]{}#"']*\] *[^ #:?](?!.*:(?: |$))/;
const BLOCK_HEADER = /^[>|]-?$/;

/** Undefined means that only a full parser can tell. */
export function parsePlainYaml(source: string): Parsed | undefined {
  const text = source.includes("\r") ? source.replaceAll("\r\n", "\n") : source;
  return UNUSUAL.test(text) ? undefined : parseMap(text.split("\n"), true);
}

function parseMap(lines: string[], isTop: boolean): Parsed | undefined {
  let map: Record<string, unknown> | undefined;
  for (let index = 0, end = 1; index < lines.length; index = end++) {
    const line = lines[index] as string;
    if (line === "" || line[0] === "#") continue;
    if (!KEY.test(line)) return undefined;
    const colon = line.indexOf(":");
    const key = line.slice(0, colon);
    const inline = line.slice(colon + 1).trim();
    while (lines[end]?.[0] === " " || lines[end]?.[0] === "-") end++;

    map ??= {};
    if (map[key] !== undefined) return undefined;
    const value = end === index + 1 ? parseInline(inline) : parseNested(inline, lines.slice(index + 1, end), isTop);
    if (value === undefined) return isTop ? usualMistake(inline, index + 1) : undefined;
    map[key] = value;
  }
  return map && { value: map };
}

function parseInline(text: string): unknown {
  if (text[0] !== "[") return text === "" ? null : parseScalar(text);
  if (!FLAT_LIST.test(text)) return undefined;
  return parseEach(text.slice(1, -1).split(","));
}

function parseEach(texts: string[]): unknown[] | undefined {
  const items = texts.map((item) => parseScalar(item.trim()));
  return items.includes(undefined) ? undefined : items;
}

function parseScalar(text: string): unknown {
  if (TEXT_START.test(text)) {
    if (text.length <= 5 && KEYWORD.test(text)) return text === "true" || (text === "false" ? false : undefined);
    return text.includes(": ") || text.includes(" #") || text.endsWith(":") ? undefined : text;
  }
  if (DOUBLE_QUOTED.test(text))
    return text.includes("\\") ? text.slice(1, -1).replace(/\\(.)/g, "$1") : text.slice(1, -1);
  if (SINGLE_QUOTED.test(text)) return text.slice(1, -1);
  if (WHOLE_NUMBER.test(text)) return Number(text);
  return VERSION.test(text) ? text : undefined;
}

/** A block of text, a list of scalars or a flat map, with every line indented alike. */
function parseNested(header: string, indented: string[], isTop: boolean): unknown {
  const indent = (indented[0] as string).search(/[^ ]/);
  if (!isTop || indent === -1 || indented.some((line) => line.search(/[^ ]/) !== indent)) return undefined;
  const lines = indented.map((line) => line.slice(indent));
  if (BLOCK_HEADER.test(header) && indent > 0) {
    return lines.join(header[0] === ">" ? " " : "\n") + (header.endsWith("-") ? "" : "\n");
  }
  if (header !== "") return undefined;
  if (lines.every((line) => line.startsWith("- "))) return parseEach(lines.map((line) => line.slice(2)));
  return parseMap(lines, false)?.value;
}

function usualMistake(text: string, line: number): Parsed | undefined {
  if (LIST_THEN_MORE.test(text)) return { fault: { message: "more follows the ] of a list; quote the value", line } };
  if (!TEXT_START.test(text) || !text.includes(": ") || text.includes(" #")) return undefined;
  return { fault: { message: "the value holds a colon and a space; quote it", line } };
}
