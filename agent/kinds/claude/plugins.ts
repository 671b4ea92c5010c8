// Decides which plugins load.

import { basename, join, resolve } from "node:path";
import { exists } from "../../files/disk.ts";
import { optionValues } from "../../files/launch.ts";
import { expandPath } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asList, asString } from "../../files/values.ts";
import { children, type Item } from "../../files/walk.ts";
import { type Folder, scopeOf } from "./folders.ts";
import { marketplacePlugins, switchedOffPlugins } from "./marketplaces.ts";
import { hasManifest, hasValidHooks, identify, type Plugin } from "./plugin.ts";
import { describeSetting } from "./settings.ts";
import type { Setup } from "./setup.ts";

const SIGNS_OF_A_PLUGIN = ".claude-plugin/plugin.json SKILL.md skills commands workflows agents hooks .mcp.json".split(
  " ",
);

/** Highest rank first. A name that an earlier source has keeps out a later source's plugin. */
export function loadedPlugins(setup: Setup, inSkillsFolders: Plugin[], scan: Scan): Plugin[] {
  const enabledUnlessShadowed = (earlier: Plugin[], source: Plugin[]): Plugin[] =>
    source.filter((plugin) => {
      const winner = earlier.find(({ name }) => name === plugin.name);
      if (winner) return scan.skip(plugin.root, "shadowed", `the plugin ${plugin.name} is ${winner.root}`);
      return isEnabled(plugin, setup, scan);
    });
  const inline = enabledUnlessShadowed([], argumentPlugins(setup, scan));
  const plugins = [...inline, ...enabledUnlessShadowed(inline, marketplacePlugins(setup, scan))];
  const switchedOff = inSkillsFolders.length > 0 ? switchedOffPlugins(setup) : [];
  const enabled = [...plugins, ...enabledUnlessShadowed([...plugins, ...switchedOff], inSkillsFolders)];
  return withDependenciesMet(
    enabled.filter((plugin) => hasValidHooks(scan, plugin)),
    scan,
  );
}

/** Those entries of a `skills` folder that have a manifest, and so are plugins as well. */
export function pluginsAmong(items: Item[], folder: Folder, setup: Setup, scan: Scan): Plugin[] {
  if (folder.origin !== "user" && !(folder.origin === "project" && folder.owner === setup.cwd)) return [];
  const roots = items.filter(({ name, path, isFolder }) => isFolder && !name.startsWith(".") && hasManifest(path));
  if (roots.length > 0 && folder.origin === "project" && !setup.trust.coversProject()) {
    for (const { path } of roots)
      scan.skip(path, "disabled", "a project's plugin loads only once the project is trusted");
    return [];
  }
  return roots.flatMap(({ name, path, real }) => {
    const identity = identify(scan, path, name);
    if (!identity) return [];
    const place = { root: path, scope: scopeOf(folder), boundary: folder.origin === "project" ? real : undefined };
    return [{ ...identity, ...place, id: `${identity.name}@skills-dir`, isInSkillsFolder: true }];
  });
}

/** The folders of plugins that the launch names. */
export function pluginArguments({ cwd, home, args, env }: Setup): string[] {
  const inArguments = optionValues(args, "--plugin-dir").filter(Boolean);
  // The variable's paths may start at home, but not at the working folder.
  const inVariable = env.CLAUDE_CODE_PLUGIN_DIRS?.split(":").filter((path) => /^~?\//.test(path)) ?? [];
  return [
    ...new Set([
      ...inArguments.map((path) => resolve(cwd, path)),
      ...inVariable.map((path) => expandPath(path, cwd, home)),
    ]),
  ];
}

function argumentPlugins(setup: Setup, scan: Scan): Plugin[] {
  return pluginArguments(setup)
    .flatMap((folder) => {
      if (SIGNS_OF_A_PLUGIN.some((sign) => exists(join(folder, sign)))) return [folder];
      return children(scan, folder)
        .map(({ path }) => path)
        .filter(hasManifest);
    })
    .flatMap((root) => {
      const identity = identify(scan, root, basename(root));
      return identity ? [{ ...identity, id: `${identity.name}@inline`, root, scope: "project" as const }] : [];
    });
}

function isEnabled({ id, root, manifest }: Plugin, { settings, layers }: Setup, scan: Scan): boolean {
  const setting = asFields(settings.enabledPlugins)[id];
  if ((setting ?? manifest?.defaultEnabled) !== false) return true;
  const cause = describeSetting(layers, "enabledPlugins", id);
  scan.skip(root, "disabled", setting === false ? cause : `its manifest has defaultEnabled: false, and ${cause}`);
  return false;
}

/** Dropping one plugin can drop those that need it. */
function withDependenciesMet(plugins: Plugin[], scan: Scan): Plugin[] {
  // A plugin that is named at launch stands in for any of its name.
  const isLoaded = ([name, market]: (string | undefined)[]): boolean =>
    plugins.some(({ id }) => id === `${name}@inline` || id === `${name}@${market ?? id.split("@")[1]}`);
  const met = plugins.filter((plugin) => {
    const missing = dependenciesOf(plugin).find((need) => !isLoaded(need));
    return !missing || scan.skip(plugin.root, "disabled", `it needs the plugin ${missing[0]}, which is not loaded`);
  });
  return met.length === plugins.length ? met : withDependenciesMet(met, scan);
}

/** Each as its name and its marketplace, which for a marketplace's plugin is by default its own. */
function dependenciesOf({ id, manifest, entry }: Plugin): (string | undefined)[][] {
  return asList((manifest ?? entry)?.dependencies).map((need) => {
    const [name, market] =
      asString(need)?.replace(/@\^.*/, "").split("@") ??
      [asFields(need).name, asFields(need).marketplace].map(asString);
    return [name, market ?? (entry && id.split("@")[1])];
  });
}
