// Which file gets which name, and the names that Claude Code refuses.

import { basename, relative } from "node:path";
import { isWithin } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import { asFields } from "../../files/values.ts";
import type { Entry } from "../entry.ts";
import {
  BUILTIN_BY_NAME_OR_ALIAS,
  BUILTIN_NAMES,
  missingBuiltins,
  REPLACEABLE_BY_WORKFLOW,
  workflowSwitch,
} from "./builtin-switches.ts";
import type { Candidate } from "./candidate.ts";
import { describeSetting } from "./settings.ts";
import type { Setup } from "./setup.ts";

const UNTYPABLE = /[\s\p{Cc}\p{Cf}]|^$/u;
const PLAIN = /^[\w.:-]+$/;

/** Takes the candidates highest rank first. One that is hidden, off or shadowed still holds its frontmatter name. */
export function nameEntries(candidates: Candidate[], setup: Setup, scan: Scan): Entry[] {
  const keyOwners = claimKeys(candidates, setup, scan);
  const missing = missingBuiltins(setup);
  const isFree = (name: string): boolean =>
    !keyOwners.has(name) &&
    !UNTYPABLE.test(name) &&
    !REFUSED.test(name) &&
    (!BUILTIN_NAMES.has(name) || missing.includes(name));
  const frontmatterNameOwners = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const { key, frontmatterName } = candidate;
    if (frontmatterName === undefined || frontmatterNameOwners.has(frontmatterName) || !isFree(frontmatterName))
      continue;
    // An added folder's skill gives up its frontmatter name along with its key.
    if (keyOwners.get(key) === candidate || !withFolderPrefix(candidate, setup.cwd))
      frontmatterNameOwners.set(frontmatterName, candidate);
  }
  const overrides = asFields(setup.settings.skillOverrides);

  const entries: Entry[] = [];
  /** What keeps a plugin's entry from its short name, besides keys and built-ins. */
  const inUse = new Set<string>();
  const shortNames = new Map<Entry, string>();
  for (const [key, candidate] of keyOwners) {
    const { frontmatterName, shortName, unprefixedKey = key, description, hint, source, scope, path } = candidate;
    const name =
      frontmatterName !== undefined && frontmatterNameOwners.get(frontmatterName) === candidate ? frontmatterName : key;
    const switchedBy = overrides[key] === undefined ? unprefixedKey : key;
    if (unprefixedKey !== key) inUse.add(unprefixedKey);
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
    const isTaken = BUILTIN_BY_NAME_OR_ALIAS.has(shortName.toLowerCase()) || inUse.has(shortName);
    if (!isTaken && isFree(shortName)) entry.aliases = [shortName, ...(entry.aliases ?? [])];
  }
  return entries;
}

function claimKeys(candidates: Candidate[], setup: Setup, scan: Scan): Map<string, Candidate> {
  const keyOwners = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const { key, source, path } = candidate;
    const owner = keyOwners.get(key);
    const fallback = owner && source === "skill" ? withFolderPrefix(candidate, setup.cwd) : undefined;
    if (!owner) keyOwners.set(key, candidate);
    else if (fallback && !keyOwners.has(fallback.key)) keyOwners.set(fallback.key, fallback);
    else recordShadowed(scan, { name: key, path }, { name: key, path: owner.path });
  }
  return keyOwners;
}

function staysAsAlias(key: string, source: Entry["source"]): boolean {
  return source === "plugin"
    ? !UNTYPABLE.test(key)
    : PLAIN.test(key) && !BUILTIN_BY_NAME_OR_ALIAS.has(key.toLowerCase());
}

/**
 * A file is from outside if its folder is a parent above the trusted folder, or an added folder that is no parent.
 * It loses its name to a plugin's entry, and to any other skill whose frontmatter asks for it, in any letter case.
 */
export function resolveOutsideCollisions(
  candidates: Candidate[],
  inPlugins: Candidate[],
  { cwd, trust }: Setup,
  scan: Scan,
): Candidate[] {
  const mayBeFromOutside = ({ folder }: Candidate): boolean =>
    folder?.origin === "added" || (folder?.origin === "project" && folder.owner !== cwd);
  if (!candidates.some(mayBeFromOutside)) return candidates;

  const isFromOutside = ({ folder }: Candidate): boolean =>
    (folder?.origin === "added" || folder?.origin === "project") &&
    (isWithin(cwd, folder.owner) ? trust.stopsBelow(folder.owner) : folder.origin === "added");
  const renamedSkills = new Map<string | undefined, Candidate>();
  for (const skill of candidates.toReversed()) {
    if (skill.frontmatterName !== undefined && skill.frontmatterName !== skill.key)
      renamedSkills.set(skill.frontmatterName.toLowerCase(), skill);
  }
  return candidates.flatMap((candidate) => {
    const { key, path } = candidate;
    const plugin = key.includes(":") && inPlugins.find((other) => other.key === key || other.frontmatterName === key);
    if (plugin && isFromOutside(candidate)) return scan.skip(path, "shadowed", `/${key} is ${plugin.path}`) ?? [];
    const rival = [key, candidate.frontmatterName]
      .map((name) => renamedSkills.get(name?.toLowerCase()))
      .find((skill) => skill && skill.folder !== candidate.folder && isFromOutside(candidate) && !isFromOutside(skill));
    if (!rival) return candidate;
    return (
      withFolderPrefix(candidate, cwd) ??
      scan.skip(path, "shadowed", `/${rival.frontmatterName} is ${rival.path}`) ??
      []
    );
  });
}

/** What comes from an added folder that is no parent can fall back on a name that starts with that folder's. */
function withFolderPrefix(candidate: Candidate, cwd: string): Candidate | undefined {
  const { folder, key } = candidate;
  if (folder?.origin !== "added" || isWithin(cwd, folder.owner) || key.includes(":")) return undefined;
  const label = isWithin(folder.owner, cwd) ? relative(cwd, folder.owner) : basename(folder.owner);
  return { ...candidate, key: `${label}:${key}`, unprefixedKey: key, frontmatterName: undefined };
}

/** A file with such a key does not load, whatever its frontmatter name. Workflows are exempt, outside plugins. */
const REFUSED = /[<>\p{Cc}\p{Cf}]|:$/u;
const RESERVED = /^(?:anthropic-skills(?::|$)|claude-api$|workflow-authoring$)/i;

export function withoutRefused(candidates: Candidate[], scan: Scan): Candidate[] {
  return candidates.filter(({ key, isWorkflow, source, path }) => {
    if (!REFUSED.test(key) || (isWorkflow && source !== "plugin")) return true;
    return scan.skip(path, "ignored", `Claude Code refuses the name ${JSON.stringify(key)}`);
  });
}

/** These are dropped last, so a file from outside still loses its name to one. */
export function withoutReserved(candidates: Candidate[], setup: Setup, scan: Scan): Candidate[] {
  return candidates.filter((candidate) => {
    const { key, frontmatterName = key, path } = candidate;
    const name = isReserved(key, candidate, setup) ? key : frontmatterName;
    return !isReserved(name, candidate, setup) || scan.skip(path, "ignored", `Claude Code reserves the name ${name}`);
  });
}

/** The user's files can replace any built-in. A project's cannot replace two of them, and its workflows only a few. */
function isReserved(name: string, { scope, isWorkflow }: Candidate, setup: Setup): boolean {
  const builtin = isWorkflow && scope === "project" ? BUILTIN_BY_NAME_OR_ALIAS.get(name) : undefined;
  if (builtin && !REPLACEABLE_BY_WORKFLOW.includes(builtin)) return !missingBuiltins(setup).includes(builtin);
  if (!RESERVED.test(name)) return false;
  if (/^anthropic/i.test(name)) return true;
  return scope === "project" && !(/^workflow/i.test(name) && workflowSwitch(setup));
}
