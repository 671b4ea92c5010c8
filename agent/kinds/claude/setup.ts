// Works out, from a launch and its settings, everything that steers the search.
import { join, resolve } from "node:path";
import { realPath } from "../../files/disk.ts";
import { hasFlag, homeOf, type Launch, optionLists, optionValues } from "../../files/launch.ts";
import { foldersUpTo, isWithin, type Repository, repositoryOf } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asStrings, type Fields, scalarText } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Environment } from "../../system/programs.ts";
import { addedFolderLayers, argumentLayer, type Layer, managedLayers, mergeLayers, readLayer } from "./settings.ts";

/** The administrator's. */
export const MANAGED_FOLDER =
  process.platform === "darwin" ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";

export interface Setup {
  cwd: string;
  args: readonly string[];
  /** The process's variables, under those that its settings add. */
  env: Environment;
  home: string;
  /** `~/.claude`, or what replaces it. */
  config: string;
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

export function readSetup(launch: Launch, scan: Scan): Setup {
  const { args } = launch;
  const cwd = realPath(launch.cwd);
  const home = realPath(homeOf(launch));
  const repository = repositoryOf(scan, cwd);
  const sources = settingSources(args);
  const addedFolders = [...new Set(optionLists(args, "--add-dir").map((folder) => resolve(cwd, folder)))];

  const configIn = (env: Environment): string => resolve(cwd, env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
  const userLayer = (folder: string): Layer[] =>
    sources.has("user") ? readLayer(scan, join(folder, "settings.json")) : [];
  const policy = managedLayers(scan, MANAGED_FOLDER);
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
    ...{ cwd, args, env, home, config, repository, addedFolders, sources, layers },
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

/** What the user has answered to Claude Code's question "Do you trust this folder?". */
interface Trust {
  /** The repository, or else the working folder, was itself trusted. */
  coversProject(): boolean;
  /** Whether a parent of the working folder lies above every trusted one. Not so while none is trusted. */
  stopsBelow(parent: string): boolean;
}

/** The file also holds history, and reaches megabytes, so it is read only once an answer matters. */
function trustIn(scan: Scan, folder: string, cwd: string, repository?: Repository): Trust {
  let projects: Fields | undefined;
  const isTrusted = (path: string): boolean => {
    projects ??= asFields(readSettings(scan, join(folder, ".claude.json"), parseJson)?.projects);
    return asFields(projects[path === repository?.root ? repository.main : path]).hasTrustDialogAccepted === true;
  };
  return {
    coversProject: () => isTrusted(repository?.root ?? cwd),
    stopsBelow(parent) {
      const outermost = parent !== cwd && isWithin(cwd, parent) ? foldersUpTo(cwd).findLast(isTrusted) : undefined;
      return outermost !== undefined && !isWithin(parent, outermost);
    },
  };
}
