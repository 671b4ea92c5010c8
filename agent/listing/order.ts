import { alphabetically } from "../discovery/alphabet.ts";
import type { Entry } from "../kinds/kind.ts";

const SOURCES: readonly Entry["source"][] = ["command", "skill", "plugin", "workspace", "mcp", "reserved", "builtin"];
const SCOPES: readonly Entry["scope"][] = ["project", "user", undefined];

/** Display order: the most specific scope first, then by source, then by name. */
export function sortEntries(entries: readonly Entry[]): Entry[] {
  const groups: Entry[][] = Array.from({ length: SCOPES.length * SOURCES.length }, () => []);
  for (const entry of entries) {
    groups[SCOPES.indexOf(entry.scope) * SOURCES.length + SOURCES.indexOf(entry.source)]?.push(entry);
  }
  return ([] as Entry[]).concat(...groups.map((group) => group.sort((a, b) => alphabetically(a.name, b.name))));
}
