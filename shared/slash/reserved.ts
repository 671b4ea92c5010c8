// The commands that slashwire defines itself, for every kind of agent.
import type { Surface } from "../listing.ts";
import { canonicalKey } from "./line.ts";

export interface Definition {
  name: string;
  aliases: string[];
  description: string;
  /** Who does the work: the runner by itself, or the pane's agent through one of its own built-ins. */
  owner: "runner" | "agent";
  surfaces: Surface[];
  aliasFor?: string;
}

const DEFINITIONS: readonly Definition[] = [
  {
    name: "help",
    aliases: ["commands"],
    description: "List the commands that slashwire can run here",
    owner: "runner",
    surfaces: ["runner"],
  },
  { name: "clear", aliases: [], description: "Start a new conversation", owner: "agent", surfaces: ["runner"] },
];

/** Copies of a surface's definitions, each followed by its aliases as entries of their own. */
export function definitions(surface: Surface): Definition[] {
  return DEFINITIONS.filter(({ surfaces }) => surfaces.includes(surface))
    .flatMap((main) => [main, ...main.aliases.map((name) => ({ ...main, name, aliases: [], aliasFor: main.name }))])
    .map((definition) => structuredClone(definition));
}

/** Each reserved name's canonical key, with its line of help. */
export const RESERVED_NAMES: ReadonlyMap<string, string> = new Map(
  definitions("runner").map(({ name, description }) => [canonicalKey(name), description]),
);

export function isReserved(name: string): boolean {
  return RESERVED_NAMES.has(canonicalKey(name));
}

/** The definition that a name or an alias stands for. An unknown name comes back as its canonical key. */
export function canonicalBuiltin(name: string): { canonical: string; known: boolean } {
  const key = canonicalKey(name);
  const match = DEFINITIONS.find((main) => main.name === key || main.aliases.includes(key));
  return { canonical: match?.name ?? key, known: match !== undefined };
}
