// The listers' whole results, with the paths that a listing keeps to itself.
import { toListing as format } from "../../agent/commands/formats.ts";
import { askServers } from "../../agent/commands/mcp/prompts.ts";
import { nativeCommands } from "../../agent/commands/native.ts";
import { runnerSurface } from "../../agent/commands/runner.ts";
import { findKind } from "../../agent/kinds/registry.ts";

const withCut = (list) => ({ ...list, cut: list.cutAt !== undefined });

export const listNative = (kind, launch) => withCut(nativeCommands(findKind(kind), launch));

export const listRunner = async (kind, launch, { command_folders, mcp_servers }) =>
  withCut(runnerSurface(kind, launch, command_folders, await Promise.all(askServers(mcp_servers))));

export const toListing = (pane, kind, list, limit) => format(list, { pane, kind, limit });
