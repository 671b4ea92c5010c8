// Which agent is in a Herdr pane. The process tells, where it can be seen and Herdr's label does not say otherwise.

import { findKind, keptVariables } from "../../kinds/registry.ts";
import type { ProcessStatus, ProcessTree } from "../../system/processes/process.ts";
import type { Environment } from "../../system/programs.ts";
import { findAgent } from "../agent-process.ts";
import { modeOf, placeOf, recognise } from "../invocation.ts";
import type { Pane } from "../pane.ts";
import type { PaneInfo, ProcessInfo } from "./replies.ts";

export interface Occupant extends Pick<Pane, "instance" | "kind" | "launch" | "process"> {
  /** Present when only Herdr saw the process. */
  pid?: number;
  /** Present when slashwire saw it. */
  path?: ProcessStatus[];
}

/** Undefined for a plain pane, and for a headless run, which Herdr labels like any other. */
export async function occupantOf(
  pane: PaneInfo,
  info: ProcessInfo,
  tree: ProcessTree,
  host: Environment,
): Promise<Occupant | undefined> {
  const { shell_pid: shell, foreground_process_group_id: group } = info;
  // From another container, Herdr's pids mean nothing here, or another process.
  const visible = shell && group && tree.status(shell)?.foregroundGroup === group;
  const agent = visible ? await findAgent(tree, shell, host) : undefined;
  // Herdr has no label for an agent under a wrapper, or under some of Nix's names.
  if (!agent || agent.kind !== (pane.agent ?? agent.kind)) return reportedOccupant(pane, info, host);
  return agent.interactive ? agent : undefined;
}

/** From Herdr's fields alone. It has a `pid` only if a foreground process can be taken for the agent. */
export function reportedOccupant(pane: PaneInfo, info: ProcessInfo, host: Environment): Occupant | undefined {
  const kind = pane.agent;
  if (!kind) return undefined;
  const processes = info.foreground_processes ?? [];
  const leader = processes.find(({ pid }) => pid === info.foreground_process_group_id);
  // In Herdr 0.8.2 `foreground_cwd` can be the folder of an agent's child, so it is only the second choice.
  const folder = leader?.cwd ?? pane.foreground_cwd ?? pane.cwd ?? host.HOME ?? "/";
  const matches = processes.flatMap(({ pid, name, argv0, argv, cwd }) => {
    const invocation = recognise({ argv: argv ?? [argv0 ?? name], executable: name });
    return invocation?.kind.name === kind ? { pid, invocation, cwd: cwd ?? folder } : [];
  });
  const match = matches.find(({ pid }) => pid === leader?.pid) ?? matches[0];
  if (match && modeOf(match.invocation, true) === "headless") return undefined;

  // The label outlives the agent for a moment, so it does not vouch for whatever is in the foreground.
  const pid = findKind(kind) ? match?.pid : leader?.pid;
  const place = match ? placeOf(match.invocation, match.cwd) : { cwd: folder, args: [] };
  const instance = [pane.terminal_id, kind, pid ?? pane.agent_session?.value].filter(Boolean).join("-");
  return { kind, instance, pid, launch: { ...place, env: keptVariables(kind, host) } };
}
