// Gemini reads TOML 0.5, which lacks `\e`, `\x41` and a quote just before a closing `"""`. So it takes Gemini's parser.
import { oldToml } from "../../system/libraries.ts";
import { faultFrom, type Parsed } from "../../system/parsers.ts";

const CONTROL = String.raw`\0-\x08\x0b\x0c\x0e-\x1f\x7f`;
const ESCAPE = String.raw`\\(?:[btnfr"\\]|u[0-9a-cA-C][\da-fA-F]{3})`;
const runOf = (plain: string, special: string): string =>
  `[^${plain}${CONTROL}]*(?:(?:${special})[^${plain}${CONTROL}]*)*`;
const STRING = [
  `"""${runOf(String.raw`"\\`, String.raw`"(?!"")|${ESCAPE}|\\\r?\n`)}"""`,
  `'''${runOf("'", "'(?!'')")}'''`,
  `"${runOf(String.raw`"\\\r\n`, ESCAPE)}"`,
  String.raw`'[^'\r\n${CONTROL}]*'`,
].join("|");
/** A line that is blank, a comment, or a bare key with a string. */
const STATEMENT = new RegExp(
  String.raw`[ \t]*(?:([\w-]+)[ \t]*=[ \t]*(${STRING})[ \t]*)?(?:#[^\r\n]*)?(?:\r?\n|$)`,
  "y",
);

/** Only the description is sure to be exact. Of the prompt, a listing needs no more than its type. */
export function parseCommandFile(bytes: Buffer): Parsed {
  return parseStringsOnly(bytes) ?? parseInFull(bytes.toString());
}

export function parseInFull(text: string): Parsed {
  if (text.startsWith("\uFEFF")) return { fault: { message: "it starts with a BOM", line: 1 } };
  try {
    return { value: oldToml().parse(text) };
  } catch (error) {
    const { message, line } = error as Error & { line?: number };
    return faultFrom(`bad TOML: ${message.replace(/ at row \d+.*/s, "")}`, line === undefined ? undefined : line + 1);
  }
}

/** The fast path, for a file of nothing but strings. Undefined means that only the full parser can tell. */
export function parseStringsOnly(bytes: Buffer): Parsed | undefined {
  // TOML's syntax is all ASCII, so only the description needs decoding.
  const text = bytes.toString("latin1");
  const strings = new Map<string, string>();
  for (STATEMENT.lastIndex = 0; STATEMENT.lastIndex < text.length; ) {
    const statement = STATEMENT.exec(text);
    if (!statement) return undefined;
    const [, key, quoted = ""] = statement;
    if (key === undefined) continue;
    if (strings.has(key)) return undefined;
    strings.set(key, quoted);
  }
  const quoted = strings.get("description");
  return {
    value: { prompt: strings.get("prompt"), description: quoted && unquote(Buffer.from(quoted, "latin1").toString()) },
  };
}

function unquote(quoted: string): unknown {
  if (/^(?:"[^"\\]*"|'[^']*')$/.test(quoted)) return quoted.slice(1, -1);
  return oldToml().parse(`text = ${quoted}`).text;
}
