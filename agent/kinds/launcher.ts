// How an agent is started, and started again with its conversation.
import { ApiError } from "../../shared/errors.ts";
import { beforeDashes, type Launch } from "../files/launch.ts";

export interface Launcher {
  /** What the user types in a shell to start it. One plain word. */
  command: string;
  /** The folders that it has worked in, in any order and with repeats. It is called on a disk thread. */
  folders?(launch: Launch): WorkedFolder[] | Promise<WorkedFolder[]>;
  /** Matches a screen on which it shows its composer, but does not take input yet. */
  startingScreen?: RegExp;
  /** Without this it cannot be restarted. */
  resuming?: Resuming;
}

export interface WorkedFolder {
  path: string;
  /** When it last worked there, in epoch milliseconds. Zero if that is not recorded. */
  time: number;
}

/** How many words follow an option: none, one, one unless it starts with a dash, or all up to the next option. */
type Arity = "none" | "one" | "optional" | "list";

/** Options' names, with spaces between them, by the words that they take. The agent's `--help` tells. */
export type Options = Partial<Record<Arity, string>>;

export interface Resuming {
  /** The arguments that open a conversation, given its `resumeId`. They go in front of the kept options. */
  argsFor(id: string): string[];
  /** The options that a restart keeps. An unlisted one is kept too, unless a word follows that may be its value. */
  kept: Options;
  /** Those that choose a conversation, give a first prompt, or do something else that must happen only once. */
  dropped: Options;
}

/**
 * The arguments less all that was meant for the first start alone. Words that belong to no option go too: they are
 * a first prompt, or a subcommand that chose the conversation. Unless `areExact`, one argument may have been split.
 */
export function lastingArgs({ kept, dropped }: Resuming, args: readonly string[], areExact = true): string[] {
  const words = [...beforeDashes(args)];
  const lasting: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!isOption(word)) {
      if (!areExact && lasting.length > 0) throw unclear("where one of its arguments ends");
      continue;
    }
    const [name = word, attached] = word.split(/=(.*)/s);
    const droppedArity = arityIn(dropped, name);
    const arity = droppedArity ?? arityIn(kept, name);
    const nextOption = words.findIndex(isOption);
    const following = nextOption === -1 ? words.length : nextOption;
    if (!arity && attached === undefined && following > 0) throw unclear(`whether ${name} takes a value`);
    if (!arity && /^-[^-]./.test(name)) throw unclear(`which options ${name.slice(0, 2)}… stands for`);

    const counts = { none: 0, one: 1, optional: Math.min(following, 1), list: following };
    const values = words.splice(0, attached === undefined ? counts[arity ?? "none"] : 0);
    if (!droppedArity) lasting.push(word, ...values);
  }
  return lasting;
}

/** A prompt may start with a dash too, as a list does. */
const isOption = (word: string): boolean => /^--?[a-z][^\s=]*(=|$)/i.test(word);

function arityIn(options: Options, name: string): Arity | undefined {
  return (Object.keys(options) as Arity[]).find((arity) => options[arity]?.split(/\s+/).includes(name));
}

const unclear = (what: string): ApiError => cannotRestart(`It cannot be told ${what}.`);

export function cannotRestart(reason: string): ApiError {
  return new ApiError("cannot_restart", `${reason} The agent was left running: restart it at the desk.`);
}
