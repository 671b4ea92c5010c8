// What a run that succeeded leaves behind, and answers.

import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import { PaneStatus } from "../../shared/listing.ts";
import { type Completions, Receipt, type RunReply } from "../../shared/running.ts";
import type { ScreenReply } from "../../shared/screen.ts";
import type { Pane } from "../panes/pane.ts";

/** The part of a result that may be kept on disk: no prompt, arguments or screen. */
export const StoredResult = z.object({
  id: z.string(),
  time: z.number(),
  kind: z.string(),
  /** Absent from older records. */
  instance: z.optional(z.string()),
  /** The one that a start opened. */
  pane: z.optional(z.string()),
  cwd: z.string(),
  model: z.nullable(z.string()),
  isModelApplied: z.optional(z.boolean()),
  status: z.optional(PaneStatus),
  receipt: z.optional(Receipt),
  /** Where a repeat that waits finds the answer. */
  sent: z.optional(z.object({ time: z.number(), id: z.optional(z.string()) })),
});
export type StoredResult = z.infer<typeof StoredResult>;

/** How a request that succeeded ended. */
export interface RunResult extends StoredResult, Partial<ScreenReply>, Partial<Completions> {
  /** The screen, or a reserved command's answer. Empty in a replay. */
  text: string;
}

export function resultIn(
  pane: Pane,
  shown: Omit<RunResult, "id" | "time" | "kind" | "cwd" | "model">,
  model?: string | null,
): RunResult {
  return {
    id: randomUUID().replaceAll("-", ""),
    time: Date.now(),
    kind: pane.kind,
    instance: pane.instance,
    cwd: pane.launch.cwd,
    model: model ?? null,
    ...shown,
  };
}

/** In the shape that OpenCode's clients read. */
export function toRunReply(sessionID: string, result: RunResult): RunReply {
  const { id, time, kind, cwd, model, receipt, status, revision, replayed } = result;
  const messageID = `msg_${id}`;
  return {
    role: "assistant",
    parts: [{ id: `prt_${id}`, sessionID, messageID, type: "text", text: result.text || "Command executed" }],
    model,
    provider: "opencode",
    model_applied: result.isModelApplied === true,
    info: {
      id: messageID,
      sessionID,
      role: "assistant",
      time: { created: time, completed: time },
      // Which model answers, and to which message, is known only to the agent.
      parentID: "",
      modelID: "",
      providerID: "",
      mode: kind,
      agent: kind,
      path: { cwd, root: cwd },
      cost: 0,
      tokens: { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } },
      finish: "stop",
    },
    receipt,
    status,
    revision,
    replayed,
  };
}

/** A replay has no screen. */
export function toScreenReply(result: RunResult): ScreenReply {
  const { text, status = "unknown", revision = "", question, draft, mode, modes, returned, replayed } = result;
  return { text, status, revision, question, draft, mode, modes, returned, replayed };
}
