import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { ApiError } from "../../shared/errors.ts";
import { MAX_COMMANDS } from "../../shared/limits.ts";
import type { OpenCodeCommand, OpenCodeListRequest } from "../../shared/running.ts";
import { toListing } from "../commands/formats.ts";
import { listRunner } from "../commands/runner.ts";
import { realPath } from "../files/disk.ts";
import { isSkill } from "../kinds/entry.ts";
import { HERE } from "../panes/index.ts";
import type { Pane } from "../panes/pane.ts";
import type { Host } from "./handler.ts";

/** The runner surface in OpenCode's shape. Where no one agent is meant, it lists what works with every kind. */
export async function openCodeCommands(
  host: Host,
  { pane, directory }: OpenCodeListRequest,
): Promise<OpenCodeCommand[]> {
  if (pane === undefined && directory !== undefined && (!isAbsolute(directory) || directory.includes("\0"))) {
    throw new ApiError("bad_request", "directory: expected an absolute path");
  }
  const folder = directory === undefined ? undefined : realPath(resolve(directory));
  const meant = pane === undefined ? await paneIn(host, folder) : await host.panes.find(pane, "list");
  const launch = meant?.launch ?? { cwd: folder ?? homedir(), args: [], env: {} };
  const found = await listRunner(meant?.kind, launch, host.settings());
  const skills = new Set(found.entries.filter(isSkill).map(({ name }) => name));

  return toListing("", "", found, MAX_COMMANDS).commands.map(({ name, description, argument_hint, source }) => ({
    name,
    description,
    source: source === "mcp" ? "mcp" : skills.has(name) ? "skill" : "command",
    template: "",
    hints: argument_hint && !skills.has(name) ? ["$ARGUMENTS"] : [],
  }));
}

/** A pane that can stand for all those in `folder`, or on the machine: they share one kind and one folder. */
async function paneIn(host: Host, folder: string | undefined): Promise<Pane | undefined> {
  const all = (await host.panes.list()).filter(({ cwd }) => folder === undefined || realPath(cwd) === folder);
  const real = all.filter(({ pane }) => pane !== HERE);
  const [first, ...others] = real.length > 0 ? real : all;
  const areAlike = others.every(({ agent_kind, cwd }) => agent_kind === first?.agent_kind && cwd === first.cwd);
  return first && areAlike ? host.panes.find(first.pane, "list") : undefined;
}
