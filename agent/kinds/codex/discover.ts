// Codex has no commands of the user's own: only skills, typed as `$name`.

import type { Launch } from "../../files/launch.ts";
import type { Scan } from "../../files/scan.ts";
import type { Entry } from "../entry.ts";
import { readConfig } from "./config.ts";
import { prefixFinder } from "./manifest.ts";
import { explainUnread, skillRoots } from "./roots.ts";
import { type Skill, skillSwitches, skillsIn } from "./skills.ts";

export const variables = ["HOME", "CODEX_HOME"];

/** Codex takes these for shell variables, in any letter case. */
const NOT_MENTIONS = /^(?:PATH|HOME|USER|SHELL|PWD|TMPDIR|TEMP|TMP|LANG|TERM|XDG_CONFIG_HOME)$/i;

export function discover(launch: Launch, scan: Scan): Entry[] {
  const config = readConfig(scan, launch);
  if (!config) return [];
  explainUnread(scan, config);

  const prefixOf = prefixFinder(scan);
  const disablingRule = skillSwitches(config);
  const skills = skillRoots(scan, config).flatMap((root) => skillsIn(scan, root, prefixOf));
  const seen = new Set<string>();
  const usable = skills.filter((skill) => {
    if (seen.has(skill.path)) return false;
    seen.add(skill.path);
    if (isReplacedByRealSkill(scan, skill, skills)) return false;
    const setting = disablingRule(skill);
    if (setting) scan.skip(skill.path, "disabled", setting);
    return !setting && canBeMentioned(scan, skill);
  });
  return winners(scan, usable).map(({ name, description, path, root: { source, scope } }) => ({
    name,
    description,
    source,
    scope,
    trigger: "$",
    path,
  }));
}

function isReplacedByRealSkill(
  scan: Scan,
  { name, path, root: { realSkillFolders } }: Skill,
  skills: Skill[],
): boolean {
  const real =
    realSkillFolders && skills.find((other) => other.name === name && realSkillFolders.includes(other.root.folder));
  if (real) scan.skip(path, "shadowed", `its plugin has a skill of this name, ${real.path}`);
  return real !== undefined;
}

function canBeMentioned(scan: Scan, { name, path }: Skill): boolean {
  if (NOT_MENTIONS.test(name)) scan.skip(path, "ignored", `Codex takes $${name} for a shell variable`);
  else if (!/^[\w:-]+$/.test(name)) scan.skip(path, "ignored", "only ASCII letters, digits, _, - and : can follow a $");
  else return true;
  return false;
}

/** A mention takes the skill of the nearest scope, and within that, the one whose path sorts first. */
function winners(scan: Scan, skills: Skill[]): Skill[] {
  const sortKey = ({ root, path }: Skill): string => root.rank + path.replaceAll("/", "\0");
  const best = new Map<string, Skill>();
  for (const skill of skills) {
    const rival = best.get(skill.name);
    if (!rival || sortKey(skill) < sortKey(rival)) best.set(skill.name, skill);
  }
  for (const skill of skills) {
    const winner = best.get(skill.name);
    if (winner !== skill) scan.skip(skill.path, "shadowed", `$${skill.name} is ${winner?.path}`);
  }
  return [...best.values()];
}
