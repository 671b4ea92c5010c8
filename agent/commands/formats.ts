// The forms in which a list of commands leaves the host.

import { MAX_COMMANDS } from "../../shared/limits.ts";
import type { Command, Listing } from "../../shared/listing.ts";
import type { OpenCodeCommand } from "../../shared/running.ts";
import type { Skipped } from "../files/scan.ts";
import type { Entry } from "../kinds/entry.ts";
import { isSkill } from "../kinds/entry.ts";
import type { CommandList } from "./native.ts";

/** The longest description that the Agent Skills format allows. */
const MAX_DESCRIPTION_LENGTH = 1_024;
const MAX_HINT_LENGTH = 256;
const MAX_DENIED_PATHS = 5;

export interface ListHeader {
  /** Its canonical id. */
  pane: string;
  /** The id as the caller spelt it. */
  shownAs?: string;
  /** Without one, the list holds what works in every kind. */
  kind?: string;
  limit?: number;
  isMcpPending?: boolean;
}

export const FORMATS = {
  json: (list: CommandList, header: ListHeader): string => JSON.stringify(toListing(list, header)),
  explained: (list: CommandList, header: ListHeader): Listing & { skipped: Skipped[] } => ({
    ...toListing(list, { limit: Number.POSITIVE_INFINITY, ...header }),
    skipped: list.skipped,
  }),
  help: helpText,
  openCode: openCodeCommands,
};

/** The body of `GET /commands`. */
export function toListing({ entries, skipped, cutAt, release }: CommandList, header: ListHeader): Listing {
  const { pane, shownAs = pane, kind = "", limit = MAX_COMMANDS, isMcpPending } = header;
  const kept = entries.length > limit ? cutTo(limit, entries) : entries;
  const listing: Listing = { pane: shownAs, agent_kind: kind, commands: kept.map(toCommand) };
  if (release?.version) listing.agent_version = release.version;
  if (release?.isUnchecked) listing.version_unchecked = true;
  if (isMcpPending) listing.mcp_pending = true;
  const denied = new Set(skipped.filter(({ denied }) => denied).map(({ path }) => path));
  if (denied.size > 0) listing.denied = [...denied].slice(0, MAX_DENIED_PATHS);
  return cutAt !== undefined || kept.length < entries.length
    ? { ...listing, truncated: true, total: entries.length }
    : listing;
}

/** Built-ins come last, yet are the last to go. */
function cutTo(limit: number, entries: Entry[]): Entry[] {
  const isFixed = ({ source }: Entry): boolean => source === "builtin" || source === "reserved";
  let room = limit - entries.filter(isFixed).length;
  return entries.filter((entry) => isFixed(entry) || room-- > 0).slice(0, limit);
}

/** Copies field by field, so that nothing meant for the host alone is sent. */
function toCommand(entry: Entry): Command {
  const command: Partial<Command> = { name: entry.name };
  const description = oneLine(entry.description, MAX_DESCRIPTION_LENGTH);
  const hint = oneLine(entry.argument_hint, MAX_HINT_LENGTH);
  if (description) command.description = description;
  if (hint) command.argument_hint = hint;
  command.source = entry.source;
  if (entry.scope) command.scope = entry.scope;
  if (entry.aliases?.length) command.aliases = entry.aliases;
  if (entry.interactive) command.interactive = true;
  if (entry.trigger) command.trigger = entry.trigger;
  if (entry.needs_reload) command.needs_reload = true;
  if (entry.needs_restart) command.needs_restart = true;
  return command as Command;
}

export function oneLine(text: string | undefined, maxLength: number): string | undefined {
  if (!text) return undefined;
  const line = text.replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, " ").trim();
  // The cut must not fall inside a surrogate pair.
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : line;
}

/** One line for each command of the runner surface. */
function helpText(list: CommandList, header: ListHeader): string {
  const { commands, truncated } = toListing(list, header);
  const tools = new Map(list.entries.map(({ name, allowedTools }) => [name, allowedTools]));
  const lines = commands.map(({ name, argument_hint, description }) => {
    const allowed = tools.get(name)?.join(", ").replace(/\s+/g, " ");
    return [`/${name}`, argument_hint, description && `- ${description}`, allowed && `(tools: ${allowed})`]
      .filter(Boolean)
      .join(" ");
  });
  return [...lines, ...(truncated ? ["There are more commands than can be listed."] : [])].join("\n");
}

function openCodeCommands(list: CommandList, header: ListHeader): OpenCodeCommand[] {
  const skills = new Set(list.entries.filter(isSkill).map(({ name }) => name));
  return toListing(list, header).commands.map(({ name, description, argument_hint, source }) => ({
    name,
    description,
    source: source === "mcp" ? "mcp" : skills.has(name) ? "skill" : "command",
    template: "",
    hints: argument_hint && !skills.has(name) ? ["$ARGUMENTS"] : [],
  }));
}
