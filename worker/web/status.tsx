import type { VNode } from "preact";
import type { PaneStatus } from "../../shared/listing.ts";
import { STATUS_LABELS } from "./wording.ts";

export function Status({ status }: { status: PaneStatus }): VNode {
  return (
    <span class="status" data-status={status}>
      {STATUS_LABELS[status]}
    </span>
  );
}
