// Workspace commands: Markdown templates that work with every kind of agent.

import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { MAX_BODY_BYTES } from "../../../shared/limits.ts";
import { canonicalKey, parseLine } from "../../../shared/slash/line.ts";
import { isReserved } from "../../../shared/slash/reserved.ts";
import { realPath } from "../../files/disk.ts";
import type { Launch } from "../../files/launch.ts";
import { homeOf } from "../../files/launch.ts";
import { expandPath, findRoot, foldersUpTo, isWithin } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import { type Item, itemAt, walk } from "../../files/walk.ts";
import type { Repository } from "./mentions.ts";
import { mentionFault } from "./mentions.ts";
import type { WorkspaceCommand } from "./template.ts";
import { expand, parseTemplate } from "./template.ts";

/** All templates together, since one request holds them in memory. */
const MAX_TOTAL_LENGTH = 32 * 1024 * 1024;

const COMMANDS = ".agents/commands";

interface Folder {
  path: string;
  /** Present if its files came with a repository, and so are not trusted. */
  repository?: Repository;
}

/** With `only`, reads just the files that could answer to that name. */
export function workspaceCommands(
  scan: Scan,
  launch: Launch,
  configured: readonly string[],
  only?: string,
): WorkspaceCommand[] {
  const commands = new Map<string, WorkspaceCommand>();
  let room = MAX_TOTAL_LENGTH;
  for (const folder of commandFolders(launch, configured)) {
    for (const file of markdownFiles(scan, folder)) {
      const name = file.relative.slice(0, -".md".length).replace("/", ":").toLowerCase();
      if (only !== undefined && canonicalKey(name) !== canonicalKey(only)) continue;
      const winner = commands.get(canonicalKey(name));
      const command = winner ? recordShadowed(scan, { name, path: file.path }, winner) : load(scan, name, file, folder);
      if (!command) continue;
      commands.set(canonicalKey(name), command);
      room -= command.body.length;
      if (room > 0) continue;
      scan.cutAt(file.path, `the templates hold over ${MAX_TOTAL_LENGTH} characters in all`);
      return [...commands.values()];
    }
  }
  return [...commands.values()];
}

function markdownFiles(scan: Scan, { path, repository }: Folder): Item[] {
  const isWanted = (item: Item): boolean | undefined => {
    if (item.depth > 0 && (item.name.startsWith(".") || !(item.isFolder || /\.md$/i.test(item.name)))) return false;
    if (repository && !isWithin(item.real, repository.root)) {
      return scan.skip(item.path, "ignored", "it leads outside the repository");
    }
    if (item.isFolder && item.depth > 1) return scan.skip(item.path, "ignored", "a namespace is only one folder deep");
    return true;
  };
  const start = itemAt(scan, path);
  return start && isWanted(start) ? walk(scan, start, (items) => items.filter(isWanted)) : [];
}

function load(scan: Scan, name: string, file: Item, { repository }: Folder): WorkspaceCommand | undefined {
  const { path } = file;
  if (isReserved(name)) return scan.skip(path, "shadowed", `/${name} is reserved`);
  if (parseLine(`/${name}`)?.name !== name || /\p{C}/u.test(name)) {
    return scan.skip(path, "ignored", "its name cannot be typed after a slash");
  }
  const text = readText(scan, file, MAX_BODY_BYTES);
  if (text === undefined) return undefined;
  const template = parseTemplate(text);
  const { body } = template;
  if (body === "") return scan.skip(path, "broken", "it has no text, or its frontmatter is not closed");
  // A token that expands to nothing can join two harmless halves into a path.
  const fault = repository && (mentionFault(body, repository) ?? mentionFault(expand(body, ""), repository));
  if (fault) return scan.skip(path, "ignored", fault);
  return { ...template, name, source: "workspace", scope: repository ? "project" : "user", path, repository };
}

/** In order of precedence. Outside a git repository, the pane's folder stands for one. */
function commandFolders(launch: Launch, configured: readonly string[]): Folder[] {
  const cwd = realPath(launch.cwd);
  const home = realPath(homeOf(launch));
  const gitRoot = findRoot(cwd);
  const repository = { root: gitRoot ?? cwd, cwd };
  const isCheckedOut = (path: string): boolean => !!gitRoot && !isWithin(home, gitRoot) && isWithin(path, gitRoot);

  const folders: Folder[] = [
    ...foldersUpTo(cwd, repository.root)
      .filter((folder) => folder !== home)
      .map((folder) => ({ path: join(folder, COMMANDS), repository })),
    { path: join(home, COMMANDS) },
    ...configured.map((setting) => {
      const path = expandPath(setting, cwd, homedir());
      const isRelative = !isAbsolute(setting) && !/^~(\/|$)/.test(setting);
      return isRelative || isCheckedOut(path) ? { path, repository } : { path };
    }),
  ];
  return folders.filter(({ path }, index) => folders.findIndex((first) => first.path === path) === index);
}
