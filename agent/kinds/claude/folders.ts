import { join } from "node:path";
import { exists } from "../../files/disk.ts";
import { foldersUpTo } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import { type Item, itemAt } from "../../files/walk.ts";
import { isYes, MANAGED_FOLDER, type Setup } from "./setup.ts";

export type Part = "skills" | "commands" | "workflows";

const UNREAD = Object.entries({
  ".agents/skills": "Claude Code reads these only through links in .claude/skills",
  ".claude/command": "the folder's name must be commands",
  ".claude/skill": "the folder's name must be skills",
});

export interface Folder {
  item: Item;
  origin: "managed" | "user" | "project" | "added";
  /** The folder that holds its `.claude`, or the user's config folder. */
  owner: string;
}

/** The folders of one part that exist and are read, highest rank first. */
export function foldersOf(part: Part, setup: Setup, scan: Scan): Folder[] {
  const at = (origin: Folder["origin"], owners: string[]): Folder[] =>
    owners.flatMap((owner) => {
      const path = `${owner}/${origin === "user" ? "" : ".claude/"}${part}`.replace("//", "/");
      const item = exists(path) ? itemAt(scan, path) : undefined;
      const setting = item && disabledBy(part, origin, owner, setup);
      if (setting) scan.skip(path, "disabled", setting);
      return item && !setting ? [{ item, origin, owner }] : [];
    });
  const user = at("user", [setup.config]);
  const project = at("project", projectFolders(part, setup));
  if (part === "workflows") return [...project, ...user];
  return [...at("managed", [MANAGED_FOLDER]), ...user, ...project, ...at("added", setup.addedFolders)];
}

/** Places where people expect Claude Code to look. */
export function explainUnread({ cwd, home, repository }: Setup, scan: Scan): void {
  for (const owner of new Set([repository?.root ?? cwd, home])) {
    for (const [name, detail] of UNREAD) {
      if (exists(`${owner}/${name}`)) scan.skip(`${owner}/${name}`, "ignored", detail);
    }
  }
}

export function scopeOf({ origin }: Folder): "user" | "project" {
  return origin === "managed" || origin === "user" ? "user" : "project";
}

function projectFolders(part: Part, { cwd, home, repository, addedFolders }: Setup): string[] {
  const chain = foldersUpTo(cwd, repository?.root);
  const folders = chain.includes(home) ? chain.slice(0, chain.indexOf(home)) : chain;
  if (!repository || repository.main === repository.root || part === "workflows") return folders;
  const isSupplied = exists(join(repository.root, ".claude", part)) || addedFolders.includes(repository.main);
  return isSupplied ? folders : [...folders, repository.main];
}

function disabledBy(part: Part, origin: Folder["origin"], owner: string, setup: Setup): string | undefined {
  const source = origin === "added" ? "project" : origin;
  if (source !== "managed" && !setup.sources.has(source)) {
    return `--setting-sources or --restricted leaves out "${source}"`;
  }
  if (part === "workflows") {
    return origin === "project" && setup.trust.stopsBelow(owner) ? "it lies above the trusted folder" : undefined;
  }
  const isSkills = (from: Folder["origin"]): boolean => part === "skills" && origin === from;
  if (setup.isBare && !isSkills("added")) return "--bare or CLAUDE_CODE_SIMPLE is set";
  if (setup.isPluginsOnly && !isSkills("managed")) return "managed settings have strictPluginOnlyCustomization";
  if (isSkills("managed") && isYes(setup.env.CLAUDE_CODE_DISABLE_POLICY_SKILLS)) {
    return "CLAUDE_CODE_DISABLE_POLICY_SKILLS is set";
  }
  return undefined;
}
