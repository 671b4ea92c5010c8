// What a host says about its panes and their commands.
import * as z from "zod/mini";
import { MAX_COMMANDS } from "./limits.ts";

export const PaneId = z.string().check(z.regex(/^[^\s\p{Cc}]{1,200}$/u, "expected a pane id, such as w1:p2 or tmux:3"));

export const Surface = z.enum(["pane", "runner"]);
export type Surface = z.infer<typeof Surface>;

export const Command = z.object({
  name: z.string().check(z.describe("Without the leading slash")),
  description: z.optional(z.string().check(z.describe("One line"))),
  argument_hint: z.optional(z.string()),
  source: z.enum(["builtin", "command", "skill", "plugin", "reserved", "workspace", "mcp"]),
  scope: z.optional(z.enum(["user", "project"])),
  aliases: z.optional(z.array(z.string())),
  interactive: z.optional(z.literal(true).check(z.describe("Opens a menu"))),
  trigger: z.optional(z.literal("$").check(z.describe("Typed after this character instead of a slash"))),
  needs_reload: z.optional(z.literal(true).check(z.describe("The file is newer than the running agent"))),
  needs_restart: z.optional(z.literal(true).check(z.describe("And nothing short of `restart` makes it read the file"))),
});
export type Command = z.infer<typeof Command>;

export const ListingRequest = z.object({
  pane: PaneId,
  surface: z.optional(Surface),
  limit: z.optional(z.coerce.number().check(z.multipleOf(1), z.gte(1), z.lte(MAX_COMMANDS))),
  mcp: z.optional(z.enum(["true", "false"]).check(z.describe("`false` asks no MCP server for its prompts"))),
});

export const Listing = z.object({
  pane: z.string(),
  agent_kind: z.string(),
  agent_version: z.optional(z.string()),
  version_unchecked: z.optional(
    z.literal(true).check(z.describe("The agent is newer than the list of its built-ins, which may be out of date")),
  ),
  commands: z.array(Command),
  truncated: z.optional(z.literal(true)),
  total: z.optional(z.number().check(z.describe("How many commands were found, when the list is cut"))),
  denied: z.optional(z.array(z.string()).check(z.describe("Up to five paths that the host was not allowed to read"))),
  mcp_pending: z.optional(z.literal(true).check(z.describe("`mcp=false` left out a configured server's prompts"))),
});
export type Listing = z.infer<typeof Listing>;

export const PaneStatus = z.enum(["idle", "working", "blocked", "done", "unknown"]);
export type PaneStatus = z.infer<typeof PaneStatus>;

export const PaneSummary = z.object({
  pane: z.string(),
  instance: z.string().check(z.describe("Changes whenever the pane's agent process does")),
  agent_kind: z.string(),
  agent_name: z.optional(z.string().check(z.describe("What people call that kind of agent"))),
  cwd: z.string(),
  version: z.optional(z.string().check(z.describe("The agent's"))),
  label: z.string().check(z.describe("For a device that may run, the conversation's title if it has one")),
  status: PaneStatus,
});
export type PaneSummary = z.infer<typeof PaneSummary>;

export const PaneList = z.object({
  panes: z.array(PaneSummary),
  unanswered: z.optional(
    z.array(z.string()).check(z.describe("Multiplexers that did not answer, whose panes may be missing")),
  ),
});
export type PaneList = z.infer<typeof PaneList>;
