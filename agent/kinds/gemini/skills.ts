import type { Scan } from "../../files/scan.ts";
import { childOf, children, type Item } from "../../files/walk.ts";
import type { Startup } from "../startup.ts";
import type { Claim, Origin } from "./collisions.ts";
import type { Extension } from "./extensions.ts";
import type { Settings } from "./settings.ts";
import { readSkillFile } from "./skill-file.ts";

/** The SKILL.md in a folder, then those one level down, by name, backwards. */
export function skillsIn(scan: Scan, folder: string, settings: Settings, origin: Origin): Claim[] {
  const items = children(scan, folder).reverse();
  const files = [
    ...items.filter(({ name, isFolder }) => name === "SKILL.md" && !isFolder),
    ...items.filter(({ isFolder }) => isFolder).map((item) => skillFileIn(scan, item)),
  ];
  return files.map((file) => file && readSkill(scan, file, settings, origin)).filter((claim) => claim !== undefined);
}

/** Their descriptions can name the folders that an extension's other files can. */
export function extensionSkills(
  { launch, scan }: Startup,
  folder: string,
  settings: Settings,
  extension: Extension,
): Claim[] {
  const values = new Map([
    ["extensionPath", extension.path],
    ["workspacePath", launch.cwd],
    ["pathSeparator", "/"],
    ["/", "/"],
  ]);
  return skillsIn(scan, folder, settings, extension.origin).map((skill) => ({
    ...skill,
    description: skill.description?.replace(/\$\{([\w/]+)\}/g, (written, key: string) => values.get(key) ?? written),
  }));
}

/** Among skills there is no renaming: a later one takes the place of an earlier one of its name. */
export function withoutReplacedSkills(scan: Scan, claims: Claim[]): Claim[] {
  const skills = new Map<string, Claim>();
  for (const claim of claims) {
    if (claim.skill !== undefined) skills.set(claim.skill, claim);
  }
  for (const claim of claims) {
    const winner = claim.skill === undefined ? undefined : skills.get(claim.skill);
    // The winner may yet be renamed, so this gives no command's name.
    if (claim.path && winner && winner.path !== claim.path)
      scan.skip(claim.path, "shadowed", `the skill ${claim.skill} is ${winner.path}`);
  }
  return [...skills.values(), ...claims.filter(({ skill }) => skill === undefined)];
}

function skillFileIn(scan: Scan, folder: Item): Item | undefined {
  if (folder.name.startsWith(".") || folder.name === "node_modules") {
    return scan.skip(folder.path, "ignored", "dot folders and node_modules are not searched");
  }
  return childOf(scan, folder, "SKILL.md") ?? scan.skip(folder.path, "ignored", "it has no SKILL.md directly inside");
}

function readSkill(scan: Scan, file: Item, settings: Settings, origin: Origin): Claim | undefined {
  const written = readSkillFile(scan, file);
  if (!written) return undefined;
  const { path } = file;
  const skill = written.name.replace(/[:\\/<>*?"|]/g, "-");
  const disabledIn = settings.disabledSkills.get(skill.toLowerCase());
  if (disabledIn) return scan.skip(path, "disabled", `skills.disabled in ${disabledIn} names it`);
  const description = written.description || `Activate the ${skill} skill`;
  return { name: skill.trim().replace(/\s+/g, "-"), description, skill, path, ...origin };
}
