import * as z from "zod/mini";
import { formatVersion, readJsonFile, statePath, writeJsonFile } from "./state.ts";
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

export const configPath = (): string => statePath("config.json");

export function readConfig(): Config {
  return readJsonFile(configPath(), Config) ?? Config.parse({});
}

export function requireEnrolment(): Enrolment {
  const { relay } = readConfig();
  if (!relay)
    throw new UserError(
      "This machine is not a host yet. Run `slashwire deploy`, or `slashwire join` with an invitation.",
    );
  return relay;
}

/** Reads first, so a file with a mistake in it is reported and never overwritten. */
export function updateConfig(changes: Partial<Config>): void {
  writeJsonFile(configPath(), { ...readConfig(), ...changes });
}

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

export const localStatePath = (): string => statePath("local.json");

export function readLocalState(): LocalState | undefined {
  return readJsonFile(localStatePath(), LocalState);
}

export function writeLocalState(state: LocalState): void {
  writeJsonFile(localStatePath(), state);
}
