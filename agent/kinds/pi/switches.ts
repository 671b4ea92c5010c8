// The patterns with which settings and packages turn files on and off: `glob`, `!glob`, `+path` and `-path`.
import { basename, dirname, relative } from "node:path";
import { expandPath } from "../../files/paths.ts";
import { picomatch } from "../../system/libraries.ts";

/** What patterns are read against. */
export interface Base {
  folder: string;
  home: string;
}

/** Given a file's path, quotes the pattern that turns it off. */
export type Switches = (path: string) => string | undefined;

interface Pattern {
  text: string;
  sign: string;
  matches(path: string): boolean;
}

export const hasSign = (text: string): boolean => /^[!+-]/.test(text);
export const isGlob = (text: string): boolean => /[*?]/.test(text);

/** Whatever their order: globs with no sign narrow, then `!` turns off, then `+` on, then `-` off. */
export function switches(texts: readonly string[], base: Base): Switches {
  const patterns = texts.map((text) => compile(text, base));
  const narrowing = texts.filter((text) => !hasSign(text));
  if (patterns.length === 0) return () => undefined;
  return (path) => {
    const matching = (sign: string): Pattern | undefined =>
      patterns.find((pattern) => pattern.sign === sign && pattern.matches(path));
    const off = matching("-") ?? (matching("+") ? undefined : matching("!"));
    if (off) return JSON.stringify(off.text);
    return narrowing.length === 0 || matching("") || matching("+") ? undefined : JSON.stringify(narrowing);
  };
}

/** For a package with `autoload: false`, where the last pattern that matches a file decides. */
export function lastMatch(texts: readonly string[], base: Base): (path: string) => string | undefined {
  const patterns = texts.map((text) => compile(text, base));
  return (path) => patterns.findLast(({ matches }) => matches(path))?.text;
}

function compile(text: string, { folder, home }: Base): Pattern {
  const sign = hasSign(text) ? text.charAt(0) : "";
  const isExact = sign === "+" || sign === "-";
  const body = isExact ? text.slice(1).replace(/^\.\//, "") : text.slice(sign.length);
  const target = /^~(?:\/|$)/.test(body) ? expandPath(body, folder, home) : body;
  const isMatch = isExact ? (spelling: string): boolean => spelling === target : globMatcher(target);
  const matches = (path: string): boolean =>
    (basename(path) === "SKILL.md" ? [path, dirname(path)] : [path]).some(
      (subject) => isMatch(subject) || isMatch(relative(folder, subject)) || (!isExact && isMatch(basename(subject))),
    );
  return { text, sign, matches };
}

/** pi matches with minimatch, which forgives neither a leading `./` nor a missing trailing slash. */
function globMatcher(glob: string): (spelling: string) => boolean {
  if (glob === "" || glob.startsWith("./")) return () => false;
  const isMatch = picomatch()(glob, { strictSlashes: true, posix: true });
  return (spelling) => isMatch(spelling);
}
