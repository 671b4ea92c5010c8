// Which built-ins the agent in a pane has just now, by its version and the state that it is in.
import type { Launch } from "../files/launch.ts";
import type { Builtin, BuiltinList, Kind } from "../kinds/kind.ts";
import type { AgentProcessInfo } from "../kinds/record.ts";

/** Without these, as for a folder with no agent, the built-ins are those of a new pane at the checked version. */
export interface LiveLaunch extends Launch {
  process?: AgentProcessInfo;
  /** From `Tui.statesOf`. */
  states?: string[];
}

export interface Release {
  version?: string;
  /** It is newer than the one that its built-ins were checked against. */
  isUnchecked?: boolean;
  /** It is known to be no older than the oldest that was checked. */
  isRecent?: boolean;
}

/** It reads the disk. */
export function builtinsOf({ builtins, record }: Kind, launch: LiveLaunch): Release & { builtins: Builtin[] } {
  const { process, states = [] } = launch;
  const version = process && record?.versionOf?.({ launch, process });
  const lacks = version ? lackedBy(version, builtins) : [];
  const isOffered = ({ name, omitted, needs }: Builtin): boolean =>
    !omitted && !lacks.includes(name) && (!needs || states.includes(needs));
  const isUnchecked = !!version && compare(version, builtins.version) > 0;
  const isRecent = !!version && compare(version, (builtins.older?.[0] ?? builtins).version) >= 0;
  return { version, isUnchecked, isRecent, builtins: builtins.commands.filter(isOffered) };
}

/** A release between two checked ones is offered only what both have. */
function lackedBy(version: string, { version: newest, older = [] }: BuiltinList): string[] {
  const checked = [...older, { version: newest, lacks: [] }];
  const before = checked.findLast((release) => compare(release.version, version) <= 0);
  const after = checked.find((release) => compare(release.version, version) >= 0);
  return [...(before?.lacks ?? []), ...(after?.lacks ?? [])];
}

/** A preview counts as its release. */
function compare(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((version) => version.split(".", 3).map((n) => Number.parseInt(n, 10)));
  return left.map((part, index) => part - (right[index] ?? 0)).find(Boolean) ?? 0;
}
