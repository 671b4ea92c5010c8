import { join, resolve } from "node:path";
import { homeOf, type Launch, optionValues } from "../../files/launch.ts";
import { findRoot, foldersUpTo } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import { firstOfEachName, recordShadowed } from "../../files/shadowing.ts";
import { asStrings, type Fields } from "../../files/values.ts";
import type { Entry } from "../entry.ts";
import type { BuiltinList } from "../kind.ts";
import { Startup } from "../startup.ts";
import builtins from "./builtins.json" with { type: "json" };
import { pluginPlaces } from "./plugins.ts";
import { configFolder, userSettings } from "./settings.ts";
import { type Place, type Skill, skillsIn } from "./skills.ts";

export const variables = ["HOME", "COPILOT_HOME", "COPILOT_SKILLS_DIRS"];

const PROJECT_FOLDERS = [".github/skills", ".agents/skills", ".claude/skills"];
const BUILTIN_NAMES = new Set(
  (builtins as BuiltinList).commands.flatMap(({ name, aliases = [] }) => [name, ...aliases]),
);

type Found = Entry & { skill: Skill };

export function discover(launch: Launch, scan: Scan): Entry[] {
  const settings = userSettings(scan, launch);
  const disabled = asStrings(settings.disabledSkills);
  const found = placesOf(scan, launch, settings)
    .flatMap((place) => skillsIn(scan, place))
    .map((skill): Found => ({ ...skill.entry, skill }));
  return new Startup(launch, scan).entries(found, (all, notes) => offered(notes, all, disabled));
}

/** In order of precedence. Every skill comes before every command. */
function placesOf(scan: Scan, launch: Launch, settings: Fields): Place[] {
  const { cwd, args, env } = launch;
  const home = homeOf(launch);
  const project = foldersUpTo(cwd, findRoot(cwd) ?? home);
  // Of the home folder's own, only .github counts as a project's.
  const inProject = (inner: string): string[] =>
    project.filter((folder) => folder !== home || inner.startsWith(".github")).map((folder) => join(folder, inner));
  const places = (holds: Place["holds"], scope: Place["scope"], paths: string[]): Place[] =>
    paths.map((path) => ({ path: resolve(cwd, path), holds, scope }));
  const plugins = pluginPlaces(scan, launch, settings);
  const listed = (env.COPILOT_SKILLS_DIRS ?? "").split(",").flatMap((path) => path.trim() || []);
  const added = optionValues(args, "--add-dir").map((folder) => join(folder, ".github/skills"));
  return [
    ...places("skills", "project", PROJECT_FOLDERS.flatMap(inProject)),
    ...plugins.filter(({ holds }) => holds === "skills"),
    ...places("skills", "user", [join(configFolder(launch), "skills"), join(home, ".agents/skills")]),
    ...places("skills", "user", [...listed, ...asStrings(settings.skillDirectories)]),
    ...places("skills", "project", added),
    ...places("commands", "project", inProject(".claude/commands")),
    ...plugins.filter(({ holds }) => holds === "commands"),
  ];
}

/** A typed name matches in any case. */
function offered(scan: Scan, all: Found[], disabled: string[]): Entry[] {
  const usable = loaded(scan, all).flatMap(({ skill: { entry, ownName, isHidden } }) => {
    if (isHidden) return scan.skip(entry.path, "disabled", "user-invocable is false") ?? [];
    if (disabled.includes(ownName) || disabled.includes(entry.name)) {
      return scan.skip(entry.path, "disabled", "disabledSkills names it") ?? [];
    }
    const name = entry.name.toLowerCase();
    return BUILTIN_NAMES.has(name) ? (recordShadowed(scan, entry, { name }) ?? []) : entry;
  });
  return firstOfEachName(scan, usable, ({ name }) => name.toLowerCase());
}

/** A plugin's skill competes under its own name, though not with another plugin's. */
function loaded(scan: Scan, all: Found[]): Found[] {
  const firsts = new Map(all.toReversed().map(({ skill }) => [skill.ownName, skill]));
  const keyOf = ({ skill: { ownName, plugin } }: Found): string => {
    const first = firsts.get(ownName)?.plugin;
    return first && plugin && plugin !== first ? `${plugin} ${ownName}` : ownName;
  };
  return firstOfEachName(scan, all, keyOf);
}
