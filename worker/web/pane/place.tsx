import type { ComponentChildren, VNode } from "preact";
import type { PaneSummary } from "../../../shared/listing.ts";
import type { PaneApi } from "../api.ts";
import { Bar } from "../bar.tsx";
import { MuteButton } from "../notifications/controls.tsx";
import { agentName, folderName } from "../wording.ts";

/** One pane on one machine. */
export interface Place {
  /** Unique across machines, which a pane's own id is not. */
  id: string;
  api: PaneApi;
  hostName: string;
  pane: PaneSummary;
}

interface Props {
  place: Place;
  /** The conversation's. */
  title?: string;
  children: ComponentChildren;
}

export function PlaceBar({ place: { pane, hostName }, title, children }: Props): VNode {
  const folder = folderName(pane.cwd);
  const where = title ? `${folder} · ${hostName}` : hostName;
  return (
    <Bar title={title || folder} subtitle={`${agentName(pane)} · ${where}`}>
      <MuteButton host={hostName} pane={pane.pane} instance={pane.instance} />
      {children}
    </Bar>
  );
}
