// The plugins that are switched on, and where each keeps its skills and commands.
import { join, resolve } from "node:path";
import { exists } from "../../files/disk.ts";
import { type Launch, optionValues } from "../../files/launch.ts";
import { isWithin } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asList, asString, asStrings, type Fields } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import { agentState, configFolder } from "./settings.ts";
import type { Place } from "./skills.ts";

/** Where a plugin or a marketplace may keep its manifest. */
const MANIFEST_FOLDERS = [".plugin", ".", ".github/plugin", ".claude-plugin"];

export function pluginPlaces(scan: Scan, launch: Launch, settings: Fields): Place[] {
  const given = optionValues(launch.args, "--plugin-dir").map((folder) => resolve(launch.cwd, folder));
  const users = [...installed(scan, launch, settings), ...inLocalMarketplaces(scan, settings)];
  return [
    ...given.flatMap((folder) => placesOf(scan, folder)),
    ...users.flatMap((folder) => placesOf(scan, folder, "user")),
  ];
}

function installed(scan: Scan, launch: Launch, settings: Fields): string[] {
  const store = join(configFolder(launch), "installed-plugins");
  return asList(agentState(scan, launch).installedPlugins).flatMap((plugin) => {
    const { name, marketplace, cache_path, enabled } = asFields(plugin);
    const folder = resolve(store, asString(cache_path) ?? `${asString(marketplace)}/${asString(name)}`);
    if (!isWithin(folder, store)) return scan.skip(folder, "ignored", `it is outside ${store}`) ?? [];
    const isOn = marketplace
      ? asFields(settings.enabledPlugins)[`${asString(name)}@${asString(marketplace)}`]
      : enabled;
    return isOn ? folder : (scan.skip(folder, "disabled", "the plugin is switched off") ?? []);
  });
}

/** A marketplace that is a folder has its plugins read where they lie. */
function inLocalMarketplaces(scan: Scan, settings: Fields): string[] {
  return Object.entries(asFields(settings.extraKnownMarketplaces)).flatMap(([marketplace, known]) => {
    const { source, path } = asFields(asFields(known).source);
    if (source !== "directory" || typeof path !== "string") return [];
    return asList(manifestIn(scan, path, "marketplace.json")?.plugins).flatMap((plugin) => {
      const { name, source: folder } = asFields(plugin);
      const isOn = asFields(settings.enabledPlugins)[`${asString(name)}@${marketplace}`] === true;
      return isOn && typeof folder === "string" ? resolve(path, folder) : [];
    });
  });
}

function placesOf(scan: Scan, folder: string, scope?: Place["scope"]): Place[] {
  const manifest = manifestIn(scan, folder, "plugin.json");
  const plugin = asString(manifest?.name);
  if (!manifest || !plugin) return scan.skip(folder, "broken", "it has no plugin.json with a name") ?? [];
  return (["skills", "commands"] as const).flatMap((holds) =>
    asStrings([manifest[holds] ?? holds].flat()).map((path) => ({ path: resolve(folder, path), holds, scope, plugin })),
  );
}

function manifestIn(scan: Scan, folder: string, name: string): Fields | undefined {
  const path = MANIFEST_FOLDERS.map((inner) => join(folder, inner, name)).find(exists);
  return path ? readSettings(scan, path, parseJson) : undefined;
}
