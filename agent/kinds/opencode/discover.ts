import type { Launch } from "../../files/launch.ts";
import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import type { Entry } from "../entry.ts";
import { type Candidate, Startup } from "../startup.ts";
import { checkAgents } from "./agents.ts";
import { markdownCommands } from "./commands.ts";
import { type Config, readConfig, readInlineConfig } from "./config.ts";
import { frontmatterReader } from "./frontmatter.ts";
import { findPlaces } from "./places.ts";
import { findSkills } from "./skills.ts";

export { variables } from "./variables.ts";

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
function lastOfEachName(candidates: Candidate[], scan: Scan): Entry[] {
  const winners = new Map<string, Candidate>();
  for (const candidate of candidates.toReversed()) {
    const { name, source, description } = candidate;
    const winner = winners.get(name);
    if (winner) {
      recordShadowed(scan, candidate, winner);
      if (source === "command") winners.set(name, { ...winner, description: winner.description ?? description });
    } else if (source === "skill" && BUILT_IN_PROMPTS.includes(name)) recordShadowed(scan, candidate, { name });
    else winners.set(name, candidate);
  }
  return [...winners.values()];
}
