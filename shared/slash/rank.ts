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

const EXACT = 0;
const SAME_WHEN_FOLDED = 1;
const PREFIX = 2;
const WHOLE_ALIAS = 3;
const SEGMENT_OR_ALIAS = 4;
const SUBSTRING = 5;
/** Fuzzy matches take the places from here on, one further for each character that they skip. */
const FUZZY = 6;
const MOST_SKIPS_COUNTED = 32;
const DESCRIPTION = FUZZY + MOST_SKIPS_COUNTED + 1;

export function searchable(commands: Command[]): Searchable[] {
  return commands.map((command) => ({
    command,
    name: canonicalKey(command.name),
    aliases: command.aliases?.map(canonicalKey) ?? [],
    description: canonicalKey(command.description ?? ""),
  }));
}

/** The commands that match, best first. Equally good matches keep the server's order, as does an empty query. */
export function rank(candidates: Searchable[], typed: string): Command[] {
  if (!typed) return candidates.map(({ command }) => command);
  const query = canonicalKey(typed);
  const placeOf = matcher(query);
  const places = Array.from({ length: DESCRIPTION + 1 }, (): Command[] => []);
  for (const candidate of candidates) {
    const place = candidate.command.name === typed ? EXACT : placeOf(candidate);
    if (place !== undefined) places[place]?.push(candidate.command);
  }
  return ([] as Command[]).concat(...places);
}

function matcher(query: string): (candidate: Searchable) => number | undefined {
  // Most agents join namespaces with a colon; OpenCode uses a slash.
  const segmentStarts = [`:${query}`, `/${query}`];
  const characters = [...query];
  return ({ name, aliases, description }) => {
    const at = name.indexOf(query);
    if (at === 0) return name === query ? SAME_WHEN_FOLDED : PREFIX;
    if (aliases.includes(query)) return WHOLE_ALIAS;
    if (aliases.some((alias) => alias.startsWith(query))) return SEGMENT_OR_ALIAS;
    if (at > 0) return segmentStarts.some((start) => name.includes(start)) ? SEGMENT_OR_ALIAS : SUBSTRING;
    const skips = skipsToSpell(characters, name);
    if (skips !== undefined) return FUZZY + Math.min(skips, MOST_SKIPS_COUNTED);
    return description.includes(query) ? DESCRIPTION : undefined;
  };
}

/** How much of `name` is passed over to find the characters in order; undefined if they are not all there. */
function skipsToSpell(characters: string[], name: string): number | undefined {
  let next = 0;
  let skips = 0;
  for (const character of characters) {
    const at = name.indexOf(character, next);
    if (at === -1) return undefined;
    skips += at - next;
    next = at + character.length;
  }
  return skips;
}
