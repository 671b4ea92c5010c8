import { join, resolve } from "node:path";
import { type Launch, optionValues } from "../../files/launch.ts";
import { readSettings } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, type Fields, mergeSettings } from "../../files/values.ts";
import { children } from "../../files/walk.ts";
import { parseJson } from "../../system/parsers.ts";
import { isFromMarketplace } from "./plugin.ts";
import { wrongSetting } from "./schemas.ts";

export interface Layer {
  /** A file, or the argument that held the settings. */
  origin: string;
  fields: Fields;
}

/** No layer for a file that is missing, or that Claude Code ignores. */
export function readLayer(scan: Scan, path: string): Layer[] {
  return checked(scan, path, readSettings(scan, path, parseJson));
}

export function argumentLayer(scan: Scan, { cwd, args }: Launch): Layer[] {
  const value = optionValues(args, "--settings").at(-1)?.trim();
  if (!value) return [];
  if (!value.startsWith("{")) return readLayer(scan, resolve(cwd, value));
  return checked(scan, "--settings", asFields(parseJson(value).value));
}

/** An administrator's files, which a wrong field does not void. */
export function managedLayers(scan: Scan, folder: string): Layer[] {
  const files = children(scan, folder);
  const dropIns = files.filter(({ name }) => name === "managed-settings.d").flatMap((item) => children(scan, item));
  return [
    ...files.filter(({ name }) => name === "managed-settings.json"),
    ...dropIns.filter(({ name }) => /^[^.].*\.json$/.test(name)),
  ].map((file) => ({ origin: file.path, fields: readSettings(scan, file, parseJson) ?? {} }));
}

/** An added folder's settings can switch a marketplace's plugins, and nothing else. */
export function addedFolderLayers(scan: Scan, folder: string): Layer[] {
  return ["settings.json", "settings.local.json"]
    .flatMap((name) => readLayer(scan, join(folder, ".claude", name)))
    .map(({ origin, fields }) => {
      const switches = Object.entries(asFields(fields.enabledPlugins)).filter(([id]) => isFromMarketplace(id));
      return { origin, fields: { enabledPlugins: Object.fromEntries(switches) } };
    });
}

export function mergeLayers(layers: readonly Layer[]): Fields {
  return mergeSettings(layers.map(({ fields }) => fields));
}

/** Names the setting that decides `key` in a map such as `enabledPlugins`, for an explanation. */
export function describeSetting(layers: readonly Layer[], map: string, key: string): string {
  const layer = layers.findLast(({ fields }) => Object.hasOwn(asFields(fields[map]), key));
  if (!layer) return `${map} does not name "${key}"`;
  return `${map} has "${key}": ${JSON.stringify(asFields(layer.fields[map])[key])} in ${layer.origin}`;
}

function checked(scan: Scan, origin: string, fields: Fields | undefined): Layer[] {
  const wrong = fields && wrongSetting(fields);
  if (wrong) scan.skip(origin, "broken", `"${wrong}" is not valid, so Claude Code ignores all of these settings`);
  return fields && !wrong ? [{ origin, fields }] : [];
}
