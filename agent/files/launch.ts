// How an agent was started. Single options are picked out of its arguments, without knowing the rest.
import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Environment } from "../system/programs.ts";

/** How an agent was started: all that its commands depend on, besides the disk. */
export interface Launch {
  cwd: string;
  /** The agent's own arguments, without the interpreter and the program. */
  args: readonly string[];
  env: Environment;
  /** Epoch milliseconds. Absent when no process is running, so nothing can need a reload. */
  startedAt?: number;
}

/** The agent's home folder, which need not be ours. */
export function homeOf({ cwd, env }: Launch): string {
  return resolve(cwd, env.HOME || homedir());
}

export function hasFlag(args: readonly string[], ...names: string[]): boolean {
  return beforeDashes(args).some((arg) => names.includes(arg));
}

/** The value of each `--name value` and `--name=value`, in order. */
export function optionValues(args: readonly string[], ...names: string[]): string[] {
  return collect(args, names, (following) => following.slice(0, 1));
}

/** The same for an option that takes every word up to the next option: `--name a b`. */
export function optionLists(args: readonly string[], ...names: string[]): string[] {
  return collect(args, names, (following) => {
    const end = following.findIndex((word) => word.startsWith("-"));
    return end === -1 ? following : following.slice(0, end);
  });
}

function collect(args: readonly string[], names: string[], take: (following: string[]) => string[]): string[] {
  return beforeDashes(args).flatMap((arg, index, words) => {
    if (names.includes(arg)) return take(words.slice(index + 1));
    const name = names.find((candidate) => arg.startsWith(`${candidate}=`));
    return name === undefined ? [] : [arg.slice(name.length + 1)];
  });
}

export function beforeDashes(args: readonly string[]): readonly string[] {
  const dashes = args.indexOf("--");
  return dashes === -1 ? args : args.slice(0, dashes);
}
