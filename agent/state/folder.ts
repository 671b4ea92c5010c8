import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** A path in the folder that holds this machine's configuration, tokens and records. */
export function statePath(...names: string[]): string {
  const { SLASHWIRE_HOME, XDG_CONFIG_HOME } = process.env;
  return resolve(SLASHWIRE_HOME || join(XDG_CONFIG_HOME || join(homedir(), ".config"), "slashwire"), ...names);
}
