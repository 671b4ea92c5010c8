// Text that an agent would take for more than text.
import { ApiError } from "../../shared/errors.ts";
import { type Entry, mayBeBuiltin } from "./entry.ts";
import type { Builtin, Kind } from "./kind.ts";
import { BLANK, type Submission, type Tui } from "./tui.ts";

/** One of these could end the paste early, and the rest would arrive as keys. */
const CONTROL = /[^\P{Cc}\n\t]/u;
/** Some agents strip these before they look at the first character. */
export const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const LEADING_INVISIBLE = /^[\s\p{Cf}\p{Default_Ignorable_Code_Point}]+/u;
/** Unlike a path or a comment, such a word may be a command that no listing knows: a hidden one, or an extension's. */
const LIKE_A_COMMAND = /^\/[^\s/*]*(\s|$)/;
const QUITS = /^(exit|quit|:w?q!?)$/i;

/** The submission as it will be typed: trimmed, with plain line ends, and escaped. Throws if it is not safe to type. */
export function vetted(kind: Kind, submission: Submission): Submission {
  const typed = mapText(submission, (text) => text.replace(/\r\n?|[\u2028\u2029]/g, "\n").trim());
  const seen = mapText(typed, (text) => text.replace(INVISIBLE, "").trim());
  if (seen.type === "prompt" && !seen.text) throw new ApiError("bad_request", "The prompt is empty.");

  const hazard = controlHazard(typed) ?? commonHazard(kind, seen) ?? kind.tui.hazardIn?.(seen);
  if (hazard) throw new ApiError("unsafe_text", hazard);
  if (typed.type === "command") requireFittingArguments(kind, typed.entry, typed.args);
  return mapText(typed, (text) => {
    const accepted = kind.tui.withoutRejected?.(text).trim() ?? text;
    const prefix = escapeFor(kind.tui, seen);
    return prefix === undefined ? accepted : prefix + accepted.replace(LEADING_INVISIBLE, "");
  });
}

/** By its name or an alias, in any case. */
export function builtinNamed({ builtins }: Kind, word: string): Builtin | undefined {
  return builtins.commands.find(({ name, aliases = [] }) => [name, ...aliases].includes(word.toLowerCase()));
}

/** The name after the slash that a prompt starts with, if it does. */
export function nameAtStartOf(prompt: string): string | undefined {
  return /^\s*\/(\S+)/.exec(prompt.replace(INVISIBLE, ""))?.[1];
}

export function commandHazard(name: string): string {
  return `/${name} is one of the agent's commands. Run it as a command, or put a word in front of it.`;
}

/** What to put in front of a text that starts with / or !, so that it stays prose. */
function escapeFor(tui: Tui, seen: Submission): string | undefined {
  if (seen.type === "command") {
    // Built-ins such as /plan submit their arguments as a prompt, after trimming them.
    const isShell = mayBeBuiltin(seen.entry) && seen.args.startsWith("!");
    const isCommand =
      (seen.entry.isUnlisted || tui.rulesFor(seen.entry).promptsWithArguments) && LIKE_A_COMMAND.test(seen.args);
    return isShell || isCommand ? BLANK : undefined;
  }
  if (seen.text.startsWith("!")) return tui.escapes["!"];
  if (seen.text.startsWith("/")) return LIKE_A_COMMAND.test(seen.text) ? tui.escapes["/"] : "";
  return undefined;
}

function requireFittingArguments({ tui }: Kind, entry: Entry, args: string): void {
  const { refusesArguments, needsArguments } = tui.rulesFor(entry);
  if (args && refusesArguments) throw new ApiError("bad_request", `/${entry.name} takes no arguments.`);
  if (!args && needsArguments) throw new ApiError("bad_request", `/${entry.name} needs: ${entry.argument_hint}`);
}

function mapText(submission: Submission, change: (text: string) => string): Submission {
  return submission.type === "prompt"
    ? { ...submission, text: change(submission.text) }
    : { ...submission, args: change(submission.args) };
}

function controlHazard(submission: Submission): string | undefined {
  const text = submission.type === "prompt" ? submission.text : submission.entry.name + submission.args;
  if (!CONTROL.test(text)) return undefined;
  return "The text holds a control character, which the terminal would take for a key. Remove it.";
}

function commonHazard(kind: Kind, submission: Submission): string | undefined {
  if (submission.type === "prompt") {
    const { text } = submission;
    const name = nameAtStartOf(text)?.toLowerCase();
    if (name && builtinNamed(kind, name)) return commandHazard(name);
    return QUITS.test(text) ? "That word alone would quit the agent. Put it in a sentence." : undefined;
  }

  // Built-ins such as /plan submit their arguments as a prompt, and Claude Code runs a row of commands together.
  const { entry, args } = submission;
  if (/\s/.test(entry.name)) return "A name with white space in it cannot be typed. Rename its file.";
  const names = mayBeBuiltin(entry) ? args : (/^(\/\s*\S+\s*)+/.exec(args)?.[0] ?? "");
  const omitted = omittedAmong(kind, names);
  return omitted && `The arguments could run /${omitted}, which is never run from afar. Put it in quotes.`;
}

function omittedAmong({ builtins }: Kind, text: string): string | undefined {
  const names = Array.from(text.matchAll(/(?<!\S)\/\s*(\S+)/g), ([, name]) => name?.toLowerCase());
  return builtins.commands
    .flatMap(({ name, aliases = [], omitted }) => (omitted ? [name, ...aliases] : []))
    .find((name) => names.includes(name));
}

/** For a dialog's field. Most hold one line, and some take a line break for Enter. */
export function vettedAnswer(text: string): string {
  const line = text.replace(/\s+/g, " ").trim();
  if (!/\p{Cc}/u.test(line)) return line;
  throw new ApiError("unsafe_text", "The text holds a control character, which the terminal would take for a key.");
}
