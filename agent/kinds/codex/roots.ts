import { dirname, join } from "node:path";
import { exists } from "../../files/disk.ts";
import { foldersUpTo } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import { children } from "../../files/walk.ts";
import type { Entry } from "../entry.ts";
import { ADMIN_FOLDER, type Config, disablingSetting } from "./config.ts";
import { type PluginRoot, pluginRoots } from "./plugins.ts";

/** A folder that is searched for skills. */
export interface Root extends Pick<Entry, "source" | "scope">, Partial<PluginRoot> {
  folder: string;
  /** Of two skills with one name, the lower rank wins. */
  rank: number;
}

const PROJECT = { rank: 0, source: "skill", scope: "project" } as const;
const USER = { rank: 1, source: "skill", scope: "user" } as const;
const PLUGIN = { rank: 1, source: "plugin", scope: "user" } as const;
const BUNDLED = { rank: 2, source: "builtin" } as const;
const ADMIN = { rank: 3, source: "skill" } as const;

/** A file that two roots reach belongs to the first, so a project's link to a user's skill stays the user's. */
export function skillRoots(scan: Scan, config: Config): Root[] {
  const { home, codexHome, projectFolders, sharedFolders } = config;
  const bundlingDisabledBy = disablingSetting(config, "skills", "bundled", "enabled");
  const roots: Root[] = [
    ...projectFolders.map((folder) => ({ ...PROJECT, folder: join(folder, "skills") })),
    { ...USER, folder: join(codexHome, "skills") },
    { ...USER, folder: join(home, ".agents/skills") },
    { ...BUNDLED, folder: join(codexHome, "skills/.system"), disabledBy: bundlingDisabledBy },
    { ...ADMIN, folder: join(ADMIN_FOLDER, "skills") },
    ...pluginRoots(scan, config).map((root) => ({ ...PLUGIN, ...root })),
    ...sharedFolders.map((folder) => ({ ...PROJECT, folder: join(folder, "skills") })),
  ];
  const seen = new Set<string>();
  return roots.filter(({ folder }) => !seen.has(folder) && seen.add(folder));
}

/** Places where people expect Codex to look. */
export function explainUnread(scan: Scan, { home, codexHome, projectFolders, sharedFolders }: Config): void {
  for (const { path } of [codexHome, ...projectFolders].flatMap((folder) => children(scan, join(folder, "prompts")))) {
    scan.skip(path, "ignored", "Codex no longer reads custom prompts; a skill can take its place");
  }
  const top = dirname(sharedFolders[0] as string);
  for (const folder of foldersUpTo(top).filter((above) => above !== top && above !== home)) {
    const path = join(folder, ".agents/skills");
    if (exists(path)) scan.skip(path, "ignored", `Codex takes ${top} for the project's root, and looks no higher`);
  }
}
