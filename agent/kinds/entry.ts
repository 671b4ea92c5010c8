import type { Command } from "../../shared/listing.ts";

/** A command, with what only the host needs to know about it. */
export interface Entry extends Command {
  /** The file behind it. */
  path?: string;
}

/** Part of the program itself. Codex's bundled skills are listed as built-ins too, but are typed like any skill. */
export function isBuiltin({ source, trigger }: Entry): boolean {
  return source === "builtin" && !trigger;
}

export function isSkill({ source, path }: Entry): boolean {
  return source === "skill" || (source === "plugin" && path?.endsWith("/SKILL.md") === true);
}
