import { readMarkdown } from "../../files/frontmatter.ts";
import type { Scan } from "../../files/scan.ts";
import { childOf, type Item } from "../../files/walk.ts";
import { type Candidate, candidateFrom } from "./candidate.ts";
import { type Folder, scopeOf } from "./folders.ts";
import { isDormant, nameOf, SKILL_FILE } from "./frontmatter.ts";
import type { Setup } from "./setup.ts";

/** Where Claude Code keeps the skills that it syncs from an account. */
const RESERVED_FOLDER = /^(?:synced|anthropic-skills)\.*$/i;

export const NO_SKILL = "a skill is a folder with a SKILL.md directly inside it";

/** The skill in `item`, one entry of a `skills` folder. */
export function skillIn(item: Item, folder: Folder, { isBare }: Setup, scan: Scan): Candidate | undefined {
  if (RESERVED_FOLDER.test(item.name)) return scan.skip(item.path, "ignored", "Claude Code reserves this folder name");
  const file = item.isFolder ? childOf(scan, item, "SKILL.md") : undefined;
  if (!file) return scan.skip(item.path, "ignored", NO_SKILL);
  const markdown = readMarkdown(scan, file, SKILL_FILE);
  if (!markdown) return undefined;
  if (!isBare && isDormant(markdown))
    return scan.skip(file.path, "disabled", "`paths` holds it back until a matching file is used");

  const skill = candidateFrom(scan, item.name, { source: "skill", scope: scopeOf(folder), folder }, file, markdown);
  skill.nickname = nameOf(markdown);
  return skill;
}
