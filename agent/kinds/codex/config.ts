// Codex's layers of configuration, and the folders of the project that they depend on.

import { dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { exists, realPath } from "../../files/disk.ts";
import { homeOf, type Launch, optionValues } from "../../files/launch.ts";
import { findRoot, foldersUpTo, linkedGitFolder, repositoryOf } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asStrings, type Fields, mergeSettings } from "../../files/values.ts";
import { itemAt } from "../../files/walk.ts";
import { parseToml, withoutBom } from "../../system/parsers.ts";

export const ADMIN_FOLDER = "/etc/codex";

const SWITCH = z.boolean();
const ROOT_MARKERS = z.lazy(() => z.array(z.string()));
const PLUGIN = z.lazy(() => z.object({ enabled: z.optional(SWITCH) }));
const SKILL_RULES = z.lazy(() =>
  z.array(z.object({ enabled: SWITCH, name: z.optional(z.string()), path: z.optional(z.string()) })),
);

export interface Layer {
  /** A file's path, or words that stand in for one. */
  origin: string;
  /** What its relative paths start from. */
  folder: string;
  values: Fields;
}

export interface Config {
  home: string;
  codexHome: string;
  /** The `.agents` folders from the project's root down to the working folder. */
  sharedFolders: string[];
  /** The project's `.codex` folders, nearest first, trusted or not. */
  projectFolders: string[];
  /** The user's config, the profile and the arguments: the layers that may switch single skills. */
  ownLayers: Layer[];
  /** Every layer that counts, the strongest last. */
  layers: Layer[];
}

export function codexHomeOf(launch: Launch): string {
  const { cwd, env } = launch;
  return env.CODEX_HOME ? realPath(resolve(cwd, env.CODEX_HOME)) : join(homeOf(launch), ".codex");
}

/** Undefined if a layer is broken, because Codex then loads no skill at all. */
export function readConfig(scan: Scan, launch: Launch): Config | undefined {
  const args = withValuesSplitOff(launch.args);
  const cwd = realPath(resolve(launch.cwd, optionValues(args, "--cd", "-C").at(-1) ?? "."));
  const home = homeOf(launch);
  const codexHome = codexHomeOf(launch);

  let broken: string | undefined;
  const read = (folder: string, name = "config.toml"): Layer => {
    const origin = join(folder, name);
    const values = exists(origin) ? readLayer(scan, origin) : {};
    if (!values) broken ??= origin;
    return { origin, folder, values: values ?? {} };
  };
  const admin = read(ADMIN_FOLDER);
  const profiles = optionValues(args, "--profile", "-p").map((name) => read(codexHome, `${name}.config.toml`));
  const user = [read(codexHome), ...profiles];
  const overrides = { origin: "Codex's arguments", folder: cwd, values: overridesIn(args) };

  const outdated = user.find(({ values }) => values.profile !== undefined);
  if (outdated) {
    scan.skip(outdated.origin, "broken", "Codex no longer takes profile as a setting, only --profile");
    broken ??= outdated.origin;
  }

  const outer = mergeSettings([admin, ...user, overrides].map(({ values }) => values));
  const markers = asStrings(outer.project_root_markers ?? [".git"]);
  const root = configRoot(scan, cwd, markers);
  const projects = foldersUpTo(cwd, root).filter((folder) => realPath(join(folder, ".codex")) !== realPath(codexHome));
  const trusted = projects.filter((folder) => isTrusted(scan, asFields(outer.projects), folder, root));
  const projectLayers = trusted.map((folder) => read(join(folder, ".codex"))).reverse();
  if (broken) return scan.skip(cwd, "disabled", `Codex loads no skill until ${broken} is fixed`);
  return {
    home,
    codexHome,
    sharedFolders: foldersUpTo(cwd, findRoot(cwd, markers) ?? cwd)
      .map((folder) => join(folder, ".agents"))
      .reverse(),
    projectFolders: projects.map((folder) => join(folder, ".codex")),
    ownLayers: [...user, overrides],
    layers: [admin, ...user, ...projectLayers, overrides],
  };
}

export function tuiSettings(scan: Scan, launch: Launch): Fields {
  return mergeSettings((readConfig(scan, launch)?.layers ?? []).map(({ values }) => asFields(values.tui)));
}

/** Names the setting and its layer, if the strongest layer that has the setting makes it false. */
export function disablingSetting({ layers }: Config, ...keys: string[]): string | undefined {
  const valueIn = ({ values }: Layer): unknown => keys.reduce<unknown>((table, key) => asFields(table)[key], values);
  const layer = layers.findLast((candidate) => valueIn(candidate) !== undefined);
  return layer && valueIn(layer) === false ? `${keys.join(".")} = false in ${layer.origin}` : undefined;
}

function readLayer(scan: Scan, path: string): Fields | undefined {
  const values = readSettings(scan, path, (text) => parseToml(withoutBom(text)));
  const fault = values && configFault(values);
  return fault ? scan.skip(path, "broken", fault) : values;
}

/** Unlike the walk for `.agents`, this one passes a `.git` folder that is no repository. */
function configRoot(scan: Scan, cwd: string, markers: string[]): string {
  const isMarked = (folder: string, marker: string): boolean => {
    const item = itemAt(scan, join(folder, marker));
    return item !== undefined && (marker !== ".git" || !item.isFolder || exists(join(item.path, "HEAD")));
  };
  return foldersUpTo(cwd).find((folder) => markers.some((marker) => isMarked(folder, marker))) ?? cwd;
}

/** The folder's own entry decides, then that of the project's root, then that of the main checkout. */
function isTrusted(scan: Scan, projects: Fields, folder: string, root: string): boolean {
  const levelOf = (path: string | undefined): unknown => path && asFields(projects[path]).trust_level;
  return (levelOf(folder) ?? levelOf(root) ?? levelOf(mainFolder(scan, folder))) === "trusted";
}

/** A bare repository counts as the folder around it, if that folder's `.git` leads to it. */
function mainFolder(scan: Scan, folder: string): string | undefined {
  const main = repositoryOf(scan, folder)?.main;
  return main && realPath(linkedGitFolder(scan, dirname(main)) === main ? dirname(main) : main);
}

/** Codex also takes `-cvalue` and `-c=value` for `-c value`. */
function withValuesSplitOff(args: readonly string[]): string[] {
  return args.flatMap((arg) => /^(-[cCp])=?(.+)/s.exec(arg)?.slice(1) ?? arg);
}

/** The layer that the arguments make. Whatever their order, `--enable` beats `-c`, and `--disable` beats both. */
function overridesIn(args: readonly string[]): Fields {
  return mergeSettings(
    [
      ...optionValues(args, "--config", "-c"),
      ...optionValues(args, "--enable").map((feature) => `features.${feature}=true`),
      ...optionValues(args, "--disable").map((feature) => `features.${feature}=false`),
    ].map(toTable),
  );
}

/** The key is split at every dot, quoted or not. A value that is not TOML is text. */
function toTable(assignment: string): Fields {
  const [, key = "", text = ""] = /^([^=]*)=(.*)$/s.exec(assignment) ?? [];
  const value = asFields(parseToml(`value = ${text}`).value).value ?? text.trim();
  const keys = key.trim().split(".");
  return asFields(keys.reduceRight((inner, name) => ({ [name]: inner }), value));
}

/** Checks the settings that steer skills. One that has the wrong type costs the whole config. */
function configFault({ project_root_markers, skills, plugins, features }: Fields): string | undefined {
  const fails = (schema: z.ZodMiniType, value: unknown): boolean =>
    value !== undefined && !schema.safeParse(value).success;
  if (fails(ROOT_MARKERS, project_root_markers)) return "project_root_markers must be a list of names";
  if (fails(SWITCH, asFields(features).plugins)) return "features.plugins must be true or false";
  if (fails(SKILL_RULES, asFields(skills).config)) {
    return "each [[skills.config]] needs double brackets, enabled = true or false, and its name or path in quotes";
  }
  const wrong = Object.entries(asFields(plugins)).find(([, plugin]) => fails(PLUGIN, plugin));
  return wrong && `plugins."${wrong[0]}" must be a table, with enabled = true or false`;
}
