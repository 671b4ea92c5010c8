// An agent's own commands: its files and its built-ins.
import { alphabetically } from "../files/alphabet.ts";
import { Scan, type Skipped } from "../files/scan.ts";
import { firstOfEachName } from "../files/shadowing.ts";
import type { Entry } from "../kinds/entry.ts";
import type { Builtin, Kind } from "../kinds/kind.ts";
import { log } from "../system/log.ts";
import { builtinsOf, type LiveLaunch, type Release } from "./builtins.ts";

export interface CommandList {
  entries: Entry[];
  skipped: Skipped[];
  /** Where the search reached one of its limits, so that entries may be missing. */
  cutAt?: string;
  release?: Release;
}

/** In display order, with those that only the runner can use. An agent that has no lister has none. */
export function nativeCommands(kind: Kind | undefined, launch: LiveLaunch): CommandList {
  if (!kind) return { entries: [], skipped: [] };
  const scan = new Scan();
  try {
    const { builtins, ...release } = builtinsOf(kind, launch);
    const entries = sortEntries(withBuiltins(builtins, kind.discover(launch, scan), scan));
    for (const entry of entries) if (entry.needs_reload && !kind.tui.reloadFor?.(entry)) entry.needs_restart = true;
    return { entries, skipped: scan.skipped, cutAt: scan.firstCut, release };
  } catch (error) {
    // The message could quote a user's file, so the log gets only the type.
    log("discovery_failed", { kind: kind.name, error: error instanceof Error ? error.name : typeof error });
    scan.skip(launch.cwd, "broken", `discovery failed: ${String(error)}`);
    return { entries: [], skipped: scan.skipped };
  }
}

/** A file replaces the built-in of its name, or takes over an alias, once the agent has loaded it. */
function withBuiltins(offered: Builtin[], discovered: Entry[], scan: Scan): Entry[] {
  const working = discovered.filter(worksAfterSlash);
  const taken = new Set(working.map(({ name }) => name));
  for (const { aliases = [] } of working) for (const alias of aliases) taken.add(alias);
  const builtins = offered
    .filter(({ name }) => !scan.disabledBuiltins.has(name))
    .map((builtin) => builtinEntry(builtin, taken));
  const others = discovered.filter((entry) => !worksAfterSlash(entry));
  return firstOfEachName(scan, [...working, ...builtins, ...others], ({ name, trigger }) =>
    trigger ? `${trigger} ${name}` : name,
  );
}

function builtinEntry({ name, description, argument_hint, aliases, interactive }: Builtin, taken: Set<string>): Entry {
  const entry: Entry = { name, description, argument_hint, source: "builtin" };
  const free = aliases?.filter((alias) => !taken.has(alias));
  if (free?.length) entry.aliases = free;
  if (interactive) entry.interactive = true;
  return entry;
}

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

const RUNNER_SOURCES: ReadonlySet<Entry["source"]> = new Set(["reserved", "workspace", "mcp"]);

function worksAfterSlash({ source, trigger, needs_reload }: Entry): boolean {
  return !trigger && !needs_reload && !RUNNER_SOURCES.has(source);
}

/** Keeps what the agent accepts when it is typed after a slash. */
export function paneSurface(found: CommandList): CommandList {
  const entries = found.entries.filter(worksAfterSlash);
  const skipped = found.entries
    .filter((entry) => !worksAfterSlash(entry))
    .flatMap(({ name, path, trigger }) => {
      const detail = trigger ? `it is typed as ${trigger}${name}` : "it is newer than the running agent";
      return path === undefined ? [] : [{ path, reason: "ignored" as const, detail }];
    });
  return { ...found, entries, skipped: [...found.skipped, ...skipped] };
}
