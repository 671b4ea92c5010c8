import { dirname, join, resolve } from "node:path";
import { realPath } from "./disk.ts";
import { findRoot } from "./paths.ts";
import { readText } from "./read.ts";
import type { Scan } from "./scan.ts";
import { itemAt } from "./walk.ts";

/** The git root above `folder` or, if that is a linked worktree, the checkout that it was made from. */
export function mainCheckout(scan: Scan, folder: string): string | undefined {
  const root = findRoot(folder);
  const marker = root === undefined ? undefined : itemAt(scan, join(root, ".git"));
  if (root === undefined || !marker || marker.isFolder) return root;
  const common = /^gitdir: *(.+)\/worktrees\/[^/\n]+$/m.exec(readText(scan, marker) ?? "")?.[1];
  return common === undefined ? root : realPath(dirname(resolve(root, common)));
}
