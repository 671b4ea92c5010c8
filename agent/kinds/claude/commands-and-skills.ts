import { readMarkdown } from "../../files/frontmatter.ts";
import type { Scan } from "../../files/scan.ts";
import { childOf, type Item, walk } from "../../files/walk.ts";
import { type Candidate, candidateFrom } from "./candidate.ts";
import { type Folder, scopeOf } from "./folders.ts";
import { COMMAND_FILE, isDormant, nameOf, SKILL_FILE } from "./frontmatter.ts";
import type { Setup } from "./setup.ts";

export function commandsIn(folder: Folder, scan: Scan): Candidate[] {
  const place = { source: "command", scope: scopeOf(folder), folder } as const;
  const commands: Candidate[] = [];
  const files = walk(scan, folder.item, (items) => {
    const wanted = items.filter((item) => mayBeCommand(scan, item, /\.md$/));
    return besideSkillFile(scan, wanted, ({ isFolder }) => isFolder);
  });
  // Of `a/b.md` and `a:b.md`, the path that sorts first has the name.
  for (const file of files.sort((a, b) => (a.relative < b.relative ? -1 : 1))) {
    const markdown = readMarkdown(scan, file, COMMAND_FILE);
    if (markdown) commands.push(candidateFrom(scan, commandKey(file), place, file, markdown));
  }
  return commands;
}

/** Whether a file is read, or a folder entered. */
export function mayBeCommand(scan: Scan, { name, path, isFolder }: Item, ending: RegExp): true | undefined {
  if (isFolder) return name !== "node_modules" || scan.skip(path, "ignored", "node_modules is not searched");
  return ending.test(name) || scan.skip(path, "ignored", "a command's file name ends in .md");
}

/** Folders become namespaces, and a `SKILL.md` is named after its folder. */
export function commandKey(file: Item): string {
  const { parent, relative } = file;
  const path = parent && isSkillFile(file) ? parent.relative || parent.name : relative.replace(/\.md$/, "");
  return file.depth > 1 ? path.replaceAll("/", ":") : path;
}

/** A `SKILL.md` among commands hides what lies beside it, except for what `survives`. */
export function besideSkillFile(scan: Scan, items: Item[], survives: (item: Item) => boolean): Item[] {
  const skill = items.find(isSkillFile);
  if (!skill) return items;
  return items.filter(
    (item) =>
      item === skill || survives(item) || scan.skip(item.path, "ignored", `it is part of the skill ${skill.path}`),
  );
}

function isSkillFile({ name, isFolder }: Item): boolean {
  return name.length === 8 && !isFolder && name.toLowerCase() === "skill.md";
}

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
  skill.frontmatterName = nameOf(markdown);
  return skill;
}
