import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Command, Listing, Surface } from "../../shared/listing.ts";
import { paneSurface, toListing } from "../commands/formats.ts";
import { type Found, listKind } from "../commands/native.ts";
import { realPath } from "../files/disk.ts";
import type { Launch } from "../files/launch.ts";
import type { Skipped } from "../files/scan.ts";
import { UserError } from "../system/user-error.ts";
import { loadKind } from "./kind.ts";
import { type JsonOption, print, skippedLines, table } from "./output.ts";

interface ListOptions extends JsonOption {
  agent: string;
  surface: Surface;
  explain?: boolean;
}

export async function list(folder: string, agentArgs: string[], options: ListOptions): Promise<void> {
  const { agent, surface, explain } = options;
  const kind = await loadKind(agent);
  const launch = { cwd: existingFolder(folder), args: agentArgs, env: process.env };
  const found = surface === "runner" ? await runnerSurface(agent, launch) : paneSurface(listKind(kind, launch));
  const listing = toListing("here", agent, found, Number.POSITIVE_INFINITY);
  print(options, explain ? { ...listing, skipped: found.skipped } : listing, () => [
    ...describeListing(listing),
    ...(explain ? describeSkipped(found.skipped) : []),
  ]);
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

/** The runner brings in the host's configuration and the MCP client, which a plain listing does without. */
async function runnerSurface(kind: string, launch: Launch): Promise<Found> {
  const [{ listRunner }, { readConfig }] = await Promise.all([
    import("../commands/runner.ts"),
    import("../system/config.ts"),
  ]);
  return listRunner(kind, launch, readConfig());
}

function describeListing({ commands, truncated }: Listing): string[] {
  const lines = commands.length > 0 ? table(commands.map(commandRow)) : ["No commands."];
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
