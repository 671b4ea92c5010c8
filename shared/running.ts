// Requests that act on a pane, and their replies.
import * as z from "zod/mini";
import { PaneId, PaneStatus } from "./listing.ts";

const target = { pane: PaneId, instance: z.optional(z.string()) };

export const CommandRequest = z.object({
  ...target,
  command: z.string().check(z.minLength(1)),
  arguments: z.nullish(z.string()),
  model: z.nullish(z.string()),
  agent: z.nullish(z.string()),
});
export type CommandRequest = z.infer<typeof CommandRequest>;

export const PromptRequest = z.object({ ...target, text: z.string().check(z.minLength(1)) });
export type PromptRequest = z.infer<typeof PromptRequest>;

export const RunReply = z.object({
  role: z.literal("assistant"),
  parts: z.array(z.object({ type: z.literal("text"), text: z.string() })),
  model: z.nullable(z.string()),
  provider: z.string(),
  model_applied: z.optional(z.literal(false)),
  info: z.object({ id: z.string(), sessionID: z.string(), role: z.literal("assistant") }),
});
export type RunReply = z.infer<typeof RunReply>;

export const ScreenRequest = z.object({ pane: PaneId });

export const ScreenReply = z.object({
  text: z.string(),
  status: PaneStatus.check(z.describe("`blocked` while a menu or an approval is open")),
  revision: z.string(),
});
export type ScreenReply = z.infer<typeof ScreenReply>;

export const Key = z.enum([
  "up",
  "down",
  "left",
  "right",
  "enter",
  "esc",
  "tab",
  "space",
  "0",
  "1",
  "2",
  "3",
  "4",
  "5",
  "6",
  "7",
  "8",
  "9",
]);
export type Key = z.infer<typeof Key>;

export const KeyRequest = z.object({ pane: PaneId, key: Key, revision: z.optional(z.string()) });
export type KeyRequest = z.infer<typeof KeyRequest>;

export const OpenCodeListRequest = z.object({ pane: z.optional(PaneId), directory: z.optional(z.string()) });

export const OpenCodeCommand = z.object({
  name: z.string(),
  description: z.optional(z.string()),
  source: z.enum(["command", "skill", "mcp"]),
  template: z.literal(""),
  hints: z.array(z.string()),
});
export type OpenCodeCommand = z.infer<typeof OpenCodeCommand>;
