import { MAX_COMMANDS } from "../../shared/limits.ts";
import type { Command, Listing } from "../../shared/listing.ts";
import type { Entry } from "../kinds/entry.ts";
import type { Pane } from "../panes/pane.ts";
import type { Found } from "./native.ts";
import { isWorkspace } from "./workspace/discover.ts";

/** The longest description that the Agent Skills format allows. */
const MAX_DESCRIPTION_LENGTH = 1_024;
const MAX_HINT_LENGTH = 256;

const RUNNER_SOURCES: ReadonlySet<Entry["source"]> = new Set(["reserved", "workspace", "mcp"]);

export function worksAfterSlash({ source, trigger, needs_reload }: Entry): boolean {
  return !trigger && !needs_reload && !RUNNER_SOURCES.has(source);
}

/** Keeps what the agent accepts when it is typed after a slash. */
export function paneSurface(found: Found): Found {
  const entries = found.entries.filter(worksAfterSlash);
  const skipped = found.entries
    .filter((entry) => !worksAfterSlash(entry))
    .flatMap(({ name, path, trigger }) => {
      const detail = trigger ? `it is typed as ${trigger}${name}` : "it is newer than the running agent";
      return path === undefined ? [] : [{ path, reason: "ignored" as const, detail }];
    });
  return { entries, skipped: [...found.skipped, ...skipped], cut: found.cut };
}

/** The body of `GET /commands`. */
export function toListing(pane: string, kind: string, { entries, cut }: Found, limit: number): Listing {
  const kept = entries.length > limit ? cutTo(limit, entries) : entries;
  const listing = { pane, agent_kind: kind, commands: kept.map(toCommand) };
  return cut || kept.length < entries.length ? { ...listing, truncated: true, total: entries.length } : listing;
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
  return command as Command;
}

function oneLine(text: string | undefined, maxLength: number): string | undefined {
  if (!text) return undefined;
  const line = text.replace(/[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu, " ").trim();
  // The cut must not fall inside a surrogate pair.
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : line;
}

/** One line for each command of the runner surface. */
export function helpText(pane: Pane, found: Found): string {
  const { commands, truncated } = toListing(pane.id, pane.kind, found, MAX_COMMANDS);
  const tools = new Map(found.entries.filter(isWorkspace).map(({ name, allowedTools }) => [name, allowedTools]));
  const lines = commands.map(({ name, argument_hint, description }) => {
    const allowed = tools.get(name)?.join(", ").replace(/\s+/g, " ");
    return [`/${name}`, argument_hint, description && `- ${description}`, allowed && `(tools: ${allowed})`]
      .filter(Boolean)
      .join(" ");
  });
  return [...lines, ...(truncated ? ["There are more commands than can be listed."] : [])].join("\n");
}
