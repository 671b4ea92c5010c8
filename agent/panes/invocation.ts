// What a command line says about the program that it started.

import { basename, resolve } from "node:path";
import type { Launch } from "../files/launch.ts";
import { beforeDashes } from "../files/launch.ts";
import type { Kind } from "../kinds/kind.ts";
import { KINDS } from "../kinds/registry.ts";
import type { ProcessDetails } from "../system/processes/process.ts";

const INTERPRETER = /^(node(js)?|bun)[-\d.]*$/;
const INTERPRETER_OPTION_WITH_VALUE = /^(-r|-C|--(require|import|(experimental-)?loader|conditions|env-file))$/;
/** Nix puts a launcher under a program's name, and moves the program to `.name-wrapped`, `name-raw` or the like. */
const NIX_NAME = /(?<=^|\/)\.*([^/]+?)(?:-(?:un)?wrapped_*|-raw)+$/;
/**
 * Programs that give another a terminal of its own, show all of it and pass on every key. They go by name, because
 * from outside they look just like an editor or a multiplexer, which may keep a key or send it elsewhere.
 */
const WRAPPER = /^(script|ttyrec|asciinema)$/;
const PYTHON = /^python[\d.]*$/i;
const PYTHON_WRAPPER = /^(-c .*\bpty\.spawn\(|-m (pty|asciinema) )/s;
/** Two words are more often a subcommand's, as in `opencode auth login`. */
const SHORTEST_PROMPT_WORDS = 3;

export interface Invocation {
  kind: Kind;
  /** Absent if the process has overwritten them with a title, as pi does. */
  args?: string[];
  /** A script may be only a launcher, with the agent as its child. */
  script: boolean;
}

/** `unsure` leaves it to the terminal's mode to tell. */
export type Mode = "interactive" | "headless" | "unsure";

/** Where an interpreter's script stands in `argv`. */
export function scriptIndex(argv: string[]): number | undefined {
  if (!INTERPRETER.test(basename(argv[0] ?? ""))) return undefined;
  const isScript = (word: string, at: number): boolean =>
    at > 0 && !word.startsWith("-") && !INTERPRETER_OPTION_WITH_VALUE.test(`${argv[at - 1]}`);
  return argv.findIndex(isScript);
}

/** Only the program and an interpreter's script count, so `vim claude` is no agent. */
export function recognise({ argv, executable }: Pick<ProcessDetails, "argv" | "executable">): Invocation | undefined {
  const at = scriptIndex(argv);
  if (at !== undefined) {
    const kind = kindAt(argv[at] ?? "");
    return kind && { kind, args: argv.slice(at + 1), script: true };
  }
  const [name = "", ...rest] = argv;
  const kind = kindAt(name) ?? kindAt(executable);
  // After a title, `ps` on macOS can show variables where the arguments were.
  const retitled = INTERPRETER.test(basename(executable)) && rest.every((word) => /^(\w+=|$)/.test(word));
  return kind && { kind, args: retitled ? undefined : rest, script: false };
}

export function isWrapper({ argv: [program = "", ...args] }: Pick<ProcessDetails, "argv">): boolean {
  const nameOf = (path = ""): string => basename(usualPath(path));
  if (!PYTHON.test(nameOf(program))) return WRAPPER.test(nameOf(program));
  return WRAPPER.test(nameOf(args[0])) || PYTHON_WRAPPER.test(`${args.join(" ")} `);
}

export function modeOf({ kind: { program }, args }: Invocation, exactArgv: boolean): Mode {
  if (!args) return "unsure";
  const words = beforeDashes(args);
  if (words.some((word) => program.headlessOption.test(word.replace(/=.*/s, "")))) return "headless";
  for (const [index, word] of words.entries()) {
    if (word.startsWith("-")) continue;
    const mayBeValue = /^-[^=]*$/.test(words[index - 1] ?? "");
    // Split at spaces, the prompt in `claude "update the docs"` looks like a subcommand.
    const mayBePrompt = !exactArgv && words.length - index >= SHORTEST_PROMPT_WORDS;
    if (program.otherCommands.includes(word)) return mayBeValue || mayBePrompt ? "unsure" : "headless";
    if (!mayBeValue) break;
  }
  return "interactive";
}

/** The folder that the agent works in. The option that names it is taken out, so that nothing applies it twice. */
export function placeOf({ kind, args = [] }: Invocation, cwd: string): Pick<Launch, "cwd" | "args"> {
  if (!kind.program.folderOption) return { cwd, args };
  const { long, short } = kind.program.folderOption;
  const option = new RegExp(`^(?:${long}(?:=|$)|${short}=?)`);
  const at = beforeDashes(args).findLastIndex((word) => option.test(word));
  if (at === -1) return { cwd, args };
  const attached = args[at]?.replace(option, "");
  return { cwd: resolve(cwd, attached || (args[at + 1] ?? "")), args: args.toSpliced(at, attached ? 1 : 2) };
}

function kindAt(path: string): Kind | undefined {
  return KINDS.find(({ program }) => program.path.test(usualPath(path)));
}

function usualPath(path: string): string {
  return path.replace(NIX_NAME, "$1");
}
