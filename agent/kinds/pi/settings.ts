import { join } from "node:path";
import { exists } from "../../files/disk.ts";
import { homeOf, type Launch } from "../../files/launch.ts";
import { expandPath, findRoot, foldersUpTo, isWithin } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import { asFields, asList, asStrings, type Fields } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Startup } from "../startup.ts";
import { whyUntrusted } from "./trust.ts";

/** The user's or the project's folder, with what its settings say. */
export interface Layer {
  scope: "user" | "project";
  folder: string;
  settingsFile: string;
  /** The `.agents` folders of this scope, nearest first. */
  sharedFolders: string[];
  prompts: string[];
  skills: string[];
  packages: readonly unknown[];
}

export interface Setup {
  launch: Launch;
  home: string;
  user: Layer;
  /** Its settings are empty if it is not trusted. */
  project: Layer;
  /** Why nothing of the project's is loaded. */
  untrusted?: string;
}

export function readSetup(startup: Startup): Setup {
  const { launch, scan } = startup;
  const { cwd } = launch;
  const home = homeOf(launch);
  const agentFolder = agentFolderOf(launch);
  const projectFolder = join(cwd, ".pi");
  const walk = foldersUpTo(cwd, findRoot(cwd)).filter((folder) => folder !== home);
  const projectShared = walk.map((folder) => join(folder, ".agents"));
  for (const path of walk.map((folder) => join(folder, ".pi"))) {
    if (path === projectFolder || isWithin(agentFolder, path) || !exists(path)) continue;
    scan.skip(path, "ignored", "pi reads .pi in the working folder alone, and not in its parents");
  }
  const settingsIn = (folder: string): Fields => readSettings(scan, join(folder, "settings.json"), parseJson) ?? {};

  const userSettings = settingsIn(agentFolder);
  const untrusted = whyUntrusted(startup, agentFolder, userSettings.defaultProjectTrust);
  return {
    launch,
    home,
    user: layer("user", agentFolder, [join(home, ".agents")], userSettings),
    project: layer("project", projectFolder, projectShared, untrusted ? {} : settingsIn(projectFolder)),
    untrusted,
  };
}

export function agentFolderOf(launch: Launch): string {
  return expandPath(launch.env.PI_CODING_AGENT_DIR || "~/.pi/agent", launch.cwd, homeOf(launch));
}

/** A path from a setting or an argument. */
export function locate(path: string, base: string, { home }: Setup): string {
  return expandPath(path.trim().replace(/^file:\/\//, ""), base, home);
}

function layer(scope: Layer["scope"], folder: string, sharedFolders: string[], settings: Fields): Layer {
  return {
    scope,
    folder,
    settingsFile: join(folder, "settings.json"),
    sharedFolders,
    prompts: asStrings(settings.prompts),
    // pi still reads the older form of this setting, which was an object.
    skills: asStrings(asFields(settings.skills).customDirectories ?? settings.skills),
    packages: asList(settings.packages),
  };
}
