// Workspace commands: Markdown templates that work with every kind of agent.
import { MAX_BODY_BYTES } from "../../../shared/limits.ts";
import { expand } from "../../../shared/slash/expand.ts";
import { canonicalKey, parseLine } from "../../../shared/slash/line.ts";
import { Registry } from "../../../shared/slash/registry.ts";
import { isReserved } from "../../../shared/slash/reserved.ts";
import type { Launch } from "../../files/launch.ts";
import { isWithin } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import { type Item, itemAt, walk } from "../../files/walk.ts";
import type { Entry } from "../../kinds/entry.ts";
import { commandFolders, type Folder } from "./folders.ts";
import { mentionFault, type Repository } from "./mentions.ts";
import { parseTemplate, type Template } from "./template.ts";

/** All templates together, since one request holds them in memory. */
const MAX_TOTAL_LENGTH = 32 * 1024 * 1024;

export interface WorkspaceCommand extends Entry, Template {
  source: "workspace";
  path: string;
  repository?: Repository;
}

export const isWorkspace = (entry: Entry): entry is WorkspaceCommand => entry.source === "workspace";

/** With `only`, reads just the files that could answer to that name. */
export function workspaceCommands(
  scan: Scan,
  launch: Launch,
  configured: readonly string[],
  only?: string,
): WorkspaceCommand[] {
  const registry = new Registry<WorkspaceCommand>();
  let room = MAX_TOTAL_LENGTH;
  for (const folder of commandFolders(launch, configured)) {
    for (const file of markdownFiles(scan, folder)) {
      const name = file.relative.slice(0, -".md".length).replace("/", ":").toLowerCase();
      if (only !== undefined && canonicalKey(name) !== canonicalKey(only)) continue;
      const winner = registry.get(name);
      const command = winner ? recordShadowed(scan, { name, path: file.path }, winner) : load(scan, name, file, folder);
      if (!command) continue;
      registry.add(command);
      room -= command.body.length;
      if (room > 0) continue;
      scan.cutAt(file.path, `the templates hold over ${MAX_TOTAL_LENGTH} characters in all`);
      return registry.list();
    }
  }
  return registry.list();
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
