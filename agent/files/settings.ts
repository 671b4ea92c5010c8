import type { Parser } from "../system/parsers.ts";
import { readText } from "./read.ts";
import type { Scan } from "./scan.ts";
import { type Fields, isFields } from "./values.ts";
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

/** Later layers win, key by key through nested objects. A list replaces the one before it. */
export function mergeSettings(layers: readonly (Fields | undefined)[]): Fields {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    const earlier = merged.get(key);
    merged.set(key, isFields(earlier) && isFields(value) ? mergeSettings([earlier, value]) : value);
  }
  return Object.fromEntries(merged);
}
