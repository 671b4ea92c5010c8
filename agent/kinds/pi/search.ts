// How pi searches a folder for prompts or skills.

import type { Ignore } from "ignore";
import { exists } from "../../files/disk.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asStart, type Item, itemAt, walk } from "../../files/walk.ts";
import { ignore } from "../../system/libraries.ts";
import type { Entry } from "../entry.ts";

/** The two things that pi makes commands of. Each word is also the name of a folder and of a setting. */
export type Resource = "prompts" | "skills";

/** A file that pi has found, but not yet read. */
export interface FoundFile {
  file: Item;
  /** Absent for a file named by an argument. */
  scope?: Entry["scope"];
  isPackaged?: boolean;
  /** What switches it off. */
  disabledBy?: string;
}

const IGNORE_FILES = [".gitignore", ".ignore", ".fdignore"];

/** Why a folder or a Markdown file is passed over, if it is. */
type Rule = (item: Item) => string | undefined;

const RULES = {
  prompts: () => undefined,
  topPrompts: ({ isFolder }) => (isFolder ? "only files directly in prompts/ are read" : undefined),
  skills: ({ isFolder, depth }) => (isFolder || depth === 1 ? undefined : "in a subfolder, only SKILL.md is a skill"),
  sharedSkills: ({ isFolder, depth }) => (isFolder || depth > 1 ? undefined : "a skill here needs a folder"),
} satisfies Record<string, Rule>;

export type Search = keyof typeof RULES;

/** What a path from a setting or a package stands for: that file, or the files found in that folder. */
export function filesAt(scan: Scan, path: string | Item, resource: Resource): Item[] {
  const item = typeof path === "string" ? itemAt(scan, path) : path;
  if (!item) return [];
  return item.isFolder ? search(scan, asStart(item), resource) : [item];
}

export function search(scan: Scan, root: Item | string, kind: Search): Item[] {
  const rootPath = typeof root === "string" ? root : root.path;
  const findsSkills = kind === "skills" || kind === "sharedSkills";
  const rule: Rule = RULES[kind];
  let ignored: Ignore | undefined;
  const isKept = (item: Item, whyNot?: string): boolean => {
    const isIgnored = !whyNot && ignored?.ignores(item.isFolder ? `${item.relative}/` : item.relative);
    const detail = isIgnored ? `an ignore file in ${rootPath} matches it` : whyNot;
    if (detail) scan.skip(item.path, "ignored", detail);
    return !detail;
  };

  return walk(scan, root, (items) => {
    const patterns = ignorePatterns(scan, items);
    if (patterns.length > 0) ignored = (ignored ?? ignore()()).add(patterns);
    const skill = findsSkills ? items.find(({ name, isFolder }) => name === "SKILL.md" && !isFolder) : undefined;
    if (skill && isKept(skill)) {
      explainInnerSkills(scan, skill, items);
      return [skill];
    }
    const isMeant = ({ name, isFolder }: Item): boolean => isFolder || /\.(?:md|mdx|markdown)$/i.test(name);
    return items.filter((item) => item !== skill && isMeant(item) && isKept(item, wrongName(item) ?? rule(item)));
  });
}

function explainInnerSkills(scan: Scan, skill: Item, beside: Item[]): void {
  for (const { path, isFolder } of beside) {
    if (!isFolder || !exists(`${path}/SKILL.md`)) continue;
    scan.skip(`${path}/SKILL.md`, "shadowed", `pi searches no further than ${skill.path}`);
  }
}

function wrongName({ name, isFolder }: Item): string | undefined {
  if (name.startsWith(".") || name === "node_modules") return "dot files and node_modules are skipped";
  return isFolder || name.endsWith(".md") ? undefined : "its name does not end in .md";
}

/** Unlike git, pi keeps one list for the whole search, and puts each pattern's folder in front of it. */
function ignorePatterns(scan: Scan, items: Item[]): string[] {
  return items
    .filter(({ name, isFolder }) => !isFolder && IGNORE_FILES.includes(name))
    .sort((a, b) => IGNORE_FILES.indexOf(a.name) - IGNORE_FILES.indexOf(b.name))
    .flatMap((file) => {
      const folder = file.relative.slice(0, -file.name.length);
      return (readText(scan, file) ?? "")
        .split(/\r?\n/)
        .filter((line) => /^\s*[^\s#]/.test(line))
        .map((line) => line.replace(/^(?:(!)|\\(?=!))?\/?/, (_, negation = "") => negation + folder));
    });
}
