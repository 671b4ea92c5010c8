import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { realPath } from "../../files/disk.ts";
import type { Launch } from "../../files/launch.ts";
import { homeOf } from "../../files/launch.ts";
import { expandPath, findRoot, foldersUpTo, isWithin } from "../../files/paths.ts";
import type { Repository } from "./mentions.ts";

const COMMANDS = ".agents/commands";

export interface Folder {
  path: string;
  /** Present if its files came with a repository, and so are not trusted. */
  repository?: Repository;
}

/** In order of precedence. Outside a git repository, the pane's folder stands for one. */
export function commandFolders(launch: Launch, configured: readonly string[]): Folder[] {
  const cwd = realPath(launch.cwd);
  const home = realPath(homeOf(launch));
  const gitRoot = findRoot(cwd);
  const repository = { root: gitRoot ?? cwd, cwd };
  const isCheckedOut = (path: string): boolean => !!gitRoot && !isWithin(home, gitRoot) && isWithin(path, gitRoot);

  const folders: Folder[] = [
    ...foldersUpTo(cwd, repository.root)
      .filter((folder) => folder !== home)
      .map((folder) => ({ path: join(folder, COMMANDS), repository })),
    { path: join(home, COMMANDS) },
    ...configured.map((setting) => {
      const path = expandPath(setting, cwd, homedir());
      const isRelative = !isAbsolute(setting) && !/^~(\/|$)/.test(setting);
      return isRelative || isCheckedOut(path) ? { path, repository } : { path };
    }),
  ];
  return folders.filter(({ path }, index) => folders.findIndex((first) => first.path === path) === index);
}
