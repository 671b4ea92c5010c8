// What can run without asking an MCP server: reserved names, the agent's own commands and workspace commands.
import { canonicalKey } from "../../shared/slash/line.ts";
import { definitions } from "../../shared/slash/reserved.ts";
import { Scan } from "../discovery/scan.ts";
import type { Entry, Launch } from "../kinds/kind.ts";
import { findKind } from "../kinds/registry.ts";
import type { Found } from "../listing/found.ts";
import { listNative } from "../listing/native.ts";
import type { Settings } from "../state/config.ts";
import { Names } from "./names.ts";
import { workspaceCommands } from "./workspace/discover.ts";

export interface Catalogue extends Found {
  names: Names;
}

/** Its entries include those that others hide. With `only`, it is complete for that name alone. */
export function readCatalogue(kind: string | undefined, launch: Launch, settings: Settings, only?: string): Catalogue {
  const reserved = definitions("runner").map(
    ({ name, description }): Entry => ({ name, description, source: "reserved" }),
  );
  const native = listNative(kind, launch);
  const scan = new Scan();
  const workspace = workspaceCommands(scan, launch, settings.command_folders, only);
  return {
    names: new Names(reserved, native.entries, workspace),
    entries: [...reserved, ...native.entries, ...workspace],
    skipped: [...native.skipped, ...scan.skipped],
    cut: native.cut || scan.cut,
  };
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
