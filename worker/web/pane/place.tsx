import type { ComponentChildren, VNode } from "preact";
import type { PaneSummary } from "../../../shared/listing.ts";
import type { PaneApi } from "../api.ts";
import { Bar } from "../bar.tsx";
import { agentName, folderName } from "../wording.ts";

/** One pane on one machine. */
export interface Place {
  /** Unique across machines, which a pane's own id is not. */
  id: string;
  api: PaneApi;
  hostName: string;
  pane: PaneSummary;
}

export function PlaceBar({ place, children }: { place: Place; children: ComponentChildren }): VNode {
  const { pane, hostName } = place;
  return (
    <Bar title={folderName(pane.cwd)} subtitle={`${agentName(pane)} · ${hostName}`}>
      {children}
    </Bar>
  );
}
