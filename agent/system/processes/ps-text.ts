// `ps` joins arguments and variables with spaces, and `lsof` escapes names. This undoes both as far as can be done.

import { existsSync } from "node:fs";
import { noteReading } from "../disk-threads.ts";
import type { Environment } from "../programs.ts";
import { parseEnvironment } from "./process.ts";

/** Bounds the disk lookups that a long prompt costs. */
const MAX_WORDS_IN_PATH = 8;
const MAX_WORDS_JOINED = 200;
const ESCAPES: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", "\\": "\\" };

/** Splits at spaces, except within brackets, as in JSON, and, given `cwd`, within the path of something that exists. */
export function splitArguments(commandLine: string, cwd?: string): string[] {
  const words = commandLine.split(" ");
  const argv: string[] = [];
  while (words.length > 0 && argv.length < MAX_WORDS_JOINED) {
    argv.push(words.splice(0, wordsInBrackets(words) ?? (cwd ? wordsInPath(words, cwd) : 1)).join(" "));
  }
  return [...argv, ...words];
}

export function splitEnvironment(text: string): Environment {
  return parseEnvironment(text.split(/ (?=[A-Za-z_][\w.%-]*=)/).filter(Boolean));
}

/** With no locale, `lsof` prints every byte outside ASCII as `\xNN`. */
export function unescapeName(name: string): string {
  const bytes = name.replace(/\\(?:x([0-9a-f]{2})|([bfnrt\\]))/g, (_, hex: string | undefined, letter: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : `${ESCAPES[letter]}`,
  );
  return Buffer.from(bytes, "latin1").toString();
}

function wordsInBrackets(words: string[]): number | undefined {
  if (!/(^|=)[[{]/.test(words[0] ?? "")) return undefined;
  let depth = 0;
  for (const [index, word] of words.entries()) {
    depth += word.split(/[[{]/).length - word.split(/[\]}]/).length;
    if (depth <= 0) return index + 1;
  }
  return undefined;
}

function wordsInPath(words: string[], cwd: string): number {
  for (let count = Math.min(words.length, MAX_WORDS_IN_PATH); count > 1; count--) {
    const candidate = words.slice(0, count).join(" ");
    const path = candidate.replace(/^--[\w-]+=/, "");
    const absolute = path.startsWith("/") ? path : `${cwd}/${path}`;
    noteReading(absolute);
    if (existsSync(absolute)) return count;
  }
  return 1;
}
