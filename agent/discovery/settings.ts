import type { ParseError } from "jsonc-parser";
import { jsonc, toml } from "./libraries.ts";
import { readText, withoutBom } from "./read.ts";
import type { Scan } from "./scan.ts";
import { type Fields, faultFrom, isFields, lineAt, type Parsed, type Parser } from "./values.ts";
import type { Item } from "./walk.ts";

/** A file that holds one object. Undefined if it is missing, or broken, which is recorded. */
export function readSettings(scan: Scan, file: Item | string, parse: Parser): Fields | undefined {
  const text = readText(scan, file);
  if (text === undefined) return undefined;
  const { value, fault } = parse(text);
  if (isFields(value)) return value;
  const path = typeof file === "string" ? file : file.path;
  return scan.skip(path, "broken", fault?.message ?? "it does not hold an object", fault?.line);
}

/** Strict JSON, after a BOM if there is one. */
export function parseJson(text: string): Parsed {
  try {
    return { value: JSON.parse(withoutBom(text)) };
  } catch {
    // Node's own message quotes the file, which may hold secrets, and often gives no position.
    return { fault: parseLooseJson(text, false).fault ?? { message: "bad JSON" } };
  }
}

/** JSON with comments and trailing commas. */
export function parseJsonc(text: string): Parsed {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return parseLooseJson(text, true);
  }
}

export function parseToml(text: string): Parsed {
  try {
    return { value: toml().parse(text, { integersAsBigInt: "asNeeded" }) };
  } catch (error) {
    return faultFrom(error, (error as { line?: number }).line);
  }
}

/** Later layers win, key by key through nested objects. A list replaces the one before it. */
export function mergeSettings(layers: readonly (Fields | undefined)[]): Fields {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    const earlier = merged.get(key);
    merged.set(key, isFields(earlier) && isFields(value) ? mergeSettings([earlier, value]) : value);
  }
  return Object.fromEntries(merged);
}

function parseLooseJson(source: string, isLoose: boolean): Parsed {
  const text = withoutBom(source);
  const errors: ParseError[] = [];
  try {
    const value: unknown = jsonc().parse(text, errors, { allowTrailingComma: isLoose, disallowComments: !isLoose });
    const [first] = errors;
    if (!first) return { value };
    return {
      fault: { message: `bad JSON: ${jsonc().printParseErrorCode(first.error)}`, line: lineAt(text, first.offset) },
    };
  } catch (error) {
    return faultFrom(error);
  }
}
