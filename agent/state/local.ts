import * as z from "zod/mini";
import { Enrolment } from "./config.ts";
import { statePath } from "./folder.ts";
import { formatVersion, readJsonFile, writeJsonFile } from "./json-file.ts";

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
