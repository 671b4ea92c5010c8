import type { Scan } from "../../files/scan.ts";
import { type Item, walk } from "../../files/walk.ts";
import type { FoundEntry, Startup } from "../startup.ts";
import type { ReadFrontmatter } from "./frontmatter.ts";
import type { Place, Places } from "./places.ts";

/** A folder to search for skills. `via` is the config file that lists it. */
export interface SkillRoot extends Place {
  via?: string;
}

/** Every SKILL.md, at any depth. Which of two with one name OpenCode keeps varies from start to start. */
export function findSkills(
  { scan }: Startup,
  places: Places,
  listed: SkillRoot[],
  readFrontmatter: ReadFrontmatter,
): FoundEntry[] {
  const own = places.configFolders.flatMap(({ path, scope }) => [
    { path: `${path}/skill`, scope },
    { path: `${path}/skills`, scope },
  ]);
  const seen = new Set<string>();
  const search = ({ path, scope, via }: SkillRoot, entersDotFolders: boolean): FoundEntry[] =>
    skillFiles(scan, path, entersDotFolders).flatMap((file) => {
      if (seen.has(file.path)) return [];
      seen.add(file.path);
      const skill = readSkill(scan, file, readFrontmatter);
      return skill ? [{ ...skill, source: "skill", scope, path: file.path, via }] : [];
    });
  return [
    ...places.sharedSkills.flatMap((root) => search(root, true)),
    ...[...own, ...listed].flatMap((root) => search(root, false)),
  ];
}

function skillFiles(scan: Scan, root: string, entersDotFolders: boolean): Item[] {
  const isWanted = ({ name, path, isFolder }: Item): boolean | undefined => {
    if (isFolder) return entersDotFolders || !name.startsWith(".") || scan.skip(path, "ignored", "it is a dot folder");
    if (name === "SKILL.md") return true;
    return name.toLowerCase() === "skill.md" && scan.skip(path, "ignored", "its name must be SKILL.md, in capitals");
  };
  return walk(scan, root, (items) => items.filter(isWanted));
}

function readSkill(scan: Scan, file: Item, read: ReadFrontmatter): { name: string; description?: string } | undefined {
  const markdown = read(file);
  if (!markdown) return undefined;
  const { fields, fault } = markdown;
  const { name, description } = fields;
  if (fault) return scan.skip(file.path, "broken", fault.message, fault.line);
  if (typeof name !== "string") return scan.skip(file.path, "broken", "its frontmatter needs a name that is a string");
  if (description !== undefined && typeof description !== "string") {
    return scan.skip(file.path, "broken", "its description is not a string");
  }
  // OpenCode keeps its commands in a plain object, where `toString` and the like look taken.
  if (name in Object.prototype) return scan.skip(file.path, "ignored", "OpenCode loses a skill of this name");
  return { name, description };
}
