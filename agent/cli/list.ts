import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Command, Listing, Surface } from "../../shared/listing.ts";
import { listCommands } from "../commands/list.ts";
import { realPath } from "../files/disk.ts";
import type { Skipped } from "../files/scan.ts";
import { loadKind } from "../kinds/load.ts";
import { readOnThisThread } from "../system/disk-threads.ts";
import { UserError } from "../system/user-error.ts";
import { type JsonOption, print, skippedLines, table } from "./output.ts";

interface ListOptions extends JsonOption {
  agent: string;
  surface: Surface;
  explain?: boolean;
}

export async function list(folder: string, agentArgs: string[], options: ListOptions): Promise<void> {
  const { agent, surface, explain } = options;
  await requireKind(agent);
  readOnThisThread();
  const launch = { cwd: existingFolder(folder), args: agentArgs, env: process.env };
  const settings = surface === "runner" ? (await import("../system/config.ts")).readConfig() : undefined;
  const { skipped, ...listing } = await listCommands("explained", {
    pane: "here",
    kind: agent,
    launch,
    surface,
    settings,
  });
  print(options, explain ? { ...listing, skipped } : listing, () => [
    ...describeListing(listing),
    ...(explain ? describeSkipped(skipped) : []),
  ]);
}

/** Checks what `--agent` names. */
export async function requireKind(name: string): Promise<void> {
  if (await loadKind(name)) return;
  const { KINDS } = await import("../kinds/registry.ts");
  throw new UserError(`--agent must be one of ${KINDS.map((kind) => kind.name).join(", ")}.`);
}

function existingFolder(folder: string): string {
  const path = resolve(folder);
  try {
    if (statSync(path).isDirectory()) return realPath(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new UserError(code === "ENOENT" ? `There is no folder ${path}.` : `Cannot open ${path} (${code}).`);
  }
  throw new UserError(`${path} is not a folder.`);
}

function describeListing({ commands, truncated, denied }: Listing): string[] {
  const lines = commands.length > 0 ? table(commands.map(commandRow)) : ["No commands."];
  if (denied) lines.push("", `Some may be missing, since access was denied to ${denied.join(", ")}.`);
  return truncated ? [...lines, "", "The search was cut short, so some may be missing. --explain says where."] : lines;
}

function commandRow({ name, trigger, scope, source, argument_hint, description }: Command): string[] {
  const origin = scope ? `${scope} ${source}` : source;
  return [`${trigger ?? "/"}${name}`, origin, clip([argument_hint, description].filter(Boolean).join("  "))];
}

/** Descriptions are written for a model, and can run to a paragraph. `--json` has them whole. */
function clip(text: string): string {
  return text.length > 100 ? `${Array.from(text).slice(0, 99).join("")}…` : text;
}

function describeSkipped(skipped: Skipped[]): string[] {
  return skipped.length > 0 ? ["", "Skipped:", ...skippedLines(skipped)] : ["", "Nothing was skipped."];
}
