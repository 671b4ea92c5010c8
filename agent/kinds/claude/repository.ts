import { basename, dirname, join, resolve } from "node:path";
import { realPath } from "../../files/disk.ts";
import { findRoot } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { itemAt } from "../../files/walk.ts";

export interface Repository {
  root: string;
  /** The main checkout, if `root` is a linked worktree; otherwise `root` again. */
  main: string;
}

export function repositoryOf(scan: Scan, folder: string): Repository | undefined {
  const root = findRoot(folder);
  return root === undefined ? undefined : { root, main: mainCheckout(scan, root) ?? root };
}

function mainCheckout(scan: Scan, root: string): string | undefined {
  const pointer = (file: string): string | undefined => {
    const item = itemAt(scan, file);
    const target = item && !item.isFolder ? readText(scan, item, 4096) : undefined;
    return target && resolve(dirname(file), target.replace(/^gitdir:/, "").trim());
  };
  const gitFolder = pointer(join(root, ".git"));
  const common = gitFolder && pointer(join(gitFolder, "commondir"));
  // Without the pointer back, a repository could claim to be a worktree of any other.
  const back = common && pointer(join(gitFolder, "gitdir"));
  if (!back || realPath(back) !== realPath(join(root, ".git"))) return undefined;
  return basename(common) === ".git" ? dirname(common) : common;
}
