// Starting and restarting an agent, and the files that a prompt can mention.
import * as z from "zod/mini";
import { PaneId, PaneSummary } from "./listing.ts";
import { replayed, target } from "./running.ts";
import { ScreenReply } from "./screen.ts";

export const StartOptions = z.object({
  kinds: z
    .array(z.object({ agent_kind: z.string(), agent_name: z.string() }))
    .check(z.describe("Those that the user's login shell finds")),
  folders: z
    .array(z.object({ cwd: z.string(), agent_kind: z.string().check(z.describe("The last to have worked there")) }))
    .check(z.describe("Where the machine's agents have worked, latest first")),
});
export type StartOptions = z.infer<typeof StartOptions>;

/** Strict, so that a caller who sends arguments or a prompt is told that they would not be used. */
export const StartRequest = z.strictObject({
  agent_kind: z.string(),
  cwd: z.string().check(z.regex(/^\/\P{Cc}{0,4000}$/u, "expected an absolute path, with no control characters")),
});
export type StartRequest = z.infer<typeof StartRequest>;

export const StartReply = z.extend(
  z.pick(PaneSummary, { pane: true, instance: true, agent_kind: true, cwd: true, status: true }),
  { replayed },
);
export type StartReply = z.infer<typeof StartReply>;

export const RestartRequest = z.object(target);
export type RestartRequest = z.infer<typeof RestartRequest>;

export const RestartReply = z.extend(ScreenReply, { instance: z.string().check(z.describe("The new process's")) });
export type RestartReply = z.infer<typeof RestartReply>;

export const FilesRequest = z.object({ pane: PaneId, query: z.optional(z.string().check(z.maxLength(200))) });

export const FileList = z.object({
  files: z.array(z.string()).check(z.describe("From the pane's folder, best first")),
  truncated: z.optional(z.literal(true).check(z.describe("The folder was too large to search in full"))),
});
export type FileList = z.infer<typeof FileList>;
