import { randomUUID } from "node:crypto";
import * as z from "zod/mini";
import { PaneStatus } from "../../shared/listing.ts";
import type { Pane } from "../panes/pane.ts";

/** The part of an outcome that may be kept on disk: no prompt, arguments or screen. */
export const Receipt = z.object({
  id: z.string(),
  time: z.number(),
  kind: z.string(),
  cwd: z.string(),
  model: z.nullable(z.string()),
  status: z.optional(PaneStatus),
});
export type Receipt = z.infer<typeof Receipt>;

/** How a request that succeeded ended. */
export interface Outcome extends Receipt {
  /** The screen, or a reserved command's answer. Empty in a replay. */
  text: string;
  revision?: string;
  replayed?: true;
}

export function outcomeIn(pane: Pane, shown: Pick<Outcome, "text" | "status" | "revision">, model?: string): Outcome {
  return {
    id: randomUUID().replaceAll("-", ""),
    time: Date.now(),
    kind: pane.kind,
    cwd: pane.launch.cwd,
    model: model ?? null,
    ...shown,
  };
}
