// The commands that slashwire defines itself, for every kind of agent.
import { canonicalKey } from "./line.ts";

const HELP = "List the commands that slashwire can run here";

/** Each name, with its line of help. */
export const RESERVED_NAMES: ReadonlyMap<string, string> = new Map([
  ["help", HELP],
  ["commands", HELP],
  ["clear", "Start a new conversation"],
]);

export function isReserved(name: string): boolean {
  return RESERVED_NAMES.has(canonicalKey(name));
}

export function isHelp(name: string): boolean {
  return RESERVED_NAMES.get(canonicalKey(name)) === HELP;
}
