// Where OpenCode looks, in the order in which it does.
import { join, resolve } from "node:path";
import { exists, realPath } from "../../files/disk.ts";
import { homeOf, type Launch } from "../../files/launch.ts";
import { foldersUpTo } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { itemAt } from "../../files/walk.ts";
import type { Environment } from "../../system/programs.ts";

export interface Place {
  path: string;
  scope: "user" | "project";
}

export interface ConfigFile extends Place {
  /** For a project's file, which is untrusted: the folder that its `{file:…}` references must stay in. */
  project?: string;
}

export interface ConfigFolder extends Place {
  configFiles: ConfigFile[];
}

export interface Places {
  configFiles: ConfigFile[];
  configFolders: ConfigFolder[];
  managedFiles: ConfigFile[];
  /** The skill folders that it shares with other agents. */
  sharedSkills: Place[];
}

const CONFIG_NAMES = ["opencode.json", "opencode.jsonc"];
const MANAGED_FOLDER = process.platform === "darwin" ? "/Library/Application Support/opencode" : "/etc/opencode";

export function findPlaces(launch: Launch, scan: Scan): Places {
  const { env } = launch;
  const cwd = realPath(launch.cwd);
  const home = homeOf(launch);
  const gitRoot = foldersUpTo(cwd).find((folder) => isRepository(scan, folder));
  const walk = foldersUpTo(cwd, gitRoot);

  const origin = (folder: string): Omit<ConfigFile, "path"> =>
    folder === home ? { scope: "user" } : { scope: "project", project: gitRoot ?? folder };
  const filesIn = (path: string, owner = home): ConfigFile[] =>
    CONFIG_NAMES.map((name) => ({ path: join(path, name), ...origin(owner) }));
  const folderAt = (path: string, owner = home): ConfigFolder => ({
    path,
    scope: origin(owner).scope,
    configFiles: filesIn(path, owner),
  });
  const named = (variable: string): string[] => (env[variable] ? [resolve(cwd, env[variable])] : []);

  const global = globalFolder(launch);
  const projectSwitch = isProjectConfigOff(env) ? "OPENCODE_DISABLE_PROJECT_CONFIG" : undefined;
  const projectFiles = walk.toReversed().flatMap((folder) => filesIn(folder, folder));
  const projectFolders = walk.map((folder) => folderAt(join(folder, ".opencode"), folder));
  const sharedSkills = (name: string, ...switches: string[]): Place[] => {
    const places = [home, ...walk].map((folder) => ({ path: join(folder, name, "skills"), ...origin(folder) }));
    return unless(scan, firstSet(env, "OPENCODE_DISABLE_EXTERNAL_SKILLS", ...switches), existing(places));
  };

  return {
    configFiles: [
      { path: join(global, "config.json"), scope: "user" },
      ...filesIn(global),
      ...named("OPENCODE_CONFIG").map((path): ConfigFile => ({ path, scope: "user" })),
      ...unless(scan, projectSwitch, existing(projectFiles)),
    ],
    configFolders: existing([
      {
        path: global,
        scope: "user",
        configFiles: named("OPENCODE_CONFIG_DIR").includes(global) ? filesIn(global) : [],
      },
      ...unless(scan, projectSwitch, existing(projectFolders)),
      folderAt(join(home, ".opencode")),
      ...named("OPENCODE_CONFIG_DIR").map((path) => folderAt(path)),
    ]),
    managedFiles: filesIn(MANAGED_FOLDER),
    sharedSkills: [
      ...sharedSkills(".claude", "OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS"),
      ...sharedSkills(".agents"),
    ],
  };
}

export function globalFolder(launch: Launch): string {
  return resolve(realPath(launch.cwd), launch.env.XDG_CONFIG_HOME || join(homeOf(launch), ".config"), "opencode");
}

export function isProjectConfigOff(env: Environment): boolean {
  return /^(1|true)$/i.test(env.OPENCODE_DISABLE_PROJECT_CONFIG ?? "");
}

/** OpenCode asks git, so a `.git` that is empty or leads nowhere does not count. */
function isRepository(scan: Scan, folder: string): boolean {
  const marker = itemAt(scan, join(folder, ".git"));
  const store = marker?.isFolder ? marker.path : marker && readText(scan, marker)?.match(/^gitdir: (.+)/)?.[1];
  return store !== undefined && exists(resolve(folder, store, "HEAD"));
}

/** A place that is named twice counts where it is first named. */
function existing<Found extends Place>(places: Found[]): Found[] {
  return places.filter(({ path }, index) => exists(path) && places.findIndex((p) => p.path === path) === index);
}

/** The skill switches go through another parser than the project's, with more spellings but no capitals. */
function firstSet(env: Environment, ...switches: string[]): string | undefined {
  return switches.find((name) => /^(1|true|yes|on|y)$/.test(env[name] ?? ""));
}

function unless<Found extends Place>(scan: Scan, variable: string | undefined, places: Found[]): Found[] {
  if (variable === undefined) return places;
  for (const { path } of places) scan.skip(path, "disabled", `${variable} is set`);
  return [];
}

/** The environment variables that steer the search. */
export const variables: readonly string[] = [
  "HOME",
  "XDG_CONFIG_HOME",
  "OPENCODE_CONFIG",
  "OPENCODE_CONFIG_DIR",
  "OPENCODE_CONFIG_CONTENT",
  "OPENCODE_DISABLE_PROJECT_CONFIG",
  "OPENCODE_DISABLE_EXTERNAL_SKILLS",
  "OPENCODE_DISABLE_CLAUDE_CODE",
  "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS",
];
