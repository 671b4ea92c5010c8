import { ApiError } from "../../shared/errors.ts";
import type { Host } from "../host/handler.ts";
import type { Pane } from "../panes/pane.ts";
import type { Subject } from "./audit.ts";
import { inTurn } from "./queue.ts";

/** More could not all be typed before their deadline. */
export const MAX_QUEUED_PER_PANE = 32;

/** The pane that a request means, if it still holds the agent that the caller saw. */
export async function findTarget(host: Host, subject: Subject, instance?: string): Promise<Pane> {
  const pane = await host.panes.find(subject.pane, "run");
  subject.pane = pane.id;
  return sameAgent(pane, instance ?? pane.instance);
}

/** Waits for the pane's earlier runs and keys, and then looks at it afresh. */
export function inPaneTurn<T>(host: Host, { id, instance }: Pane, task: (pane: Pane) => Promise<T>): Promise<T> {
  return inTurn(id, MAX_QUEUED_PER_PANE, async () => task(sameAgent(await host.panes.find(id, "run"), instance)));
}

function sameAgent(pane: Pane, instance: string): Pane {
  if (pane.instance === instance) return pane;
  throw new ApiError("stale_instance", "Another agent process now runs in this pane. Look at it, and send again.");
}
