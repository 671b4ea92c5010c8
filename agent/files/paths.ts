import { basename, dirname, join, resolve } from "node:path";
import { parseJson } from "../system/parsers.ts";
import { exists, realPath } from "./disk.ts";
import { readSettings, readText } from "./read.ts";
import { Scan } from "./scan.ts";
import { asString } from "./values.ts";
import { itemAt } from "./walk.ts";

/** `folder` and each parent, nearest first, up to and including `last`, or else `/`. */
export function foldersUpTo(folder: string, last?: string): string[] {
  const parent = dirname(folder);
  return folder === last || parent === folder ? [folder] : [folder, ...foldersUpTo(parent, last)];
}

/** The nearest folder, at or above `folder`, that holds one of the markers: by default, the git root. */
export function findRoot(folder: string, markers: readonly string[] = [".git"]): string | undefined {
  return foldersUpTo(folder).find((candidate) => markers.some((marker) => exists(join(candidate, marker))));
}

/** A path from a setting: absolute, starting with `~`, or relative to `base`. */
export function expandPath(path: string, base: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? resolve(home, `.${path.slice(1)}`) : resolve(base, path);
}

/** Whether `path` is `folder` or below it. Both are absolute and normalised. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** The version of the npm package that `program` belongs to, if that has such a `name`. A program lies near its top. */
export function packageVersion(program: string | undefined, name: RegExp): string | undefined {
  for (const folder of program ? foldersUpTo(dirname(realPath(program))).slice(0, 3) : []) {
    const manifest = readSettings(new Scan(), join(folder, "package.json"), parseJson);
    if (name.test(asString(manifest?.name) ?? "")) return asString(manifest?.version);
  }
  return undefined;
}

export interface Repository {
  root: string;
  /** The main checkout or bare repository, if `root` is a linked worktree; otherwise `root` again. */
  main: string;
}

export function repositoryOf(scan: Scan, folder: string): Repository | undefined {
  const root = findRoot(folder);
  return root === undefined ? undefined : { root, main: mainCheckout(scan, root) ?? root };
}

/** Where `.git` in `root` leads, if it is a file that names the git folder. */
export function linkedGitFolder(scan: Scan, root: string): string | undefined {
  return readPointer(scan, join(root, ".git"));
}

function mainCheckout(scan: Scan, root: string): string | undefined {
  const gitFolder = linkedGitFolder(scan, root);
  const common = gitFolder && readPointer(scan, join(gitFolder, "commondir"));
  // Without the pointer back, a repository could claim to be a worktree of any other.
  const back = common && readPointer(scan, join(gitFolder, "gitdir"));
  if (!back || realPath(back) !== realPath(join(root, ".git"))) return undefined;
  return basename(common) === ".git" ? dirname(common) : common;
}

/** The path in one of git's one-line files. */
function readPointer(scan: Scan, file: string): string | undefined {
  const item = itemAt(scan, file);
  const target = item && !item.isFolder ? readText(scan, item, 4096) : undefined;
  return target && resolve(dirname(file), target.replace(/^gitdir:/, "").trim());
}
