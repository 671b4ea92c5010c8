// Copilot CLI's own folder, and the two files in it that steer it.
import { join, resolve } from "node:path";
import { homeOf, type Launch, optionValues } from "../../files/launch.ts";
import { readSettings } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import type { Fields } from "../../files/values.ts";
import { parseJsonc } from "../../system/parsers.ts";

export function configFolder(launch: Launch): string {
  const chosen = optionValues(launch.args, "--config-dir").at(-1) || launch.env.COPILOT_HOME;
  return resolve(launch.cwd, chosen || join(homeOf(launch), ".copilot"));
}

/** What the user has chosen. */
export function userSettings(scan: Scan, launch: Launch): Fields {
  return readSettings(scan, join(configFolder(launch), "settings.json"), parseJsonc) ?? {};
}

/** What the agent keeps for itself, such as its installed plugins. */
export function agentState(scan: Scan, launch: Launch): Fields {
  return readSettings(scan, join(configFolder(launch), "config.json"), parseJsonc) ?? {};
}
