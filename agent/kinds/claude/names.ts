// Settles who gets which name.
import { recordShadowed } from "../../discovery/names.ts";
import type { Scan } from "../../discovery/scan.ts";
import { asFields } from "../../discovery/values.ts";
import type { Entry } from "../kind.ts";
import { BUILTIN_NAMES, REPLACEABLE_BY_WORKFLOW } from "./builtin-switches.ts";
import type { Candidate } from "./candidate.ts";
import { describeSetting } from "./settings.ts";
import type { Setup } from "./setup.ts";

const UNTYPABLE = /[\s<>\p{Cc}\p{Cf}]|^$|:$/u;
const RESERVED = /^anthropic-skills(?::|$)/i;

/** Takes the candidates highest rank first. One that is hidden or off still holds its names. */
export function nameEntries(candidates: Candidate[], setup: Setup, scan: Scan): Entry[] {
  const holders = claimKeys(candidates, scan);
  const nicknames = new Set<string>();
  const isFree = (name: string): boolean =>
    !holders.has(name) &&
    !nicknames.has(name) &&
    !UNTYPABLE.test(name) &&
    (!BUILTIN_NAMES.has(name) || scan.disabledBuiltins.has(name));
  const claim = (name: string | undefined): name is string =>
    name !== undefined && isFree(name) && !!nicknames.add(name);
  const overrides = asFields(setup.settings.skillOverrides);

  const entries: Entry[] = [];
  const shortNames = new Map<Entry, string>();
  for (const [key, candidate] of holders) {
    const { nickname, shortName, description, hint, source, scope, path } = candidate;
    const name = claim(nickname) ? nickname : key;
    if (BUILTIN_NAMES.has(key)) scan.disabledBuiltins.add(key);
    if (candidate.isHidden) scan.skip(path, "disabled", "its frontmatter has user-invocable, and not as true");
    else if (source !== "plugin" && overrides[key] === "off") {
      scan.skip(path, "disabled", describeSetting(setup.layers, "skillOverrides", key));
    } else if (UNTYPABLE.test(name)) scan.skip(path, "ignored", `the name "${name}" cannot be typed`);
    else {
      const entry: Entry = { name, description, argument_hint: hint, source, scope, path };
      if (name !== key && !UNTYPABLE.test(key)) entry.aliases = [key];
      if (shortName !== undefined) shortNames.set(entry, shortName);
      entries.push(entry);
    }
  }
  for (const [entry, shortName] of shortNames) {
    if (claim(shortName)) entry.aliases = [shortName, ...(entry.aliases ?? [])];
  }
  return entries;
}

function claimKeys(candidates: Candidate[], scan: Scan): Map<string, Candidate> {
  const holders = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const { key, nickname, spareKey, path } = candidate;
    const holder = holders.get(key);
    if (RESERVED.test(key) || (nickname !== undefined && RESERVED.test(nickname))) {
      scan.skip(path, "ignored", "Claude Code reserves the name anthropic-skills");
    } else if (candidate.isWorkflow && BUILTIN_NAMES.has(key) && !yieldsToWorkflow(key, scan)) {
      recordShadowed(scan, { name: key, path }, { name: key });
    } else if (!holder) holders.set(key, candidate);
    else if (spareKey !== undefined && !holders.has(spareKey))
      holders.set(spareKey, { ...candidate, nickname: undefined });
    else recordShadowed(scan, { name: key, path }, { name: key, path: holder.path });
  }
  return holders;
}

function yieldsToWorkflow(builtin: string, scan: Scan): boolean {
  return REPLACEABLE_BY_WORKFLOW.includes(builtin) || scan.disabledBuiltins.has(builtin);
}
