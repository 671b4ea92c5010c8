// Gemini's JSON files. None may have a BOM or a trailing comma.

import { readText } from "../../files/read.ts";
import { type Fields, isFields } from "../../files/values.ts";
import { jsonc } from "../../system/libraries.ts";
import { type Parsed, parseJson } from "../../system/parsers.ts";
import type { Startup } from "../startup.ts";

export function parseBareJson(text: string): Parsed {
  return text.startsWith("\uFEFF") ? { fault: { message: "it starts with a BOM", line: 1 } } : parseJson(text);
}

/** A file that may hold comments, and that Gemini does not start without understanding. */
export function readCriticalJson(startup: Startup, path: string): Fields | undefined {
  const text = readText(startup.scan, path);
  if (text === undefined) return undefined;
  const plain = parseBareJson(text);
  const { value, fault } = plain.fault ? parseBareJson(jsonc().stripComments(text, " ")) : plain;
  return isFields(value) ? value : startup.fail(path, fault?.message ?? "it does not hold an object", fault?.line);
}
