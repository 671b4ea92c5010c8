import type { Scan } from "../../files/scan.ts";
import { children, type Item, itemAt } from "../../files/walk.ts";
import { MANIFEST_FOLDERS } from "./manifest.ts";

/** Codex's own limits, for each root. */
const MAX_DEPTH = 6;
const MAX_FOLDERS = 2_000;
const MAX_ENTRIES = 20_000;

/** Nobody looks for a skill of theirs in these dot folders. `.system` is a root of its own. */
const SKIPPED_SILENTLY = [".system", ".git", ...MANIFEST_FOLDERS];

export interface SkillFile {
  file: Item;
  /** All that its folder holds. */
  beside: Item[];
}

/** Every SKILL.md under a root. The search is breadth first and enters a folder once, however many links lead to it. */
export function findSkillFiles(scan: Scan, root: string): SkillFile[] {
  const start = itemAt(scan, root);
  if (!start) return [];
  const found: SkillFile[] = [];
  // A Map's iteration takes in what is added meanwhile, so this is both the queue and the folders seen.
  const folders = new Map([[start.real, start]]);
  let entries = 0;
  for (const folder of folders.values()) {
    const beside = children(scan, folder);
    for (const item of beside) {
      if (++entries > MAX_ENTRIES) {
        scan.skip(folder.path, "ignored", `Codex stops here, after ${MAX_ENTRIES} files and folders under ${root}`);
        return found;
      }
      if (
        item.isFolder ? folders.has(item.real) || SKIPPED_SILENTLY.includes(item.name) : !/^skill\.md$/i.test(item.name)
      )
        continue;
      const whyNot = item.isFolder ? whyNotEntered(item, folders.size) : whyNotRead(item);
      if (whyNot) scan.skip(item.path, "ignored", whyNot);
      else if (item.isFolder) folders.set(item.real, item);
      else found.push({ file: item, beside });
    }
  }
  return found;
}

function whyNotEntered({ name, depth }: Item, entered: number): string | undefined {
  if (name.startsWith(".")) return "Codex does not search dot folders";
  if (depth > MAX_DEPTH) return `Codex searches only ${MAX_DEPTH} folders deep`;
  return entered >= MAX_FOLDERS ? `Codex searches only ${MAX_FOLDERS} folders under one root` : undefined;
}

function whyNotRead({ name, isLink }: Item): string | undefined {
  if (name !== "SKILL.md") return "its name must be spelt SKILL.md";
  return isLink ? "Codex follows a link to a skill's folder, but not to its SKILL.md" : undefined;
}
