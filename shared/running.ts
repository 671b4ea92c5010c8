// Requests that act on a pane, and their replies.
import * as z from "zod/mini";
import { PaneId, PaneStatus } from "./listing.ts";

export const target = { pane: PaneId, instance: z.optional(z.string()) };
const wait = z.optional(z.boolean().check(z.describe("Reply when the turn ends or the agent asks something")));

export const CommandRequest = z.object({
  ...target,
  command: z.string().check(z.minLength(1)),
  arguments: z.nullish(z.string()),
  model: z.nullish(z.string()),
  agent: z.nullish(z.string()),
  unlisted: z.optional(
    z.boolean().check(z.describe("Run a name that is not listed, if the agent's own menu shows it")),
  ),
  wait,
});
export type CommandRequest = z.infer<typeof CommandRequest>;

export const PromptRequest = z.object({ ...target, text: z.string().check(z.minLength(1)), wait });
export type PromptRequest = z.infer<typeof PromptRequest>;

export const replayed = z.optional(
  z.literal(true).check(z.describe("The Idempotency-Key was known: nothing was typed again, and there is no screen")),
);

export const CompleteRequest = z.object({
  ...target,
  prefix: z
    .string()
    .check(z.regex(/^\/?([\p{L}\p{N}_][\p{L}\p{M}\p{N}_:./-]{0,99})?$/u, "expected the start of a name")),
});
export type CompleteRequest = z.infer<typeof CompleteRequest>;

export const Completions = z.object({
  commands: z.array(z.object({ name: z.string(), description: z.optional(z.string()) })),
  truncated: z.optional(z.literal(true).check(z.describe("The menu may have more: it was too long, or cut a name"))),
  replayed,
});
export type Completions = z.infer<typeof Completions>;

const TextPart = z.object({
  id: z.string(),
  sessionID: z.string(),
  messageID: z.string(),
  type: z.literal("text"),
  text: z.string().check(z.describe("The answer to `help` or with `wait`, or else the screen shortly after delivery")),
});

/** OpenCode's assistant message. slashwire calls no model, so its cost and tokens are zero. */
const MessageInfo = z.object({
  id: z.string(),
  sessionID: z.string().check(z.describe("The pane, as it was sent")),
  role: z.literal("assistant"),
  time: z.object({ created: z.number(), completed: z.number() }),
  parentID: z.string(),
  modelID: z.string(),
  providerID: z.string(),
  mode: z.string(),
  agent: z.string().check(z.describe("The pane's kind of agent")),
  path: z.object({ cwd: z.string(), root: z.string() }),
  cost: z.number(),
  tokens: z.object({
    input: z.number(),
    output: z.number(),
    reasoning: z.number(),
    cache: z.object({ read: z.number(), write: z.number() }),
  }),
  finish: z.literal("stop"),
});

/** How it is known that the agent took it: from its record, its queue for after this turn, or only its screen. */
export const Receipt = z.enum(["recorded", "queued", "shown"]);
export type Receipt = z.infer<typeof Receipt>;

export const RunReply = z.object({
  role: z.literal("assistant"),
  parts: z.array(TextPart),
  model: z.nullable(z.string().check(z.describe("The model that the request or the command's file asked for"))),
  provider: z.literal("opencode").check(z.describe("Whose protocol this reply follows, whatever the pane's agent")),
  model_applied: z
    .boolean()
    .check(z.describe("The turn runs on that model. Only some agents can change it for one turn")),
  info: MessageInfo,
  receipt: z.optional(Receipt.check(z.describe("Absent for `help`, which types nothing"))),
  status: z.optional(PaneStatus.check(z.describe("With a screen: `blocked` if a menu or an approval opened"))),
  revision: z.optional(z.string().check(z.describe("With a screen: what the keys route asks for"))),
  replayed,
});
export type RunReply = z.infer<typeof RunReply>;

export const OpenCodeListRequest = z.object({ pane: z.optional(PaneId), directory: z.optional(z.string()) });
export type OpenCodeListRequest = z.infer<typeof OpenCodeListRequest>;

export const OpenCodeCommand = z.object({
  name: z.string(),
  description: z.optional(z.string()),
  source: z.enum(["command", "skill", "mcp"]),
  template: z.literal(""),
  hints: z.array(z.string()),
});
export type OpenCodeCommand = z.infer<typeof OpenCodeCommand>;
