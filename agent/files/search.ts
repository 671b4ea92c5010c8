// Finds a folder's files by a few letters of their paths, for `@` mentions.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import type { Ignore } from "ignore";
import { hasInOrder } from "../../shared/slash/rank.ts";
import type { FileList } from "../../shared/starting.ts";
import { diskTask, noteReading } from "../system/disk-threads.ts";
import { ignore } from "../system/libraries.ts";
import { type Environment, searchPath } from "../system/programs.ts";
import { type Dirent, exists, readFolder } from "./disk.ts";
import { readText } from "./read.ts";
import { Scan } from "./scan.ts";

const MAX_RESULTS = 50;
const MAX_WALKED_FILES = 200_000;
const WALK_MS = 2_000;
/** Just longer than a disk task may take, so that a stall is reported as one, and git is ended all the same. */
const GIT_MS = 7_000;
const MAX_GIT_BYTES = 256 * 2 ** 20;
/** Longer paths are not told apart by their length. */
const LENGTHS = 256;

/** A repository's own config can name programs: a file monitor, hooks, and whatever fetches a missing object. */
const GIT_OPTIONS = ["--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];
const GIT_VARIABLES = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "", GIT_OPTIONAL_LOCKS: "0" };

interface Rules {
  /** The folder whose ignore files they are from, with a slash at its end unless it is the top. */
  prefix: string;
  patterns: Ignore;
}

/** `env` says where git and the user's own ignore file are. */
export const searchFiles = diskTask("files", (folder: string, query: string, env: Environment): FileList => {
  const known = knownToGit(folder, env);
  const { files, truncated } = known ? { files: known, truncated: undefined } : walk(folder);
  const rules = rulesIn(folder, "", [".ignore"]);
  // git names a file in conflict several times, and also one that has been deleted.
  const best = new Set<string>();
  for (const path of ranked(files, query)) {
    if (/\p{Cc}/u.test(path) || isIgnored(rules, path) || !exists(join(folder, path))) continue;
    if (best.add(path).size === MAX_RESULTS) break;
  }
  return { files: [...best], truncated };
});

/** Undefined outside a repository, and in a folder that the repository around it ignores. */
function knownToGit(folder: string, env: Environment): string[] | undefined {
  noteReading(folder);
  const args = ["-C", folder, ...GIT_OPTIONS, "ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { status, stdout } = spawnSync("git", args, {
    env: { ...env, PATH: searchPath(env), ...GIT_VARIABLES },
    stdio: ["ignore", "pipe", "ignore"],
    timeout: GIT_MS,
    killSignal: "SIGKILL",
    maxBuffer: MAX_GIT_BYTES,
  });
  return status === 0 && stdout.length > 0 ? stdout.toString("utf8", 0, stdout.length - 1).split("\0") : undefined;
}

/** Level by level, so that it is the deepest files that a limit leaves out. Links are not followed. */
function walk(top: string): FileList {
  const deadline = Date.now() + WALK_MS;
  const files: string[] = [];
  const queue = [{ prefix: "", inherited: [] as Rules[] }];
  for (const { prefix, inherited } of queue) {
    if (files.length > MAX_WALKED_FILES || Date.now() > deadline) return { files, truncated: true };
    const entries = entriesOf(join(top, prefix));
    const ignoreFiles = [".gitignore", ".ignore"].filter((name) => entries.some((entry) => entry.name === name));
    const rules = [...inherited, ...rulesIn(top, prefix, ignoreFiles)];
    for (const entry of entries) {
      const path = prefix + entry.name + (entry.isDirectory() ? "/" : "");
      if (entry.name === ".git" || isIgnored(rules, path)) continue;
      if (entry.isDirectory()) queue.push({ prefix: path, inherited: rules });
      else files.push(path);
    }
  }
  return { files };
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readFolder(folder);
  } catch {
    return [];
  }
}

function rulesIn(top: string, prefix: string, names: string[]): Rules[] {
  return names.flatMap((name) => {
    const text = readText(new Scan(), join(top, prefix, name));
    return text ? { prefix, patterns: ignore()({ ignorecase: false, allowRelativePaths: true }).add(text) } : [];
  });
}

/** The nearest file that has a say decides. */
function isIgnored(rules: Rules[], path: string): boolean {
  const verdicts = rules.map(({ prefix, patterns }) => patterns.test(path.slice(prefix.length)));
  return verdicts.findLast(({ ignored, unignored }) => ignored || unignored)?.ignored === true;
}

/**
 * The paths that have the query's letters in order. First come names that start with it, then names and paths that
 * hold it whole, then names that hold its letters; among equals, the shortest. Buckets are far cheaper than a sort.
 */
function* ranked(paths: string[], query: string): Generator<string> {
  const whole = query.toLowerCase().replace(/^\.\//, "");
  const letters = [...whole];
  const buckets: string[][] = [];
  for (const path of paths) {
    const rank = rankOf(path.toLowerCase(), whole, letters);
    if (rank === undefined) continue;
    const bucket = rank * LENGTHS + Math.min(path.length, LENGTHS - 1);
    buckets[bucket] ??= [];
    buckets[bucket].push(path);
  }
  for (const bucket of buckets) yield* bucket ?? [];
}

function rankOf(path: string, whole: string, letters: string[]): number | undefined {
  if (!hasInOrder(path, letters)) return undefined;
  const nameStart = path.lastIndexOf("/") + 1;
  const inName = path.indexOf(whole, nameStart);
  if (inName !== -1) return inName === nameStart ? 0 : 1;
  if (path.includes(whole)) return 2;
  return hasInOrder(path, letters, nameStart) ? 3 : 4;
}
