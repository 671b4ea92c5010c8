// The ways in which agents parse YAML. Each tries the fast path first.
import { grayMatter, yaml } from "../system/libraries.ts";
import { faultFrom, lineAt, type Parsed, type Parser } from "../system/parsers.ts";
import { parsePlainYaml } from "./plain-yaml.ts";

/** The full parsers take about a second for each megabyte, and no real frontmatter comes near this. */
export const MAX_YAML_LENGTH = 64 * 1024;

/** YAML 1.2, where a repeated key is a fault. */
export const parseYaml: Parser = fastOr((text) => parseWithYaml(text, true));

export const parseYamlLastKeyWins: Parser = fastOr((text) => parseWithYaml(text, false));

/** gray-matter's YAML, which also knows dates and merge keys. */
export const parseGrayMatter: Parser = fastOr((text) => {
  try {
    // Only its YAML engine: the rest can run JavaScript, keeps a cache and takes quadratic time over blank lines.
    const { engines } = grayMatter() as unknown as { engines: { yaml: { parse(text: string): unknown } } };
    return { value: engines.yaml.parse(`\n${text}`) ?? {} };
  } catch (error) {
    return faultFrom(error, (error as { mark?: { line: number } }).mark?.line);
  }
});

/** Gives a text that fails a second try, as `repair` rewrites it. A second failure reports the first fault. */
export function withRepair(parse: Parser, repair: (text: string) => string): Parser {
  return (text) => {
    const first = parse(text);
    if (!first.fault || text.length > MAX_YAML_LENGTH) return first;
    const second = parse(repair(text));
    return second.fault ? first : second;
  };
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

function fastOr(parse: Parser): Parser {
  return (text) => {
    if (text.length > MAX_YAML_LENGTH) return { fault: { message: `it is over ${MAX_YAML_LENGTH} characters long` } };
    return parsePlainYaml(text) ?? parse(text);
  };
}

function parseWithYaml(text: string, uniqueKeys: boolean): Parsed {
  try {
    return { value: withoutStacks(() => yaml().parse(text, { uniqueKeys, logLevel: "error", prettyErrors: false })) };
  } catch (error) {
    const offset = (error as { pos?: number[] }).pos?.[0];
    return faultFrom(error, offset === undefined ? undefined : lineAt(text, offset));
  }
}
