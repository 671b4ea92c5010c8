// JSON and TOML as values, or as a fault that names its line and quotes nothing.
import type { ParseError } from "jsonc-parser";
import { jsonc, toml } from "./libraries.ts";

export interface Fault {
  message: string;
  /** From 1, within the text that was parsed. */
  line?: number;
}

export type Parsed = { value: unknown; fault?: undefined } | { value?: undefined; fault: Fault };
export type Parser = (text: string) => Parsed;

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

/** Parsers follow their first line with an excerpt of the file, which is left out. */
export function faultFrom(error: unknown, line?: number): Parsed {
  const [message = ""] = (error instanceof Error ? error.message : String(error)).split("\n", 1);
  return { fault: { message: message.replace(/ at line \d+, column \d+:?$/, ""), line } };
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

export function withoutBom(text: string): string {
  return text.startsWith("\uFEFF") ? text.slice(1) : text;
}
