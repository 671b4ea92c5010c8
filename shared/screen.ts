// What a pane shows, and the requests that answer it.
import * as z from "zod/mini";
import { PaneId, PaneStatus } from "./listing.ts";
import { replayed, target } from "./running.ts";

export const Option = z.object({
  id: z.string(),
  label: z.string(),
  description: z.optional(z.string()),
  selected: z.boolean().check(z.describe("The cursor is on it or, among several answers, it is ticked")),
  takes_text: z.boolean(),
});
export type Option = z.infer<typeof Option>;

export const Question = z.object({
  title: z.string(),
  text: z.string().check(z.describe("The whole of what is being asked about. An edit is a unified diff")),
  notes: z.optional(z.string().check(z.describe("What else the dialog says, such as a reason or a warning"))),
  incomplete: z.optional(z.literal(true).check(z.describe("The screen cuts `text`, and the record does not have it"))),
  multiple: z.boolean(),
  options: z.array(Option),
});
export type Question = z.infer<typeof Question>;

const Color = z.optional(z.union([z.number(), z.string()]).check(z.describe("One of the terminal's 256, or #rrggbb")));
const flag = z.optional(z.literal(true));

export const TextRun = z.object({
  text: z.string(),
  color: Color,
  background: Color,
  bold: flag,
  dim: flag,
  inverse: flag,
});
export type TextRun = z.infer<typeof TextRun>;

export const ScreenRequest = z.object({ pane: PaneId, styled: z.optional(z.enum(["true", "false"])) });

export const ScreenReply = z.object({
  text: z.string(),
  status: PaneStatus.check(z.describe("`blocked` while a menu or an approval is open")),
  revision: z.string(),
  rows: z.optional(z.array(z.array(TextRun)).check(z.describe("With `styled=true`"))),
  question: z.optional(Question.check(z.describe("The open dialog, if its choices can be read"))),
  draft: z.optional(z.string().check(z.describe("The text in the agent's composer"))),
  mode: z.optional(z.string().check(z.describe("The agent's permission or plan mode"))),
  modes: z.optional(z.array(z.string()).check(z.describe("Those that it can be switched to"))),
  returned: z.optional(z.string().check(z.describe("Text that this request took out of the agent's composer"))),
  replayed,
});
export type ScreenReply = z.infer<typeof ScreenReply>;

const NAMED_KEYS = [
  "up",
  "down",
  "left",
  "right",
  "enter",
  "esc",
  "tab",
  "shift+tab",
  "space",
  "backspace",
  "pageup",
  "pagedown",
];
export const Key = z.enum([...NAMED_KEYS, ..."0123456789abcdefghijklmnopqrstuvwxyz"]);
export type Key = z.infer<typeof Key>;

export const KeyRequest = z.object({ ...target, key: Key, revision: z.optional(z.string()) });
export type KeyRequest = z.infer<typeof KeyRequest>;

export const AnswerRequest = z.object({
  ...target,
  revision: z.string(),
  options: z.array(z.string()).check(z.minLength(1), z.describe("Their ids")),
  text: z.optional(z.string().check(z.describe("For the option that takes text"))),
});
export type AnswerRequest = z.infer<typeof AnswerRequest>;

export const InterruptRequest = z.object(target);
export type InterruptRequest = z.infer<typeof InterruptRequest>;

export const DraftRequest = z.object({ ...target, revision: z.string(), action: z.enum(["send", "discard"]) });
export type DraftRequest = z.infer<typeof DraftRequest>;

export const ModeRequest = z.object({ ...target, mode: z.string() });
export type ModeRequest = z.infer<typeof ModeRequest>;
