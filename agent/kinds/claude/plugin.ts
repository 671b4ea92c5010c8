import { join } from "node:path";
import { exists } from "../../files/disk.ts";
import { readSettings, readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asString, asStrings, type Fields } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Entry } from "../entry.ts";
import { wrongHooksField, wrongManifestField } from "./schemas.ts";

export interface Plugin {
  /** The prefix of its commands. */
  name: string;
  /** Its key in `enabledPlugins`. */
  id: string;
  root: string;
  scope: Entry["scope"];
  manifest?: Fields;
  /** What its marketplace declares about it. */
  entry?: Fields;
  /** For a plugin from a marketplace or a project, the real folder that its links must not lead out of. */
  boundary?: string;
  /** Its root is also an ordinary skill's folder. */
  isInSkillsFolder?: boolean;
}

const manifestPath = (root: string): string => `${root}/.claude-plugin/plugin.json`;

export function isFromMarketplace(id: string): boolean {
  return !/@(?:inline|skills-dir|builtin)$/.test(id);
}

export function hasManifest(root: string): boolean {
  return exists(manifestPath(root));
}

/** A plugin needs no manifest, but one that is not valid drops it. */
export function identify(scan: Scan, root: string, fallback: string): Pick<Plugin, "name" | "manifest"> | undefined {
  if (!hasManifest(root)) return { name: fallback };
  const manifest = readSettings(scan, manifestPath(root), parseJson);
  if (!manifest) return undefined;
  const name = asString(manifest.name);
  const wrong = name === undefined ? "name" : wrongManifestField(manifest);
  if (name !== undefined && !wrong) return { name, manifest };
  return scan.skip(manifestPath(root), "broken", `"${wrong}" is not valid, so the plugin does not load`);
}

/** A plugin does not load without the hooks that guard tool calls. A file that is no JSON shows none. */
export function hasValidHooks(scan: Scan, { root, manifest }: Plugin): boolean {
  return asStrings(["hooks/hooks.json", manifest?.hooks].flat()).every((file) => {
    const path = join(root, file);
    const text = exists(path) ? readText(scan, path) : undefined;
    const wrong = text && wrongHooksField(asFields(parseJson(text).value));
    return !wrong || scan.skip(path, "broken", `"${wrong}" is not valid, so the plugin does not load`);
  });
}
