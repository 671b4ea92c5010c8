// A pane's conversation, as its agent has recorded it.
import * as z from "zod/mini";
import { MAX_MESSAGES } from "./limits.ts";
import { PaneId, PaneStatus } from "./listing.ts";

export const Message = z.object({
  id: z.string(),
  role: z.enum(["user", "assistant", "tool", "notice"]),
  text: z.string().check(z.describe("Markdown for the assistant, and a one-line summary for a tool")),
  time: z.optional(z.string().check(z.describe("ISO 8601"))),
  name: z.optional(z.string().check(z.describe("The tool"))),
  state: z.optional(z.enum(["running", "done", "failed", "refused"]).check(z.describe("The tool call's"))),
});
export type Message = z.infer<typeof Message>;

export const MessagesRequest = z.object({
  pane: PaneId,
  limit: z.optional(z.coerce.number().check(z.multipleOf(1), z.gte(1), z.lte(MAX_MESSAGES))),
  before: z.optional(z.string().check(z.describe("An earlier reply's `before`"))),
});

export const MessagePage = z.object({
  conversation: z.nullable(z.string().check(z.describe("Changes when the agent starts or resumes another"))),
  reason: z.optional(z.string().check(z.describe("Why it cannot be told which conversation is the pane's"))),
  title: z.optional(z.string()),
  status: PaneStatus,
  before: z.optional(z.string().check(z.describe("The cursor for older messages, if there are any"))),
  messages: z.array(Message).check(z.describe("Oldest first")),
});
export type MessagePage = z.infer<typeof MessagePage>;

export const MessageRequest = z.object({ pane: PaneId, id: z.string() });

export const WholeMessage = z.extend(Message, {
  input: z.optional(z.string().check(z.describe("What the tool was given. An edit is a unified diff"))),
  output: z.optional(z.string()),
});
export type WholeMessage = z.infer<typeof WholeMessage>;
