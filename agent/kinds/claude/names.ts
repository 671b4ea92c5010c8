// Settles who gets which name.

import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import { asFields } from "../../files/values.ts";
import type { Entry } from "../entry.ts";
import { BUILTIN_NAMES, BUILTIN_WORDS, missingBuiltins } from "./builtin-switches.ts";
import type { Candidate } from "./candidate.ts";
import { scoped } from "./outsiders.ts";
import { REFUSED } from "./refusals.ts";
import { describeSetting } from "./settings.ts";
import type { Setup } from "./setup.ts";

const UNTYPABLE = /[\s\p{Cc}\p{Cf}]|^$/u;
const PLAIN = /^[\w.:-]+$/;

/** Takes the candidates highest rank first. One that is hidden, off or shadowed still holds its frontmatter name. */
export function nameEntries(candidates: Candidate[], setup: Setup, scan: Scan): Entry[] {
  const holders = claimKeys(candidates, setup, scan);
  const missing = missingBuiltins(setup);
  const isFree = (name: string): boolean =>
    !holders.has(name) &&
    !UNTYPABLE.test(name) &&
    !REFUSED.test(name) &&
    (!BUILTIN_NAMES.has(name) || missing.includes(name));
  const askers = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const { key, nickname } = candidate;
    if (nickname === undefined || askers.has(nickname) || !isFree(nickname)) continue;
    // An added folder's skill gives up its frontmatter name along with its key.
    if (holders.get(key) === candidate || !scoped(candidate, setup.cwd)) askers.set(nickname, candidate);
  }
  const overrides = asFields(setup.settings.skillOverrides);

  const entries: Entry[] = [];
  /** What keeps a plugin's entry from its short name, besides keys and built-ins. */
  const inUse = new Set<string>();
  const shortNames = new Map<Entry, string>();
  for (const [key, candidate] of holders) {
    const { nickname, shortName, unscopedKey = key, description, hint, source, scope, path } = candidate;
    const name = nickname !== undefined && askers.get(nickname) === candidate ? nickname : key;
    const switchedBy = overrides[key] === undefined ? unscopedKey : key;
    if (unscopedKey !== key) inUse.add(unscopedKey);
    if (BUILTIN_NAMES.has(key)) scan.disabledBuiltins.add(key);
    if (candidate.isHidden) scan.skip(path, "disabled", "its frontmatter has user-invocable, and not as true");
    else if (source !== "plugin" && overrides[switchedBy] === "off") {
      scan.skip(path, "disabled", describeSetting(setup.layers, "skillOverrides", switchedBy));
    } else if (UNTYPABLE.test(name)) scan.skip(path, "ignored", `the name ${JSON.stringify(name)} cannot be typed`);
    else {
      const entry: Entry = { name, description, argument_hint: hint, source, scope, path };
      if (name !== key) inUse.add(name);
      if (name !== key && staysAsAlias(key, source)) entry.aliases = [key];
      if (shortName !== undefined) shortNames.set(entry, shortName);
      entries.push(entry);
    }
  }
  for (const [entry, shortName] of shortNames) {
    const isTaken = BUILTIN_WORDS.has(shortName.toLowerCase()) || inUse.has(shortName);
    if (!isTaken && isFree(shortName)) entry.aliases = [shortName, ...(entry.aliases ?? [])];
  }
  return entries;
}

function claimKeys(candidates: Candidate[], setup: Setup, scan: Scan): Map<string, Candidate> {
  const holders = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const { key, source, path } = candidate;
    const holder = holders.get(key);
    const fallback = holder && source === "skill" ? scoped(candidate, setup.cwd) : undefined;
    if (!holder) holders.set(key, candidate);
    else if (fallback && !holders.has(fallback.key)) holders.set(fallback.key, fallback);
    else recordShadowed(scan, { name: key, path }, { name: key, path: holder.path });
  }
  return holders;
}

function staysAsAlias(key: string, source: Entry["source"]): boolean {
  return source === "plugin" ? !UNTYPABLE.test(key) : PLAIN.test(key) && !BUILTIN_WORDS.has(key.toLowerCase());
}
