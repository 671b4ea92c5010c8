import { messageOf } from "../../shared/errors.ts";
import { Scan } from "../files/scan.ts";
import { recordShadowed } from "../files/shadowing.ts";
import type { Entry } from "../kinds/entry.ts";
import { vetted } from "../kinds/hazards.ts";
import type { Kind } from "../kinds/kind.ts";
import { KINDS } from "../kinds/registry.ts";
import type { LiveLaunch } from "./builtins.ts";
import { type Catalogue, isHelpEntry, newConversation, readCatalogue } from "./catalogue.ts";
import type { Offer } from "./mcp/prompts.ts";
import { reachablePrompts } from "./mcp/prompts.ts";
import type { CommandList } from "./native.ts";
import { sortEntries } from "./native.ts";
import { expand, isWorkspace, type WorkspaceCommand } from "./workspace/template.ts";

/** All that slashwire can run, each name as the entry that would answer to it. With no kind, what works in all kinds. */
export function runnerSurface(
  kind: string | undefined,
  launch: LiveLaunch,
  folders: string[],
  offers: Offer[],
): CommandList {
  const catalogue = readCatalogue(kind, launch, folders);
  const kinds = KINDS.filter(({ name }) => kind === undefined || name === kind);
  // Nothing is typed into an agent whose screen slashwire cannot read.
  if (kinds.length === 0) return { entries: catalogue.entries.filter(isHelpEntry), skipped: [] };

  const scan = new Scan();
  const commands = winners(scan, catalogue).filter((entry) => {
    if (isWorkspace(entry)) return isSafeToType(scan, entry, kinds);
    return entry.source !== "reserved" || isHelpEntry(entry) || kind === undefined || newConversation(kind, catalogue);
  });
  const prompts = reachablePrompts(scan, offers, catalogue.names);
  return {
    entries: sortEntries([...commands, ...prompts]),
    skipped: [...catalogue.skipped, ...scan.skipped],
    cutAt: catalogue.cutAt,
    release: catalogue.release,
  };
}

function winners(scan: Scan, { entries, names }: Catalogue): Entry[] {
  return entries.flatMap((entry) => {
    const winner = names.exactly(entry.name) ?? entry;
    const asSkill = `skill:${entry.name}`;
    if (winner !== entry && names.exactly(asSkill) === entry) return { ...entry, name: asSkill, trigger: undefined };
    if (winner !== entry) return recordShadowed(scan, entry, winner) ?? [];
    const aliases = entry.aliases?.filter((alias) => names.exactly(alias) === entry);
    return aliases ? { ...entry, aliases } : entry;
  });
}

function isSafeToType(scan: Scan, { body, path }: WorkspaceCommand, kinds: Kind[]): boolean {
  // With harmless arguments, because a token is never typed as it stands.
  const text = expand(body, "word ".repeat(9));
  try {
    for (const kind of kinds) vetted(kind, { type: "prompt", text });
    return true;
  } catch (error) {
    return scan.skip(path, "broken", messageOf(error)) ?? false;
  }
}
