// What a name stands for in one pane.
import { ApiError } from "../../shared/errors.ts";
import { CompleteRequest } from "../../shared/running.ts";
import { newSince } from "../files/changes.ts";
import { lstat, realPath } from "../files/disk.ts";
import type { Launch } from "../files/launch.ts";
import { readText } from "../files/read.ts";
import { Scan } from "../files/scan.ts";
import type { Entry, Runnable } from "../kinds/entry.ts";
import { builtinNamed, commandHazard, nameAtStartOf } from "../kinds/hazards.ts";
import { findKind } from "../kinds/registry.ts";
import { UNKNOWN_TEMPLATE } from "../kinds/substitution.ts";
import type { Submission, Tui } from "../kinds/tui.ts";
import { type Pane, screenOf } from "../panes/pane.ts";
import { recordOf } from "../panes/status.ts";
import type { Settings } from "../system/config.ts";
import { diskTask, type Requester } from "../system/disk-threads.ts";
import type { LiveLaunch } from "./builtins.ts";
import { type Catalogue, isHelpEntry, newConversation, readCatalogue } from "./catalogue.ts";
import { listCommands } from "./list.ts";
import { askServers, fetchPrompt, findPrompt } from "./mcp/prompts.ts";
import { isWorkspace, promptOf } from "./workspace/template.ts";

/** Something to type, or an answer that needs no typing. */
export type Resolved = (Submission | { type: "help"; text: string }) & { model?: string };

export interface NameQuery {
  /** As it was sent, with or without its slash. */
  command: string;
  args: string;
  /** A name that is not found is left for the agent's menu to confirm. */
  unlisted?: boolean;
  settings: Settings;
  requester: Requester;
  /** Told the command's real name as soon as that is known. */
  onFound(name: string): void;
}

/** All that the pane's commands depend on, besides the disk. tmux has sent the screen with the lookup. */
export async function liveLaunch(pane: Pane): Promise<LiveLaunch> {
  const statesOf = findKind(pane.kind)?.tui.statesOf;
  const screen = statesOf && (await screenOf(pane).catch(() => undefined));
  return { ...pane.launch, process: pane.process, states: screen && statesOf(recordOf(pane, screen)[1]) };
}

export async function resolveCommand(pane: Pane, query: NameQuery): Promise<Resolved> {
  const { id, kind } = pane;
  const launch = await liveLaunch(pane);
  const { command, args, settings, requester, onFound } = query;
  const name = command.replace(/^\//, "");
  const disk = { queue: `commands ${id}`, requester };
  const { entry, isAmbiguous, cutAt } = await findOnDisk(disk, kind, launch, settings.command_folders, name);

  if (entry) {
    onFound(entry.name);
    if (isWorkspace(entry))
      return { type: "prompt", text: await expandTemplate(disk, entry, args), model: entry.model };
    if (entry.source !== "reserved") return { type: "command", entry, args };
    if (isHelpEntry(entry)) {
      const text = await listCommands("help", { pane: id, kind, launch, surface: "runner", settings }, requester);
      return { type: "help", text };
    }
    if (entry.runs) return { type: "command", entry: entry.runs, args };
    throw new ApiError(
      "command_shadowed",
      "The agent's new-conversation command is turned off, or files have taken over all its names. Rename one.",
    );
  }

  const prompt = isAmbiguous ? undefined : await findPrompt(name, askServers(settings.mcp_servers));
  if (prompt) {
    onFound(prompt.name);
    return { type: "prompt", text: await fetchPrompt(prompt, args) };
  }
  if (cutAt !== undefined) throw searchCut(command, cutAt);
  const unlisted = query.unlisted ? unlistedEntry(kind, name) : undefined;
  if (!unlisted) throw new ApiError("command_not_found", `Command not found: ${command}`);
  return { type: "command", entry: unlisted, args };
}

/** Undefined for a name that must not be typed, whatever the agent's menu would show. */
function unlistedEntry(kindName: string, name: string): Runnable | undefined {
  const kind = findKind(kindName);
  if (!kind?.tui.readMenu || !name || !CompleteRequest.shape.prefix.safeParse(`/${name}`).success) return undefined;
  if (builtinNamed(kind, name)?.omitted) return undefined;
  return { name, source: "command", isUnlisted: true, template: UNKNOWN_TEMPLATE };
}

/** Undefined if the agent would not load a command of this name. */
export async function findRunnable({ id, kind, launch }: Pane, name: string): Promise<Runnable | undefined> {
  return (await findOnDisk({ queue: `commands ${id}` }, kind, launch, [], name)).entry;
}

/** Throws if the prompt starts with one of the agent's commands, which would run without having been resolved. */
export async function requireProse({ id, kind, launch }: Pane, text: string, requester: Requester): Promise<void> {
  const name = nameAtStartOf(text);
  if (name === undefined) return;
  const { entry, isAmbiguous, cutAt } = await findOnDisk(
    { queue: `commands ${id}`, requester },
    kind,
    launch,
    [],
    name,
  );
  if (entry || isAmbiguous) throw new ApiError("unsafe_text", commandHazard(name));
  if (cutAt !== undefined) throw searchCut(`/${name}`, cutAt);
}

function searchCut(command: string, cutAt: string): ApiError {
  return new ApiError("search_cut", `The search for ${command} was cut short at ${cutAt}. Move the bulk out of there.`);
}

interface Lookup {
  /** `runs` is the built-in behind `clear`. */
  entry?: Runnable & { runs?: Runnable };
  isAmbiguous?: boolean;
  cutAt?: string;
}

const expandTemplate = diskTask("expand", promptOf);

const findOnDisk = diskTask("find", (kind: string, launch: LiveLaunch, folders: string[], name: string): Lookup => {
  const catalogue = readCatalogue(kind, launch, folders, name);
  const { names, cutAt } = catalogue;
  // The part that was not searched may hold the exact name, so no near one will do.
  const [entry, ...rivals] = cutAt === undefined ? names.matching(name) : [names.exactly(name)];
  if (!entry || rivals.length > 0) return { isAmbiguous: rivals.length > 0, cutAt };
  if (entry.source === "reserved") return { entry: { ...entry, runs: newConversation(kind, catalogue) } };
  const tui = findKind(kind)?.tui;
  return { entry: tui && !isWorkspace(entry) ? toRunnable(entry, tui, launch, catalogue) : entry };
});

function toRunnable(entry: Entry, tui: Tui, launch: Launch, { entries }: Catalogue): Runnable {
  const reload = tui.reloadFor?.(entry);
  const isReload = ({ name, source }: Entry): boolean =>
    typeof reload === "object" && name === reload.name && !["builtin", "reserved", "workspace"].includes(source);
  return {
    ...entry,
    template: entry.template ?? (entry.path && readText(new Scan(), entry.path)),
    popupTitle: tui.popupTitleOf?.(entry),
    isNameAttached: tui.attachesName?.(entry),
    isStale: isStale(entry, tui, launch),
    isReloadShadowed: entries.some(isReload),
  };
}

function isStale(entry: Entry, { reloadFor, watchLagMs = Infinity }: Tui, { startedAt }: Launch): boolean {
  if (entry.needs_reload) return true;
  const reload = reloadFor?.(entry);
  if (!reload || !entry.path || startedAt === undefined) return false;
  if (reload === "watcher") return newSince(startedAt)(entry.path);
  const files = [entry.path, ...(entry.includes ?? [])];
  const changedAt = Math.max(...files.map((file) => lstat(realPath(file))?.ctimeMs ?? 0));
  return changedAt > startedAt && Date.now() - changedAt < watchLagMs;
}
