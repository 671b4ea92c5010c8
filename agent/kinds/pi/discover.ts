import { firstOfEachName, recordShadowed } from "../../discovery/names.ts";
import { markNeedsReload } from "../../discovery/reload.ts";
import type { Scan } from "../../discovery/scan.ts";
import type { BuiltinBook, Entry, Launch } from "../kind.ts";
import builtins from "./builtins.json" with { type: "json" };
import { readPrompt, readSkill } from "./markdown.ts";
import { NPM_VARIABLES } from "./package-location.ts";
import { readPackages } from "./packages.ts";
import { readSetup } from "./settings.ts";
import { filesOf } from "./sources.ts";

export const variables = ["HOME", "PI_CODING_AGENT_DIR", ...NPM_VARIABLES];

/** pi answers these itself, though its menu does not show them. */
const HIDDEN_BUILTINS = ["debug", "arminsayshi", "dementedelves"];
const BUILTIN_NAMES = new Set([...(builtins as BuiltinBook).commands.map(({ name }) => name), ...HIDDEN_BUILTINS]);

export function discover(launch: Launch, scan: Scan): Entry[] {
  const setup = readSetup(scan, launch);
  const packages = readPackages(scan, setup);
  // A skill is tried before a prompt, so it wins over a file named `skill:name.md`.
  const found = [
    ...filesOf(scan, setup, packages, "skills").map((candidate) => readSkill(scan, candidate)),
    ...filesOf(scan, setup, packages, "prompts").map((candidate) => readPrompt(scan, candidate)),
  ].filter((entry) => entry !== undefined);
  const entries = markNeedsReload(
    found.filter((entry) => canBeTyped(scan, entry)),
    launch,
  );
  // Until a reload, a name keeps meaning the file that pi started with.
  entries.sort((a, b) => Number(a.needs_reload ?? false) - Number(b.needs_reload ?? false));
  return firstOfEachName(scan, entries);
}

function canBeTyped(scan: Scan, entry: Entry & { path: string }): boolean {
  if (BUILTIN_NAMES.has(entry.name)) recordShadowed(scan, entry, { name: entry.name });
  else if (!/^\S+$/.test(entry.name)) scan.skip(entry.path, "ignored", "its name is empty or holds white space");
  else return true;
  return false;
}
