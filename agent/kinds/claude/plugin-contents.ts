// What one loaded plugin offers.

import { resolve } from "node:path";
import { realPath } from "../../files/disk.ts";
import { type Markdown, parseMarkdown, readMarkdown } from "../../files/frontmatter.ts";
import { isWithin } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import { oncePerFile } from "../../files/shadowing.ts";
import { asFields, asString, asStrings, isFields } from "../../files/values.ts";
import { childOf, children, type Item, itemAt, walk } from "../../files/walk.ts";
import { type Candidate, candidateFrom } from "./candidate.ts";
import { besideSkillFile, commandKey, mayBeCommand, NO_SKILL } from "./commands-and-skills.ts";
import { COMMAND_FILE, nameOf } from "./frontmatter.ts";
import type { Plugin } from "./plugin.ts";
import { workflowsIn } from "./workflows.ts";

export function pluginWorkflows(plugin: Plugin, scan: Scan): Candidate[] {
  return itemsAt(plugin, plugin.manifest?.workflows ?? "workflows", scan)
    .flatMap((item) => workflowsIn(item, { source: "plugin", scope: plugin.scope }, `${plugin.name}:`, scan))
    .filter((workflow) => staysInside(plugin, workflow, scan));
}

/** The manifest's `commands` replace the default folder, and the marketplace entry's add to either. */
export function pluginCommands(plugin: Plugin, scan: Scan): Candidate[] {
  const own = plugin.manifest?.commands ?? "commands";
  // A file that a map names takes that name, even if a folder holds it too.
  const mapsFirst = [own, plugin.entry?.commands].sort((a, b) => Number(isFields(b)) - Number(isFields(a)));
  const inFiles = mapsFirst.flatMap((declared) =>
    isFields(declared)
      ? Object.entries(declared).flatMap(([name, command]) => mappedCommand(plugin, name, command, scan))
      : itemsAt(plugin, declared, scan).flatMap((item) => commandsAt(plugin, item, scan)),
  );
  const inline = Object.entries(asFields(own)).flatMap(([name, command]) => {
    const content = asString(asFields(command).content);
    if (content === undefined) return [];
    const file = { path: plugin.root, real: plugin.root };
    return [withOverrides(pluginCandidate(plugin, name, file, parseMarkdown(content, COMMAND_FILE), scan), command)];
  });
  return [...oncePerFile(scan, inFiles, (command) => command), ...inline];
}

/** Declared skills add to the default folder, unless the plugin is its whole marketplace and picks some. */
export function pluginSkills(plugin: Plugin, scan: Scan): Candidate[] {
  const { manifest, entry, root } = plugin;
  const picked = itemsAt(plugin, entry?.skills, scan);
  const isPicking = picked.length > 0 && (entry?.source === "./" || entry?.source === ".");
  const usual = isPicking ? [] : itemsAt(plugin, "skills", scan);
  const isOneSkill = usual.length === 0 && (manifest ? manifest.skills === undefined : picked.length === 0);
  const skillFile = (folder: Item): Item | undefined =>
    folder.isFolder ? childOf(scan, folder, "SKILL.md") : undefined;
  // A plugin's root holds much that was never meant as a skill.
  const passOver = ({ path, parent }: Item): undefined =>
    parent?.path === root ? undefined : scan.skip(path, "ignored", NO_SKILL);
  const skillFiles = (folder: Item): Item | Item[] =>
    skillFile(folder) ?? children(scan, folder).flatMap((item) => skillFile(item) ?? passOver(item) ?? []);

  return [
    ...(isOneSkill ? itemsAt(plugin, ".", scan).flatMap((folder) => skillFile(folder) ?? []) : []),
    ...[...usual, ...itemsAt(plugin, manifest?.skills, scan), ...picked].flatMap(skillFiles),
  ]
    .filter(({ parent }) => !(plugin.isInSkillsFolder && parent?.path === root))
    .flatMap((file) => readSkill(plugin, file, scan));
}

/** A folder that is declared as one skill takes its key from the frontmatter, since its own name may be a version. */
function readSkill(plugin: Plugin, file: Item, scan: Scan): Candidate[] {
  const markdown = readInside(plugin, file, scan);
  if (!markdown) return [];
  const wanted = file.depth === 1 ? nameOf(markdown) : undefined;
  const name = wanted === undefined ? String(file.parent?.name) : withoutPrefix(wanted, `${plugin.name}:`);
  return [pluginCandidate(plugin, name.replace(/[^\w-]/g, "-"), file, markdown, scan)];
}

/** What a declared path, or a list of them, leads to inside the plugin. */
function itemsAt({ root }: Plugin, declared: unknown, scan: Scan): Item[] {
  return asStrings([declared].flat()).flatMap((relative) => {
    const path = resolve(root, relative);
    return (isWithin(path, root) ? itemAt(scan, path) : scan.skip(path, "ignored", "it is outside its plugin")) ?? [];
  });
}

function commandsAt(plugin: Plugin, start: Item, scan: Scan): Candidate[] {
  if (!start.isFolder) {
    const confined = { ...plugin, boundary: plugin.boundary ?? realPath(plugin.root) };
    return start.name.endsWith(".md") ? readEntry(confined, start.name.slice(0, -3), start, scan) : [];
  }
  const files = walk(scan, start, (items) => {
    const wanted = items.filter((item) => mayBeCommand(scan, item, /\.md$/i)).filter((item) => isNoLink(item, scan));
    return besideSkillFile(scan, wanted, () => false);
  });
  return files.flatMap((file) => readEntry(plugin, commandKey(file), file, scan));
}

function mappedCommand(plugin: Plugin, name: string, command: unknown, scan: Scan): Candidate[] {
  return itemsAt(plugin, asFields(command).source, scan).flatMap((item) =>
    item.isFolder
      ? commandsAt(plugin, item, scan)
      : readEntry(plugin, name, item, scan).map((candidate) => withOverrides(candidate, command)),
  );
}

function withOverrides(candidate: Candidate, command: unknown): Candidate {
  const { description, argumentHint } = asFields(command);
  return {
    ...candidate,
    description: asString(description) || candidate.description,
    hint: asString(argumentHint) || candidate.hint,
  };
}

function readEntry(plugin: Plugin, name: string, file: Item, scan: Scan): Candidate[] {
  const markdown = readInside(plugin, file, scan);
  return markdown ? [pluginCandidate(plugin, name, file, markdown, scan)] : [];
}

function readInside(plugin: Plugin, file: Item, scan: Scan): Markdown | undefined {
  return staysInside(plugin, file, scan) ? readMarkdown(scan, file, COMMAND_FILE) : undefined;
}

function staysInside({ boundary }: Plugin, { path, real }: Pick<Item, "path" | "real">, scan: Scan): boolean {
  if (boundary === undefined || isWithin(real, boundary)) return true;
  return scan.skip(path, "ignored", `it is behind a link that leaves ${boundary}`) ?? false;
}

function isNoLink({ path, isLink }: Item, scan: Scan): boolean {
  return !isLink || (scan.skip(path, "ignored", "links among a plugin's commands are not followed") ?? false);
}

function withoutPrefix(name: string, prefix: string): string {
  return name.startsWith(prefix) ? name.slice(prefix.length) : name;
}

/** A frontmatter `name` replaces the last part of the key, for commands as for skills. */
function pluginCandidate(
  plugin: Plugin,
  name: string,
  file: Pick<Item, "path" | "real">,
  markdown: Markdown,
  scan: Scan,
): Candidate {
  const key = `${plugin.name}:${name}`;
  const candidate = candidateFrom(scan, key, { source: "plugin", scope: plugin.scope }, file, markdown);
  const wanted = nameOf(markdown);
  if (wanted === undefined) return candidate;
  const namespace = key.slice(0, key.lastIndexOf(":") + 1);
  candidate.frontmatterName = namespace + withoutPrefix(wanted, namespace);
  if (!wanted.includes(":")) candidate.shortName = wanted;
  return candidate;
}
