import { dirname, join, resolve } from "node:path";
import { exists } from "./disk.ts";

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
