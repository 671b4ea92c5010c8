// Orders a listing by how well each command answers what has been typed after the slash.
import type { Command } from "../listing.ts";
import { canonicalKey } from "./line.ts";

/** A command with its texts folded, which is done once a listing and not once a keystroke. */
export interface Searchable {
  command: Command;
  name: string;
  aliases: string[];
  description: string;
}

/** From a start up to an end. */
export type Range = [number, number];

export interface Match {
  inName: Range[];
  inDescription: Range[];
  alias?: string;
}

const EXACT = 0;
const SAME_WHEN_FOLDED = 1;
const PREFIX = 2;
const WHOLE_ALIAS = 3;
const SEGMENT_OR_ALIAS = 4;
const SUBSTRING = 5;
const WORD_OF_DESCRIPTION = 6;
/** Fuzzy matches take the places from here on, one further for each character that they skip. */
const FUZZY = 7;
const MOST_SKIPS_COUNTED = 32;
const DESCRIPTION = FUZZY + MOST_SKIPS_COUNTED + 1;
const NO_MATCH = Number.POSITIVE_INFINITY;

const LETTER_OR_DIGIT = /[\p{L}\p{N}]/u;

export function searchable(commands: Command[]): Searchable[] {
  return commands.map((command) => ({
    command,
    name: canonicalKey(command.name),
    aliases: command.aliases?.map(canonicalKey) ?? [],
    description: canonicalKey(command.description ?? ""),
  }));
}

/**
 * The commands that match every word, best first. Equally good matches keep their order, as does an empty query.
 * Among several words scattered letters do not count, since they would match nearly anything.
 */
export function rank(candidates: Searchable[], typed: string): Command[] {
  const words = wordsOf(typed);
  const matchers = words.map((word) => matcher(word, words.length === 1));
  const places: Command[][] = [];
  for (const candidate of candidates) {
    const { command } = candidate;
    const place = command.name === typed ? EXACT : matchers.reduce((sum, placeOf) => sum + placeOf(candidate), 0);
    if (place === NO_MATCH) continue;
    places[place] ??= [];
    places[place].push(command);
  }
  return ([] as Command[]).concat(...places.filter(Boolean));
}

/** Where each word has its best match in a command. */
export function matchIn(command: Command, typed: string): Match {
  const name = canonicalKey(command.name);
  const description = canonicalKey(command.description ?? "");
  const inName: Range[] = [];
  const inDescription: Range[] = [];
  const words = wordsOf(typed);
  let alias: string | undefined;
  for (const word of words) {
    const from = (start: number): Range => [start, start + word.length];
    const wholeWord = indexOfWord(description, word);
    const letters = words.length === 1 && spell([...word], name);
    const byAlias = command.aliases?.find((each) => canonicalKey(each).startsWith(word));
    if (name.includes(word)) inName.push(from(name.indexOf(word)));
    else if (byAlias) alias = byAlias;
    else if (wholeWord !== -1) inDescription.push(from(wholeWord));
    else if (letters) inName.push(...letters);
    else if (description.includes(word)) inDescription.push(from(description.indexOf(word)));
  }
  return { inName: apart(inName), inDescription: apart(inDescription), alias };
}

function wordsOf(typed: string): string[] {
  return canonicalKey(typed).split(" ").filter(Boolean);
}

function matcher(query: string, isFuzzy: boolean): (candidate: Searchable) => number {
  // Most agents join namespaces with a colon; OpenCode uses a slash.
  const segmentStarts = [`:${query}`, `/${query}`];
  const characters = [...query];
  return ({ name, aliases, description }) => {
    const at = name.indexOf(query);
    if (at === 0) return name === query ? SAME_WHEN_FOLDED : PREFIX;
    if (aliases.includes(query)) return WHOLE_ALIAS;
    if (aliases.some((alias) => alias.startsWith(query))) return SEGMENT_OR_ALIAS;
    if (at > 0) return segmentStarts.some((start) => name.includes(start)) ? SEGMENT_OR_ALIAS : SUBSTRING;
    if (indexOfWord(description, query) !== -1) return WORD_OF_DESCRIPTION;
    const end = isFuzzy ? spell(characters, name)?.at(-1)?.[1] : undefined;
    if (end !== undefined) return FUZZY + Math.min(end - query.length, MOST_SKIPS_COUNTED);
    return description.includes(query) ? DESCRIPTION : NO_MATCH;
  };
}

function indexOfWord(text: string, word: string): number {
  const isInWord = (index: number): boolean => LETTER_OR_DIGIT.test(text.charAt(index));
  let at = text.indexOf(word);
  while (at !== -1 && (isInWord(at - 1) || isInWord(at + word.length))) at = text.indexOf(word, at + 1);
  return at;
}

/** Where `name` first has the characters in order; undefined if they are not all there. */
function spell(characters: string[], name: string): Range[] | undefined {
  const ranges: Range[] = [];
  let next = 0;
  for (const character of characters) {
    const at = name.indexOf(character, next);
    if (at === -1) return undefined;
    next = at + character.length;
    ranges.push([at, next]);
  }
  return ranges;
}

/** In order, with those that touch joined. */
function apart(ranges: Range[]): Range[] {
  const joined: Range[] = [];
  for (const [start, end] of ranges.toSorted(([a], [b]) => a - b)) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

export function hasInOrder(text: string, letters: string[], from = 0): boolean {
  let at = from;
  for (const letter of letters) {
    at = text.indexOf(letter, at) + 1;
    if (at === 0) return false;
  }
  return true;
}
