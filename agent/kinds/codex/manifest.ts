// Plugin manifests: those of installed plugins, and any that lies above a skill and so prefixes its name.

import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import { exists } from "../../files/disk.ts";
import { readSettings } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asString, type Fields, isFields } from "../../files/values.ts";
import type { Item } from "../../files/walk.ts";
import { type Parser, parseJson } from "../../system/parsers.ts";
import { anyObject, each, fieldCheck } from "../schema.ts";

export const MANIFEST_FOLDERS = [".codex-plugin", ".claude-plugin", ".cursor-plugin"];

const PORTABLE_SCHEMAS = "https://agent-plugins.org/schemas/";
const PORTABLE_SCHEMA = `${PORTABLE_SCHEMAS}1.0.0/plugin.schema.json`;
const PORTABLE_NAME = /^(?!.*(?:--|\.\.))[a-z\d](?:[a-z\d.-]{0,62}[a-z\d])?$/;

/** A wrong type in one of these costs the whole plugin. */
const wrongManifestField = fieldCheck(() => ({
  ...each(z.nullable(z.string()), "version description apps"),
  keywords: z.nullable(z.array(z.string())),
  interface: z.nullable(anyObject()),
}));

const parseManifest: Parser = (text) => {
  if (text.startsWith("\uFEFF")) return { fault: { message: "Codex rejects a byte-order mark", line: 1 } };
  // To Codex an empty list is a manifest with no fields.
  return text.trim() === "[]" ? { value: {} } : parseJson(text);
};

export interface Manifest {
  name: string;
  /** Relative to the plugin. */
  skillPaths: string[];
  /** It is a top-level plugin.json in the Agent Plugins format. */
  isPortable: boolean;
}

export function readManifest(scan: Scan, plugin: Item): Manifest | undefined {
  const portablePath = join(plugin.path, "plugin.json");
  const portable = readSettings(scan, portablePath, parseManifest);
  if (portable && asString(portable.$schema)?.startsWith(PORTABLE_SCHEMAS)) {
    const name = asString(portable.name) ?? "";
    if (portable.$schema !== PORTABLE_SCHEMA) return scan.skip(portablePath, "broken", "Codex lacks this $schema");
    if (!PORTABLE_NAME.test(name)) return scan.skip(portablePath, "broken", "its name is not a valid plugin name");
    // Codex's own manifest may add to it. That changes no skill, but it has to be sound.
    const addition = join(plugin.path, ".codex-plugin/plugin.json");
    const isAddedTo = !isFields(asFields(portable.extensions)["com.openai"]) && exists(addition);
    if (isAddedTo && !readUsualManifest(scan, addition, plugin)) return undefined;
    return { name, skillPaths: ["skills"], isPortable: true };
  }
  const path = manifestPath(plugin.path);
  return path ? readUsualManifest(scan, path, plugin) : scan.skip(plugin.path, "broken", "it has no manifest");
}

function readUsualManifest(scan: Scan, path: string, plugin: Item): Manifest | undefined {
  const fields = readSettings(scan, path, parseManifest);
  if (!fields) return undefined;
  const name = nameIn(fields, plugin.path);
  const wrong = wrongManifestField(fields);
  if (name === undefined || wrong) return scan.skip(path, "broken", `"${wrong ?? "name"}" has the wrong type`);
  return { name, skillPaths: skillPathsIn(fields), isPortable: false };
}

/** Gives the name in the nearest sound manifest at or above a folder. */
export function prefixFinder(scan: Scan): (folder: string) => string | undefined {
  const answers = new Map<string, string | undefined>();
  const prefixOf = (folder: string): string | undefined => {
    if (!answers.has(folder)) {
      const path = manifestPath(folder);
      const fields = path && readSettings(scan, path, parseManifest);
      const own = fields ? nameIn(fields, folder) : undefined;
      answers.set(folder, own ?? (folder === "/" ? undefined : prefixOf(dirname(folder))));
    }
    return answers.get(folder);
  };
  return prefixOf;
}

function manifestPath(folder: string): string | undefined {
  return MANIFEST_FOLDERS.map((name) => join(folder, name, "plugin.json")).find((path) => exists(path));
}

function nameIn({ name = "" }: Fields, folder: string): string | undefined {
  if (typeof name !== "string") return undefined;
  return name.trim() ? name : basename(folder);
}

/** A path counts only if it starts with `./` and stays inside the plugin. */
function skillPathsIn({ skills }: Fields): string[] {
  const listed = [skills].flat();
  const paths = listed.every((path) => typeof path === "string") ? listed : [];
  const valid = paths.filter((path) => /^\.\/[^/]/.test(path) && !path.split("/").includes(".."));
  return valid.length > 0 ? valid : ["skills"];
}
