// An outsider comes from a parent above the trusted folder, or from an added folder that is no parent.
import { basename, relative } from "node:path";
import { isWithin } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import type { Candidate } from "./candidate.ts";
import type { Setup } from "./setup.ts";

/** An outsider gives way to a plugin, and to any other skill that renames itself to its name, in any letter case. */
export function withoutIntruders(
  candidates: Candidate[],
  inPlugins: Candidate[],
  { cwd, trust }: Setup,
  scan: Scan,
): Candidate[] {
  const isRemote = ({ folder }: Candidate): boolean =>
    folder?.origin === "added" || (folder?.origin === "project" && folder.owner !== cwd);
  if (!candidates.some(isRemote)) return candidates;

  const isOutsider = ({ folder }: Candidate): boolean =>
    (folder?.origin === "added" || folder?.origin === "project") &&
    (isWithin(cwd, folder.owner) ? trust.stopsBelow(folder.owner) : folder.origin === "added");
  const askers = new Map<string | undefined, Candidate>();
  for (const skill of candidates.toReversed()) {
    if (skill.nickname !== undefined && skill.nickname !== skill.key) askers.set(skill.nickname.toLowerCase(), skill);
  }
  return candidates.flatMap((candidate) => {
    const { key, path } = candidate;
    const plugin = key.includes(":") && inPlugins.find((other) => other.key === key || other.nickname === key);
    if (plugin && isOutsider(candidate)) return scan.skip(path, "shadowed", `/${key} is ${plugin.path}`) ?? [];
    const rival = [key, candidate.nickname]
      .map((name) => askers.get(name?.toLowerCase()))
      .find((asker) => asker && asker.folder !== candidate.folder && isOutsider(candidate) && !isOutsider(asker));
    if (!rival) return candidate;
    return scoped(candidate, cwd) ?? scan.skip(path, "shadowed", `/${rival.nickname} is ${rival.path}`) ?? [];
  });
}

/** What comes from an added folder that is no parent can fall back on a name that starts with that folder's. */
export function scoped(candidate: Candidate, cwd: string): Candidate | undefined {
  const { folder, key } = candidate;
  if (folder?.origin !== "added" || isWithin(cwd, folder.owner) || key.includes(":")) return undefined;
  const label = isWithin(folder.owner, cwd) ? relative(cwd, folder.owner) : basename(folder.owner);
  return { ...candidate, key: `${label}:${key}`, unscopedKey: key, nickname: undefined };
}
