// The skill folders of installed plugins.

import { join } from "node:path";
import { exists } from "../../files/disk.ts";
import { isWithin } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, isFields } from "../../files/values.ts";
import { children, type Item } from "../../files/walk.ts";
import { type Config, disablingSetting } from "./config.ts";
import { readManifest } from "./manifest.ts";

export interface PluginRoot {
  folder: string;
  prefix: string;
  /** For a plugin in the Agent Plugins format: its own folder, which its skills may not lead out of. */
  confinedTo?: string;
  /** For the skills that Codex made from the plugin's commands: the folders of its real skills. */
  realSkillFolders?: string[];
  /** The setting that turns it off. */
  disabledBy?: string;
}

const SEMANTIC_VERSION = /^(\d+\.\d+\.\d+)(-[\w.-]+)?(\+[\w.-]+)?$/;

export function pluginRoots(scan: Scan, config: Config): PluginRoot[] {
  const allDisabledBy = disablingSetting(config, "features", "plugins");
  const installed = children(scan, join(config.codexHome, "plugins/cache")).flatMap((market) => children(scan, market));
  return installed.flatMap((plugin) => {
    const id = `${plugin.name}@${plugin.parent?.name}`;
    if (!plugin.isFolder || !/^[\w.-]+@[\w-]+$/.test(id)) return [];
    if (!config.layers.some(({ values }) => isFields(asFields(values.plugins)[id]))) {
      return scan.skip(plugin.path, "disabled", `no config that Codex loads here has [plugins."${id}"]`) ?? [];
    }
    const disabledBy = allDisabledBy ?? disablingSetting(config, "plugins", id, "enabled");
    const version = activeVersion(scan, plugin);
    return version ? rootsOf(scan, version).map((root) => ({ ...root, disabledBy })) : [];
  });
}

function rootsOf(scan: Scan, version: Item): PluginRoot[] {
  const manifest = readManifest(scan, version);
  if (!manifest) return [];
  const { name: prefix, skillPaths, isPortable } = manifest;
  const folders = skillPaths.map((path) => join(version.path, path, "."));
  const usual = join(version.path, "skills");
  if (!folders.some((folder) => isWithin(folder, usual)) && exists(usual)) {
    scan.skip(usual, "ignored", `the plugin's manifest has its skills in ${skillPaths.join(", ")}`);
  }
  if (isPortable) return folders.map((folder) => ({ folder, prefix, confinedTo: version.real }));
  const migrated = join(version.path, ".codex-plugin/migrated-command-skills");
  return [...folders.map((folder) => ({ folder, prefix })), { folder: migrated, prefix, realSkillFolders: folders }];
}

/** `local` if it is there, else the highest. */
function activeVersion(scan: Scan, plugin: Item): Item | undefined {
  const versions = children(scan, plugin)
    .filter(({ name, isFolder, isLink }) => isFolder && !isLink && /^[\w.+-]+$/.test(name))
    .sort((a, b) => compareVersions(a.name, b.name));
  const active = versions.find(({ name }) => name === "local") ?? versions.at(-1);
  for (const { path } of versions) {
    if (path !== active?.path) scan.skip(path, "shadowed", `Codex uses the version in ${active?.path}`);
  }
  return active;
}

/** As semantic versions if both are, else as text. */
function compareVersions(a: string, b: string): number {
  const left = SEMANTIC_VERSION.exec(a);
  const right = SEMANTIC_VERSION.exec(b);
  if (!left || !right) return a < b ? -1 : 1;
  const byPart = (index: number): number =>
    (left[index] ?? "").localeCompare(right[index] ?? "", "en", { numeric: true });
  const releaseIsHigher = Number(!left[2]) - Number(!right[2]);
  return byPart(1) || releaseIsHigher || byPart(2) || byPart(3);
}
