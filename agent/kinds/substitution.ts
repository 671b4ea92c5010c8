import type { Entry } from "./entry.ts";

/** Quotes are dropped from single arguments, so they do not keep the two characters apart. */
const SUBSTITUTION = /!["']*`|```!/;
/** A placeholder inside a substitution, or next to half of one that the arguments could complete. */
const PLACEHOLDER_IN_SHELL = /!`[^`]*\$(ARGUMENTS|\d)|```![^`]*\$(ARGUMENTS|\d)|!\$(ARGUMENTS|\d)/;
const ADJOINING_BACKTICK = /\$(ARGUMENTS|\d+)[`$]/;
const PLAIN_WORDS = /^[\p{L}\p{M}\p{N} _.,:/@=+~^%#-]*$/u;

/** Stands for a part of a template that could not be read, and so may do the worst. */
export const UNKNOWN_TEMPLATE = "!`$ARGUMENTS`";

export function substitutionHazard({ template: body = "" }: Entry, args: string): string | undefined {
  if (SUBSTITUTION.test(args)) return "The agent would run !`…` in the arguments in a shell. Remove the !.";
  if (PLAIN_WORDS.test(args)) return undefined;

  // Placeholders are filled in several passes, so one that arrives in an argument counts too.
  const smuggled = args.includes("$ARGUMENTS") ? args : "";
  const template = `${body}\n${smuggled}`;
  if (PLACEHOLDER_IN_SHELL.test(template) || (ADJOINING_BACKTICK.test(template) && /!["']?(\s|$)/.test(args))) {
    return "This command's template would hand these arguments to a shell. Use only letters, digits and _.,:/@=+~^%#-";
  }
  return undefined;
}
