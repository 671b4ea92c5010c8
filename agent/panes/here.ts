// The pane `here`: a folder with no terminal, for a machine that has no multiplexer.
import type { PaneSummary } from "../../shared/listing.ts";
import type { Environment } from "../kinds/kind.ts";
import { keptVariables } from "../kinds/registry.ts";
import type { Pane } from "./pane.ts";

export const HERE = "here";

export interface Here {
  kind: string;
  cwd: string;
}

export function herePane({ kind, cwd }: Here, host: Environment): Pane {
  return { id: HERE, instance: HERE, kind, launch: { cwd, args: [], env: keptVariables(kind, host) } };
}

export function hereSummary({ kind, cwd }: Here): PaneSummary {
  return { pane: HERE, instance: HERE, agent_kind: kind, cwd, label: HERE, status: "unknown" };
}
