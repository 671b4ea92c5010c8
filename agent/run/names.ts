import { canonicalKey } from "../../shared/slash/line.ts";
import type { Entry } from "../kinds/kind.ts";

export function isSkill({ source, path }: Entry): boolean {
  return source === "skill" || (source === "plugin" && path?.endsWith("/SKILL.md") === true);
}

/** Every spelling that runs something, in order of precedence. Listing and running both ask this one table. */
export class Names {
  readonly #entries = new Map<string, Entry>();

  constructor(reserved: Entry[], native: Entry[], workspace: Entry[]) {
    for (const entry of reserved) this.#claim(entry.name, entry);
    // What works after a slash goes before a namesake that is typed after another character.
    for (const entry of native) if (!entry.trigger) this.#claim(entry.name, entry);
    for (const entry of native) if (entry.trigger) this.#claim(entry.name, entry);
    for (const entry of native.filter(isSkill)) this.#claim(`skill:${entry.name.replace(/^skill:/, "")}`, entry);
    for (const entry of workspace) this.#claim(entry.name, entry);
    // As in the agents themselves, a file takes an alias over.
    for (const entry of native) for (const alias of entry.aliases ?? []) this.#claim(alias, entry);
  }

  exactly(name: string): Entry | undefined {
    return this.#entries.get(name);
  }

  /** The exact match alone, or else all that match once case and `_`/`-` are folded. */
  matching(name: string): Entry[] {
    const exact = this.exactly(name);
    if (exact) return [exact];
    const key = canonicalKey(name);
    const folded = [...this.#entries].filter(([spelling]) => canonicalKey(spelling) === key);
    return [...new Set(folded.map(([, entry]) => entry))];
  }

  keys(): Set<string> {
    return new Set([...this.#entries.keys()].map(canonicalKey));
  }

  #claim(spelling: string, entry: Entry): void {
    if (!this.#entries.has(spelling)) this.#entries.set(spelling, entry);
  }
}
