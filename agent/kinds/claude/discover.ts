import { alphabetically } from "../../files/alphabet.ts";
import { hasFlag, type Launch } from "../../files/launch.ts";
import type { Scan } from "../../files/scan.ts";
import { oncePerFile } from "../../files/shadowing.ts";
import { asFields } from "../../files/values.ts";
import { children } from "../../files/walk.ts";
import type { Entry } from "../entry.ts";
import { BUILTIN_NAMES, BUILTIN_VARIABLES, disabledBuiltins, workflowSwitch } from "./builtin-switches.ts";
import type { Candidate } from "./candidate.ts";
import { commandsIn, skillIn } from "./commands-and-skills.ts";
import { explainUnread, foldersOf, scopeOf } from "./folders.ts";
import type { Plugin } from "./plugin.ts";
import { pluginCommands, pluginSkills, pluginWorkflows } from "./plugin-contents.ts";
import { loadedPlugins, pluginArguments, pluginsAmong } from "./plugins.ts";
import { nameEntries, resolveOutsideCollisions, withoutRefused, withoutReserved } from "./precedence.ts";
import { isYes, readSetup, type Setup } from "./setup.ts";
import { workflowsIn } from "./workflows.ts";

export const variables = [
  "HOME",
  "CLAUDE_CONFIG_DIR",
  "CLAUDE_CODE_DISABLE_POLICY_SKILLS",
  "CLAUDE_CODE_DISABLE_WORKFLOWS",
  "CLAUDE_CODE_PLUGIN_CACHE_DIR",
  "CLAUDE_CODE_PLUGIN_DIRS",
  "CLAUDE_CODE_PLUGIN_SEED_DIR",
  "CLAUDE_CODE_SAFE_MODE",
  "CLAUDE_CODE_SIMPLE",
  ...Object.keys(BUILTIN_VARIABLES),
];

export function discover(launch: Launch, scan: Scan): Entry[] {
  if (hasFlag(launch.args, "--disable-slash-commands")) {
    for (const name of BUILTIN_NAMES) scan.disabledBuiltins.add(name);
    return scan.skip(launch.cwd, "disabled", "--disable-slash-commands is set") ?? [];
  }
  const setup = readSetup(launch, scan);
  for (const name of disabledBuiltins(setup)) scan.disabledBuiltins.add(name);
  if (hasFlag(launch.args, "--safe-mode") || isYes(setup.env.CLAUDE_CODE_SAFE_MODE)) {
    return scan.skip(launch.cwd, "disabled", "--safe-mode or CLAUDE_CODE_SAFE_MODE is set") ?? [];
  }

  explainUnread(setup, scan);
  const accepted = (candidates: Candidate[]): Candidate[] => withoutRefused(candidates, scan);
  const found = readSkillFolders(setup, scan);
  const skills = accepted(found.skills);
  const commands = foldersOf("commands", setup, scan).map((folder) => accepted(commandsIn(folder, scan)));
  const plugins = loadedPlugins(setup, found.skillPlugins, scan);
  const inPlugins = accepted(pluginEntries(plugins, skills, setup, scan));
  const inFolders = resolveOutsideCollisions(withoutDuplicateLinks(skills, commands, scan), inPlugins, setup, scan);
  const ranked = inFolders.concat(accepted(readWorkflows(plugins, setup, scan)), inPlugins);
  return nameEntries(withoutReserved(ranked, setup, scan), setup, scan);
}

/** A plugin's skill is left out if it is the same file as one of the user's own, or an earlier plugin's. */
function pluginEntries(plugins: Plugin[], skills: Candidate[], setup: Setup, scan: Scan): Candidate[] {
  // Naming one plugin at launch brings the installed ones back into a bare session.
  if (setup.isBare && pluginArguments(setup).length === 0) {
    return plugins.flatMap(({ root }) => scan.skip(root, "disabled", "--bare or CLAUDE_CODE_SIMPLE is set") ?? []);
  }
  if (plugins.length === 0) return [];
  const own = skills.filter(({ scope }) => scope === "user");
  const inPlugins = plugins.flatMap((plugin) => pluginSkills(plugin, scan));
  const offered = oncePerFile(scan, own.concat(inPlugins), (skill) => skill);
  return plugins
    .flatMap((plugin) => pluginCommands(plugin, scan))
    .concat(offered.filter(({ source }) => source === "plugin"));
}

function readSkillFolders(setup: Setup, scan: Scan): { skills: Candidate[]; skillPlugins: Plugin[] } {
  const skills: Candidate[] = [];
  const skillPlugins: Plugin[] = [];
  for (const folder of foldersOf("skills", setup, scan)) {
    const items = children(scan, folder.item).sort((a, b) => alphabetically(a.name, b.name));
    const plugins = pluginsAmong(items, folder, setup, scan);
    skillPlugins.push(...plugins);
    for (const item of items) {
      // Turning such a plugin off takes its folder's own skill with it.
      const isOff = plugins.some(
        ({ id, root }) => root === item.path && asFields(setup.settings.enabledPlugins)[id] === false,
      );
      const skill = isOff ? undefined : skillIn(item, folder, setup, scan);
      if (skill) skills.push(skill);
    }
  }
  return { skills, skillPlugins };
}

/** Of several links to one file, a skill wins by its rank, and otherwise the command whose name sorts first. */
function withoutDuplicateLinks(skills: Candidate[], commandsByFolder: Candidate[][], scan: Scan): Candidate[] {
  const ranked = skills.concat(...commandsByFolder);
  if (new Set(ranked.map(({ real }) => real)).size === ranked.length) return ranked;
  const commands = ranked.slice(skills.length).sort((a, b) => alphabetically(a.key, b.key));
  const kept = new Set(oncePerFile(scan, [...skills, ...commands], (candidate) => candidate));
  return ranked.filter((candidate) => kept.has(candidate));
}

function readWorkflows(plugins: Plugin[], setup: Setup, scan: Scan): Candidate[] {
  const workflows = [
    ...foldersOf("workflows", setup, scan).flatMap((folder) =>
      workflowsIn(folder.item, { source: "command", scope: scopeOf(folder) }, "", scan),
    ),
    ...plugins.toReversed().flatMap((plugin) => pluginWorkflows(plugin, scan)),
  ];
  const setting = workflowSwitch(setup);
  return setting ? workflows.flatMap(({ path }) => scan.skip(path, "disabled", setting) ?? []) : workflows;
}
