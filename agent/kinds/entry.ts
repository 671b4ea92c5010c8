import type { Command } from "../../shared/listing.ts";

/** A command, with what only the host needs to know about it. */
export interface Entry extends Command {
  /** The file behind it. */
  path?: string;
  /** The text that its arguments are filled into, where that is not simply its file. */
  template?: string;
  /** The other files that its template is made of. */
  includes?: string[];
  /** A workspace command's. `help` shows them, and nothing enforces them. */
  allowedTools?: string[];
  /** Only its name is known, and only the agent's menu can vouch for that. It may be a template or a built-in. */
  isUnlisted?: boolean;
}

/** An entry that is about to be typed, with all that typing needs from the disk. */
export interface Runnable extends Entry {
  /** What the agent's popup calls it, if not by its name. */
  popupTitle?: string;
  /** Pasted whole, its name would be taken for a file to attach. */
  isNameAttached?: boolean;
  /** The agent may not have its file as it is now. An edited one would run with its old text. */
  isStale?: boolean;
  /** A file has taken over the built-in that would reload it. */
  isReloadShadowed?: boolean;
}

/** Part of the program itself. Codex's bundled skills are listed as built-ins too, but are typed like any skill. */
export function isBuiltin({ source, trigger }: Entry): boolean {
  return source === "builtin" && !trigger;
}

export function mayBeBuiltin(entry: Entry): boolean {
  return isBuiltin(entry) || entry.isUnlisted === true;
}

export function isSkill({ source, path }: Entry): boolean {
  return source === "skill" || (source === "plugin" && path?.endsWith("/SKILL.md") === true);
}
