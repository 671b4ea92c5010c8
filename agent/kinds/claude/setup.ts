// Works out, from a launch and its settings, everything that steers the search.
import { join, resolve } from "node:path";
import { realPath } from "../../files/disk.ts";
import type { Launch } from "../../files/launch.ts";
import { hasFlag, homeOf, optionLists, optionValues } from "../../files/launch.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asStrings, type Fields, scalarText } from "../../files/values.ts";
import type { Environment } from "../../system/programs.ts";
import { type Repository, repositoryOf } from "./repository.ts";
import { addedFolderLayers, argumentLayer, type Layer, managedLayers, mergeLayers, readLayer } from "./settings.ts";
import { type Trust, trustIn } from "./trust.ts";

export interface Setup {
  cwd: string;
  args: readonly string[];
  /** The process's variables, under those that its settings add. */
  env: Environment;
  home: string;
  /** `~/.claude`, or what replaces it. */
  config: string;
  /** The administrator's folder. */
  managed: string;
  repository?: Repository;
  trust: Trust;
  addedFolders: string[];
  /** Which of `user`, `project` and `local` are read. */
  sources: ReadonlySet<string>;
  /** Weakest first. */
  layers: Layer[];
  userSettings: Fields;
  settings: Fields;
  isBare: boolean;
  /** An administrator allows commands and skills only from plugins and from the managed skills folder. */
  isPluginsOnly: boolean;
}

export function readSetup(launch: Launch, scan: Scan, managed: string): Setup {
  const { args } = launch;
  const cwd = realPath(launch.cwd);
  const home = realPath(homeOf(launch));
  const repository = repositoryOf(scan, cwd);
  const sources = settingSources(args);
  const addedFolders = [...new Set(optionLists(args, "--add-dir").map((folder) => resolve(cwd, folder)))];

  const configIn = (env: Environment): string => resolve(cwd, env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
  const userLayer = (folder: string): Layer[] =>
    sources.has("user") ? readLayer(scan, join(folder, "settings.json")) : [];
  const policy = managedLayers(scan, managed);
  const strongest = [...argumentLayer(scan, launch), ...policy];
  const firstUser = userLayer(configIn(launch.env));
  const trustedEnv = { ...launch.env, ...variablesIn([...firstUser, ...strongest]) };
  const config = configIn(trustedEnv);
  const user = config === configIn(launch.env) ? firstUser : userLayer(config);

  // A home folder that is kept in git does not lend its local settings to the folders below it.
  const localRoot = repository && repository.main !== home ? repository.main : cwd;
  const layers = [
    ...(sources.has("project") ? addedFolders.flatMap((folder) => addedFolderLayers(scan, folder)) : []),
    ...user,
    ...projectFiles(cwd, localRoot, sources).flatMap((file) => readLayer(scan, file)),
    ...strongest,
  ];
  // A project's own settings may switch features off, but not move folders or change the mode.
  const switches = Object.entries(variablesIn(layers)).filter(([name]) => name.includes("DISABLE_"));
  const env = { ...trustedEnv, ...Object.fromEntries(switches) };
  const restriction = mergeLayers(policy).strictPluginOnlyCustomization;
  return {
    ...{ cwd, args, env, home, config, managed, repository, addedFolders, sources, layers },
    trust: trustIn(scan, env.CLAUDE_CONFIG_DIR ? config : home, cwd, repository),
    userSettings: mergeLayers(user),
    settings: mergeLayers(layers),
    isBare: hasFlag(args, "--bare") || isYes(env.CLAUDE_CODE_SIMPLE),
    isPluginsOnly: restriction === true || asStrings(restriction).includes("skills"),
  };
}

/** How Claude Code reads a switch, in a variable or in frontmatter. */
export function isYes(value: unknown): boolean {
  return /^(?:1|true|yes|on)$/i.test(scalarText(value)?.trim() ?? "");
}

function settingSources(args: readonly string[]): Set<string> {
  const list = hasFlag(args, "--restricted") ? "" : optionValues(args, "--setting-sources").at(-1);
  return new Set((list ?? "user,project,local").split(",").map((source) => source.trim()));
}

function projectFiles(cwd: string, localRoot: string, sources: ReadonlySet<string>): string[] {
  const shared = sources.has("project") ? [join(cwd, ".claude/settings.json")] : [];
  const localFolders = sources.has("local") ? new Set([cwd, localRoot]) : [];
  return [...shared, ...Array.from(localFolders, (folder) => join(folder, ".claude/settings.local.json"))];
}

function variablesIn(layers: readonly Layer[]): Environment {
  const variables = layers.flatMap(({ fields }) => Object.entries(asFields(fields.env)));
  return Object.fromEntries(variables.map(([name, value]) => [name, scalarText(value)]));
}
