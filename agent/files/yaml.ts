// The ways in which agents parse YAML. Each tries the fast path first.
import { grayMatter, yaml } from "../system/libraries.ts";
import { faultFrom, lineAt, type Parsed, type Parser } from "../system/parsers.ts";
import { parsePlainYaml } from "./plain-yaml.ts";

/** The full parsers take about a second for each megabyte, and no real frontmatter comes near this. */
const MAX_YAML_LENGTH = 64 * 1024;

/** YAML 1.2, where a repeated key is a fault. */
export const parseYaml: Parser = withFastPath((text) => parseWithYaml(text, true));

export const parseYamlLastKeyWins: Parser = withFastPath((text) => parseWithYaml(text, false));

/** gray-matter's YAML, which also knows dates and merge keys. */
export const parseGrayMatter: Parser = withFastPath((text) => {
  // gray-matter takes quadratic time over a run of blank lines, so the middle of a very long one is dropped.
  const shortened = text.replace(/\s+/g, (run) => (run.length > 256 ? run.slice(0, 128) + run.slice(-128) : run));
  // The fences have been found already, and this one is too long to be found again.
  const neverCloses = "-".repeat(text.length + 1);
  try {
    // A bare opening fence means YAML, never JavaScript, and any option turns the cache off.
    return { value: grayMatter()(`---\n${shortened}`, { delimiters: ["---", neverCloses] }).data ?? {} };
  } catch (error) {
    return faultFrom(error, (error as { mark?: { line: number } }).mark?.line);
  }
});

/**
 * Gives a text that fails a second try, as `repair` rewrites it. If that fails too, the second fault is the one that
 * the repair could not mend, and the first is the one to report if the repair may add faults of its own.
 */
export function withRepair(parse: Parser, repair: (text: string) => string, report: "first" | "second"): Parser {
  return (text) => {
    const first = parse(text);
    if (!first.fault || text.length > MAX_YAML_LENGTH) return first;
    const second = parse(repair(text));
    return second.fault && report === "first" ? first : second;
  };
}

export function withLengthLimit(parse: Parser): Parser {
  return (text) =>
    text.length > MAX_YAML_LENGTH
      ? { fault: { message: `it is over ${MAX_YAML_LENGTH} characters long` } }
      : parse(text);
}

/** The `yaml` package makes an Error for each fault that it meets, and their stacks would take most of its time. */
export function withoutStacks<T>(parse: () => T): T {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return parse();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

function withFastPath(parse: Parser): Parser {
  return withLengthLimit((text) => parsePlainYaml(text) ?? parse(text));
}

function parseWithYaml(text: string, uniqueKeys: boolean): Parsed {
  try {
    return { value: withoutStacks(() => yaml().parse(text, { uniqueKeys, logLevel: "error", prettyErrors: false })) };
  } catch (error) {
    const offset = (error as { pos?: number[] }).pos?.[0];
    return faultFrom(error, offset === undefined ? undefined : lineAt(text, offset));
  }
}
