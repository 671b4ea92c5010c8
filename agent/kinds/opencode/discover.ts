import type { Launch } from "../../files/launch.ts";
import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import { walk } from "../../files/walk.ts";
import type { Entry } from "../entry.ts";
import { type FoundEntry, Startup } from "../startup.ts";
import { markdownCommands } from "./commands.ts";
import { type Config, readConfig, readInlineConfig } from "./config.ts";
import { frontmatterReader, lineOfKey, type ReadFrontmatter } from "./frontmatter.ts";
import { findPlaces, type Place } from "./places.ts";
import { wrongAgentField } from "./schemas.ts";
import { findSkills } from "./skills.ts";

export { variables } from "./places.ts";

/** The built-ins that a command can replace and a skill cannot. */
const BUILT_IN_PROMPTS = ["init", "review"];

export function discover(launch: Launch, scan: Scan): Entry[] {
  const startup = new Startup(launch, scan);
  const places = findPlaces(launch, scan);
  const readFrontmatter = frontmatterReader(scan);

  // Weakest first.
  const configs: Config[] = [
    ...places.configFiles.map((file) => readConfig(startup, file)),
    ...places.configFolders.flatMap((folder) => [
      ...folder.configFiles.map((file) => readConfig(startup, file)),
      { commands: markdownCommands(startup, folder, readFrontmatter) },
    ]),
    readInlineConfig(startup),
    ...places.managedFiles.map((file) => readConfig(startup, file)),
  ];
  for (const folder of places.configFolders) checkAgents(startup, folder, readFrontmatter);
  const skillPaths = configs.findLast((config) => config.skillPaths)?.skillPaths ?? [];
  const skills = findSkills(startup, places, skillPaths, readFrontmatter);
  return startup.entries([...skills, ...configs.flatMap(({ commands }) => commands)], lastOfEachName);
}

/** A command also inherits the description of the command that it replaces. */
function lastOfEachName(all: FoundEntry[], scan: Scan): Entry[] {
  const winners = new Map<string, FoundEntry>();
  for (const found of all.toReversed()) {
    const { name, source, description } = found;
    const winner = winners.get(name);
    if (winner) {
      recordShadowed(scan, found, winner);
      if (source === "command") winners.set(name, { ...winner, description: winner.description ?? description });
    } else if (source === "skill" && BUILT_IN_PROMPTS.includes(name)) recordShadowed(scan, found, { name });
    else winners.set(name, found);
  }
  return [...winners.values()];
}

/** Agents are no commands, but a faulty one stops OpenCode from starting. One that runs has got past that. */
function checkAgents(startup: Startup, folder: Place, readFrontmatter: ReadFrontmatter): void {
  if (startup.launch.startedAt !== undefined) return;
  for (const file of ["agent", "agents"].flatMap((name) => walk(startup.scan, `${folder.path}/${name}`))) {
    const markdown = file.name.endsWith(".md") ? readFrontmatter(file) : undefined;
    const wrong = markdown && wrongAgentField(markdown.fields);
    if (wrong) startup.fail(file.path, `${wrong} is not valid for an OpenCode agent`, lineOfKey(markdown, wrong));
  }
}
