// This machine's two settings files: config.json, and local.json for `slashwire local`.
import * as z from "zod/mini";
import { messageOf } from "../../shared/errors.ts";
import { findOffMarker, type OffMarker, removeOffMarkers, setOffMarker } from "./off-marker.ts";
import { editJsonFile, formatVersion, readJsonFile, statePath, writeJsonFile } from "./state.ts";
import { UserError } from "./user-error.ts";

const strings = z.optional(z.record(z.string(), z.string()));

export const McpServer = z.union(
  [
    z.strictObject({ command: z.string(), args: z.optional(z.array(z.string())), env: strings }),
    z.strictObject({ url: z.url(), headers: strings }),
  ],
  'expected {"command", "args", "env"} or {"url", "headers"}',
);
export type McpServer = z.infer<typeof McpServer>;

/** This machine's place at one relay. */
export const Enrolment = z.strictObject({
  url: z.url(),
  name: z.string(),
  host_token: z.string(),
  owner_token: z.optional(z.string()),
});
export type Enrolment = z.infer<typeof Enrolment>;

const Config = z.strictObject({
  format: z._default(formatVersion(1), 1),
  allow_run: z._default(z.boolean(), false),
  command_folders: z._default(z.array(z.string()), []),
  mcp_servers: z._default(z.record(z.string(), McpServer), {}),
  relay: z.optional(Enrolment),
});
export type Config = z.infer<typeof Config>;
export type Settings = Pick<Config, "allow_run" | "command_folders" | "mcp_servers">;

/** What `slashwire local` keeps between starts, apart from a deployment's credentials. */
const LocalState = z.strictObject({
  format: formatVersion(1),
  signing_secret: z.string(),
  /** Set anew at each start, so that `--allow-run` outlives neither the process nor the loopback relay. */
  allow_run: z.boolean(),
  relay: z.optional(Enrolment),
  device_token: z.optional(z.string()),
});
export type LocalState = z.infer<typeof LocalState>;

export const configPath = (): string => statePath("config.json");
export const localStatePath = (): string => statePath("local.json");

export function readConfig(): Config {
  return obeyOffMarker(storedConfig());
}

export function readLocalState(): LocalState | undefined {
  const state = storedLocalState();
  return state && obeyOffMarker(state);
}

export function requireEnrolment(): Enrolment {
  const { relay } = readConfig();
  if (relay) return relay;
  throw new UserError("This machine is not a host yet. Run `slashwire setup`, or `slashwire join` with an invitation.");
}

/** Reads first, so a file with a mistake in it is reported and never overwritten. */
export function updateConfig(changes: Partial<Config>): void {
  replaceOffMarker();
  editJsonFile(configPath(), storedConfig(), changes);
}

export function writeLocalState(state: LocalState): void {
  replaceOffMarker();
  writeJsonFile(localStatePath(), state);
}

export function allowRunning(): void {
  const wasMarked = findOffMarker() !== undefined;
  removeOffMarkers();
  try {
    storeAllowRun(true);
  } catch (error) {
    if (!wasMarked) throw error;
    throw new UserError(`\`allow-run off\` is undone, but nothing more could be saved. ${messageOf(error)}`);
  }
}

/** If the files cannot be changed, a marker takes their place: then this returns it, and the reason. */
export function forbidRunning(): { marker: OffMarker; reason: string } | undefined {
  try {
    storeAllowRun(false);
  } catch (error) {
    const [marker, reason] = [setOffMarker(), messageOf(error)];
    if (marker) return { marker, reason };
    throw new UserError(
      `Running is still allowed, because nothing can be written. ${reason}\nStop the host agent, or run \`slashwire revoke\` on an owner's machine.`,
    );
  }
  // The files now say the same, so a marker that cannot be removed does no harm.
  try {
    removeOffMarkers();
  } catch {}
  return undefined;
}

const storedConfig = (): Config => readJsonFile(configPath(), Config) ?? Config.parse({});
const storedLocalState = (): LocalState | undefined => readJsonFile(localStatePath(), LocalState);

function obeyOffMarker<T extends { allow_run: boolean }>(stored: T): T {
  return stored.allow_run && findOffMarker() ? { ...stored, allow_run: false } : stored;
}

/** A marker covers both files, so both must say "off" before it goes. Left in place, it would override `--allow-run`. */
function replaceOffMarker(): void {
  if (!findOffMarker()) return;
  storeAllowRun(false);
  removeOffMarkers();
}

/** Writes only what differs, so that a full or read-only disk is no fault when the files are already right. */
function storeAllowRun(allow_run: boolean): void {
  const config = storedConfig();
  if (config.allow_run !== allow_run) editJsonFile(configPath(), config, { allow_run });
  const local = storedLocalState();
  if (local && local.allow_run !== allow_run) writeJsonFile(localStatePath(), { ...local, allow_run });
}
