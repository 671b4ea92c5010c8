// Some agents send the file that `@path` names to the model, unasked. They differ on where a path ends and how it
// is quoted, so every reading is checked.

import { resolve } from "node:path";
import { exists, realPath, stat } from "../../files/disk.ts";
import { isWithin } from "../../files/paths.ts";

/** Both are real paths. Agents resolve a mention against `cwd`. */
export interface Repository {
  root: string;
  cwd: string;
}

interface Mention {
  path: string;
  startsWord: boolean;
}

/** A bare path may end before any punctuation, as in `@notes.md, then`. Each folder on the way is checked too. */
const READINGS = [
  { extent: /^"([^"]*)"/, ends: /(?<=.)[/#]|$/gs },
  { extent: /^'([^']*)'/, ends: /(?<=.)[/#]|$/gs },
  { extent: /^((?:\\.|\S)*)/s, ends: /(?<=.)\W|$/gs },
];
// These bound the work that one hostile template can cause.
const MAX_PATHS = 10_000;
const MAX_CHARACTERS = 2_000_000;

/** Why `text` may not be sent. What the user mentions in their own `args` is theirs to mention. */
export function mentionFault(text: string, repository: Repository, args = ""): string | undefined {
  const mentions = mentionsIn(text);
  if (!mentions) return "it has more @ mentions than can be checked";
  const own = new Set(mentionsIn(args)?.map(({ path }) => path));
  const escapes = mentions.some((mention) => !own.has(mention.path) && leadsOutside(mention, repository));
  return escapes ? "it has an @ mention that points outside the repository" : undefined;
}

/** Undefined if there are too many. */
function mentionsIn(source: string): Mention[] | undefined {
  if (!source.includes("@")) return [];
  const mentions: Mention[] = [];
  let characters = 0;
  // An agent may drop invisible characters, or fold look-alikes, before it reads a path.
  for (const text of new Set([source, source.normalize("NFKC").replace(/\p{Cf}/gu, "")])) {
    for (const { index } of text.matchAll(/@/g)) {
      const startsWord = !/[!-~]/.test(text[index - 1] ?? " ");
      for (const path of pathsAtStartOf(text.slice(index + 1))) {
        characters += path.length;
        if (mentions.push({ path, startsWord }) > MAX_PATHS || characters > MAX_CHARACTERS) return undefined;
      }
    }
  }
  return mentions;
}

function* pathsAtStartOf(text: string): Generator<string> {
  for (const { extent, ends } of READINGS) {
    const written = extent.exec(text)?.[1]?.trim();
    if (written === undefined) continue;
    for (const spelling of new Set([written, written.replace(/\\(.)/gs, "$1")])) {
      const path = spelling.replace(/^file:\/\//, "");
      for (const { index } of path.matchAll(ends)) yield path.slice(0, index);
    }
  }
}

function leadsOutside({ path, startsWord }: Mention, { root, cwd }: Repository): boolean {
  const isOutside = (place: string): boolean => !isWithin(exists(place) ? realPath(place) : resolve(place), root);
  if (path.startsWith("~")) return true;
  // `link/..` is one place to the kernel, and another to an agent that tidies the path first.
  const places = [path.startsWith("/") ? path : `${cwd}/${path}`, resolve(cwd, path)];
  // An import alias, as in `from "@/lib/utils"`, looks absolute and names no file.
  const mayBeAlias = path.startsWith("/") && !startsWord;
  return places.some((place) => isOutside(place) && (!mayBeAlias || (exists(place) && stat(place).isFile())));
}
