// Every system call on a user's files. Each notes its path first, so that one that never returns can be named.
// biome-ignore lint/style/noRestrictedImports: this is the one way in
import * as fs from "node:fs";
import { dirname } from "node:path";
import { noteReading } from "../system/disk-threads.ts";

export type Dirent = fs.Dirent;
export type Stats = fs.Stats;
export type Watch = fs.FSWatcher;

/** A file that turns into a pipe after it was listed must not block the thread. */
const OPEN_FLAGS = fs.constants.O_RDONLY | fs.constants.O_NONBLOCK | fs.constants.O_NOCTTY;

export function exists(path: string): boolean {
  noteReading(path);
  return fs.existsSync(path);
}

/** With links resolved, or as it is if it leads nowhere. */
export function realPath(path: string): string {
  try {
    return resolveLinks(path);
  } catch {
    return path;
  }
}

/** Sorted, and none if the folder cannot be read. */
export function namesIn(folder: string): string[] {
  try {
    return readFolder(folder).map(({ name }) => name);
  } catch {
    return [];
  }
}

/** Undefined if it cannot be watched, as when editors have used up all of a user's inotify watches. */
export function watchPath(path: string, onEvent: (name: string | null) => void): Watch | undefined {
  noteReading(path);
  try {
    return fs.watch(path, (_event, name) => onEvent(name)).on("error", () => onEvent(null));
  } catch {
    return undefined;
  }
}

// The rest throw what the system call throws.

export function resolveLinks(path: string): string {
  noteReading(path);
  return fs.realpathSync.native(path);
}

export function stat(path: string): fs.Stats {
  noteReading(path);
  return fs.statSync(path);
}

/** Undefined if nothing is there. */
export function lstat(path: string): fs.Stats | undefined {
  noteReading(path);
  return fs.lstatSync(path, { throwIfNoEntry: false });
}

export function readFolder(path: string): fs.Dirent[] {
  noteReading(path);
  return fs.readdirSync(path, { withFileTypes: true });
}

/** Which of `names` the file system gives first. `readFolder` cannot tell, because Node sorts its answer. */
export function firstInFolder(path: string, names: readonly string[]): string | undefined {
  noteReading(path);
  const folder = fs.opendirSync(path);
  try {
    let entry = folder.readSync();
    while (entry && !names.includes(entry.name)) entry = folder.readSync();
    return entry?.name;
  } finally {
    folder.closeSync();
  }
}

/** Fills `buffer` from `position` on, as far as the file goes, and returns the number of bytes. */
export type ReadAt = (buffer: Buffer, position: number) => number;

export function withOpenFile<Result>(path: string, use: (readAt: ReadAt) => Result): Result {
  noteReading(path);
  const descriptor = fs.openSync(path, OPEN_FLAGS);
  try {
    return use((buffer, position) => fs.readSync(descriptor, buffer, 0, buffer.length, position));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Throws if the file exists. Returns the first folder that it had to make, if any. */
export function createFile(path: string, text: string): string | undefined {
  noteReading(path);
  const newFolder = fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text, { flag: "wx", mode: 0o600 });
  return newFolder;
}

/** A file, or a folder that is empty. */
export function remove(path: string): void {
  if (lstat(path)?.isDirectory()) fs.rmdirSync(path);
  else fs.rmSync(path, { force: true });
}
