import { basename, dirname } from "node:path";
import { lstat, realPath, type Stats } from "./disk.ts";

/** Tells whether a file, or a folder or link on the way to it, has appeared since `time`. An edit does not count. */
export function newSince(time: number): (file: string) => boolean {
  const answers = new Map<string, boolean>();
  const isNew = (path: string): boolean => {
    const parent = dirname(path);
    const answer = answers.get(path) ?? (parent !== path && (isNew(parent) || hasAppeared(path, time)));
    answers.set(path, answer);
    return answer;
  };
  // Editors save by renaming a new file over the old, which looks like a creation. A skill's folder is not fooled.
  return (file) => isNew(basename(file) === "SKILL.md" ? dirname(file) : file);
}

function hasAppeared(path: string, time: number): boolean {
  const stats = statsOf(path);
  if (!stats || stats.ctimeMs <= time) return false;
  // A file system that keeps no creation time reports zero, or a copy of the change time.
  if (stats.birthtimeMs === 0) return !stats.isDirectory();
  if (stats.birthtimeMs > time) return true;
  // A move keeps the creation time. It changes the file's status but not its content, and changes the folder it enters.
  return stats.mtimeMs < stats.ctimeMs && (statsOf(realPath(dirname(path)))?.mtimeMs ?? 0) >= stats.ctimeMs;
}

function statsOf(path: string): Stats | undefined {
  try {
    return lstat(path);
  } catch {
    return undefined;
  }
}
