import { join } from "node:path";
import { alphabetically } from "../../files/alphabet.ts";
import { exists, realPath } from "../../files/disk.ts";
import type { Launch } from "../../files/launch.ts";
import { findRoot, foldersUpTo } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import type { Entry } from "../entry.ts";
import { Startup } from "../startup.ts";
import { type Claim, renameCollisions, reservedNames } from "./collisions.ts";
import { commandsIn } from "./commands.ts";
import { activeExtensions } from "./extensions.ts";
import { geminiHomeOf, readWorkspace } from "./settings.ts";
import { extensionSkills, skillsIn, withoutReplacedSkills } from "./skills.ts";

export const variables: readonly string[] = [
  "HOME",
  "GEMINI_CLI_HOME",
  "SANDBOX",
  "GEMINI_CLI_TRUST_WORKSPACE",
  "GEMINI_RESTRICTED_MODE",
  "GEMINI_CLI_TRUSTED_FOLDERS_PATH",
  "GEMINI_CLI_SYSTEM_SETTINGS_PATH",
  "GEMINI_CLI_SYSTEM_DEFAULTS_PATH",
];

const SKILL_FOLDERS = [".gemini/skills", ".agents/skills"];

export function discover(launch: Launch, scan: Scan): Entry[] {
  const startup = new Startup(launch, scan);
  const home = geminiHomeOf(launch);
  // There is no parent walk, and at home the project's files are the user's.
  const project = realPath(launch.cwd) === realPath(home) ? undefined : launch.cwd;
  const { settings, whyUntrusted } = readWorkspace(startup, home, project);
  const extensions = activeExtensions(startup, join(home, ".gemini/extensions"), settings);

  /** What `read` finds in a folder, unless there is a reason to leave the folder alone. */
  const from = (folder: string, reason: string | undefined, read: (folder: string) => Claim[]): Claim[] => {
    if (reason === undefined) return read(folder);
    if (exists(folder)) scan.skip(folder, "disabled", reason);
    return [];
  };
  const noSkills = settings.isOn("skills.enabled", true) ? undefined : `${settings.cite("skills.enabled")} is false`;
  const noCommands = settings.usesFolderTrust ? whyUntrusted : undefined;
  const skillsUnder = (root: string, scope: Entry["scope"], reason?: string): Claim[] =>
    SKILL_FOLDERS.flatMap((name) =>
      from(join(root, name), reason, (folder) => skillsIn(scan, folder, settings, { source: "skill", scope })),
    );
  const commandsUnder = (root: string, scope: Entry["scope"], reason?: string): Claim[] =>
    from(join(root, ".gemini/commands"), reason, (folder) => commandsIn(scan, folder, { source: "command", scope }));

  // In Gemini's order, which decides who gets which new name.
  const claims = [
    ...extensions.flatMap((extension) =>
      from(join(extension.path, "skills"), noSkills, (folder) => extensionSkills(startup, folder, settings, extension)),
    ),
    ...skillsUnder(home, "user", noSkills),
    ...(project ? skillsUnder(project, "project", noSkills ?? whyUntrusted) : []),
    ...commandsUnder(home, "user"),
    ...(project ? commandsUnder(project, "project", noCommands) : []),
    ...extensions
      .toSorted((a, b) => alphabetically(a.origin.extension, b.origin.extension))
      .flatMap(({ path, origin }) =>
        from(join(path, "commands"), noCommands, (folder) => commandsIn(scan, folder, origin)),
      ),
  ];
  if (project) explainUnread(scan, project, home);
  const isReserved = reservedNames(startup, settings);
  return startup.entries(claims, (found, log) => renameCollisions(log, withoutReplacedSkills(log, found), isReserved));
}

/** Places in a repository where people expect Gemini to look. */
function explainUnread(scan: Scan, project: string, home: string): void {
  const explain = (path: string, detail: string): unknown => exists(path) && scan.skip(path, "ignored", detail);
  explain(join(project, ".gemini/extensions"), "Gemini loads extensions only from the user's folder");
  const parents = foldersUpTo(project, findRoot(project) ?? project).filter(
    (folder) => folder !== project && folder !== home,
  );
  for (const folder of parents) {
    for (const name of [".gemini/commands", ...SKILL_FOLDERS]) {
      explain(join(folder, name), "Gemini reads the working folder alone, and not its parents");
    }
  }
}
