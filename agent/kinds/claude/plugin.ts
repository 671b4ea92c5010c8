import { existsSync } from "node:fs";
import type { Scan } from "../../discovery/scan.ts";
import { parseJson, readSettings } from "../../discovery/settings.ts";
import { asString, type Fields } from "../../discovery/values.ts";
import type { Entry } from "../kind.ts";
import { MANIFEST } from "./schemas.ts";
import { wrongField } from "./shapes.ts";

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
  return existsSync(manifestPath(root));
}

/** A plugin needs no manifest, but one that is not valid drops it. */
export function identify(scan: Scan, root: string, fallback: string): Pick<Plugin, "name" | "manifest"> | undefined {
  if (!hasManifest(root)) return { name: fallback };
  const manifest = readSettings(scan, manifestPath(root), parseJson);
  if (!manifest) return undefined;
  const name = asString(manifest.name);
  const wrong = name === undefined ? "name" : wrongField(manifest, MANIFEST);
  if (name !== undefined && !wrong) return { name, manifest };
  return scan.skip(manifestPath(root), "broken", `"${wrong}" is not valid, so the plugin does not load`);
}
