// What can run without asking an MCP server: reserved names, the agent's own commands and workspace commands.

import { canonicalKey } from "../../shared/slash/line.ts";
import { isHelp, RESERVED_NAMES } from "../../shared/slash/reserved.ts";
import { Scan } from "../files/scan.ts";
import type { Entry } from "../kinds/entry.ts";
import { isSkill } from "../kinds/entry.ts";
import { findKind } from "../kinds/registry.ts";
import type { LiveLaunch } from "./builtins.ts";
import type { CommandList } from "./native.ts";
import { nativeCommands } from "./native.ts";
import { workspaceCommands } from "./workspace/discover.ts";

export interface Catalogue extends CommandList {
  names: NameTable;
}

/** Its entries include those that others hide. With `only`, it is complete for that name alone. */
export function readCatalogue(
  kind: string | undefined,
  launch: LiveLaunch,
  folders: string[],
  only?: string,
): Catalogue {
  const reserved = Array.from(
    RESERVED_NAMES,
    ([name, description]): Entry => ({ name, description, source: "reserved" }),
  );
  const native = nativeCommands(findKind(kind), launch);
  const scan = new Scan();
  const workspace = workspaceCommands(scan, launch, folders, only);
  return {
    names: new NameTable(reserved, native.entries, workspace),
    entries: [...reserved, ...native.entries, ...workspace],
    skipped: [...native.skipped, ...scan.skipped],
    cutAt: native.cutAt ?? scan.firstCut,
    release: native.release,
  };
}

export function isHelpEntry({ name, source }: Entry): boolean {
  return source === "reserved" && isHelp(name);
}

/** The built-in that starts a new conversation, under the first of its names that no file has taken over. */
export function newConversation(kind: string, { entries }: Catalogue): Entry | undefined {
  const names = findKind(kind)?.tui.newConversation ?? [];
  const native = entries.filter(({ source, trigger }) => source !== "reserved" && source !== "workspace" && !trigger);
  // Neither listed nor hidden by a file: the agent was started with it turned off.
  if (!native.some(({ name }) => names.includes(name))) return undefined;

  const files = native.filter(({ source }) => source !== "builtin");
  const taken = new Set(files.flatMap(({ name, aliases = [] }) => [name, ...aliases]).map(canonicalKey));
  const name = names.find((candidate) => !taken.has(candidate));
  return name === undefined ? undefined : { name, source: "builtin" };
}

/** Every spelling that runs something, in order of precedence. Listing and running both ask this one table. */
export class NameTable {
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
