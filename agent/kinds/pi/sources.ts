// Where pi looks for prompts and skills, and in which order.

import { join } from "node:path";
import { exists } from "../../files/disk.ts";
import { hasFlag, optionValues } from "../../files/launch.ts";
import type { Scan } from "../../files/scan.ts";
import { oncePerFile } from "../../files/shadowing.ts";
import { children, type Item, itemAt } from "../../files/walk.ts";
import { type Package, packageFiles, unlistedPackageFiles } from "./packages.ts";
import { type FoundFile, filesAt, type Resource, type Search, search } from "./search.ts";
import { type Layer, locate, type Setup } from "./settings.ts";
import { type Base, hasSign, isGlob, switches } from "./switches.ts";

const OPTIONS = {
  prompts: { add: "--prompt-template", none: ["--no-prompt-templates", "-np"] },
  skills: { add: "--skill", none: ["--no-skills", "-ns"] },
};

/** The files that pi loads, each once, with the one that wins a name first. */
export function filesOf(scan: Scan, setup: Setup, packages: Package[], resource: Resource): FoundFile[] {
  const flag = OPTIONS[resource].none.find((name) => hasFlag(setup.launch.args, name));
  const usual = discovered(scan, setup, packages, resource);
  const all = [
    ...fromExtensions(scan, setup, resource),
    ...(flag ? usual.map((found) => ({ ...found, disabledBy: `pi was started with ${flag}` })) : usual),
    ...fromArguments(scan, setup, resource),
    // Last, since they are found only to be explained.
    ...untrustedFiles(scan, setup, resource),
  ];
  const loaded = oncePerFile(
    scan,
    all.filter(({ disabledBy }) => !disabledBy),
    ({ file }) => file,
  );
  const loadedPaths = new Set(loaded.map(({ file }) => file.path));
  for (const { file, disabledBy } of all) {
    if (disabledBy && !loadedPaths.has(file.path)) scan.skip(file.path, "disabled", disabledBy);
  }
  return loaded;
}

function discovered(scan: Scan, setup: Setup, packages: Package[], resource: Resource): FoundFile[] {
  const { project, user, home, untrusted } = setup;
  // A path belongs to the first of these that finds it, which is not the order in which names are won.
  const claimed = new Set<string>();
  const claim = (files: FoundFile[]): FoundFile[] =>
    files.filter(({ file }) => !claimed.has(file.path) && claimed.add(file.path));
  const packaged = claim(packages.flatMap((item) => packageFiles(scan, item, resource, home)));
  const projectPaths = claim(fromSettings(scan, setup, project, resource));
  const userPaths = claim(fromSettings(scan, setup, user, resource));
  const projectFolders = claim(untrusted ? [] : fromFolders(scan, setup, project, resource));
  const userFolders = claim(fromFolders(scan, setup, user, resource));
  const ranked = [...projectPaths, ...projectFolders, ...userPaths, ...userFolders, ...packaged];
  return oncePerFile(scan, ranked, ({ file }) => file);
}

function fromSettings(scan: Scan, setup: Setup, layer: Layer, resource: Resource): FoundFile[] {
  const isPattern = (entry: string): boolean => hasSign(entry) || isGlob(entry);
  const files = layer[resource]
    .filter((entry) => !isPattern(entry))
    .flatMap((entry) => filesAt(scan, locate(entry, layer.folder, setup), resource));
  return switched(files, layer, layer[resource].filter(isPattern), { folder: layer.folder, home: setup.home });
}

function fromFolders(scan: Scan, { home, launch }: Setup, layer: Layer, resource: Resource): FoundFile[] {
  const inFolder = (folder: string, name: string, kind: Search): FoundFile[] =>
    switched(search(scan, join(folder, name), kind), layer, layer[resource].filter(hasSign), { folder, home });
  if (resource === "skills") {
    const own = inFolder(layer.folder, "skills", "skills");
    return [...own, ...layer.sharedFolders.flatMap((folder) => inFolder(folder, "skills", "sharedSkills"))];
  }
  // When it starts, pi renames an old commands/ folder.
  const willRename = launch.startedAt === undefined && !exists(join(layer.folder, "prompts"));
  return inFolder(layer.folder, willRename ? "commands" : "prompts", "topPrompts");
}

function untrustedFiles(scan: Scan, setup: Setup, resource: Resource): FoundFile[] {
  const { project, untrusted } = setup;
  return untrusted
    ? fromFolders(scan, setup, project, resource).map(({ file }) => ({ file, disabledBy: untrusted }))
    : [];
}

/** A folder given as an extension is a package. */
function fromExtensions(scan: Scan, setup: Setup, resource: Resource): FoundFile[] {
  return optionValues(setup.launch.args, "--extension", "-e")
    .map((path) => locate(path, setup.launch.cwd, setup))
    .flatMap((folder) => unlistedPackageFiles(scan, { folder, home: setup.home }, resource))
    .map((file) => ({ file }));
}

function fromArguments(scan: Scan, setup: Setup, resource: Resource): FoundFile[] {
  return optionValues(setup.launch.args, OPTIONS[resource].add)
    .flatMap((path) => itemAt(scan, locate(path, setup.launch.cwd, setup)) ?? [])
    .flatMap((item) => {
      if (resource === "skills" || !item.isFolder) return filesAt(scan, item, resource);
      // This folder is read flat and whole: dot files, ignored files and second links to one file all count.
      const files = children(scan, item).filter(({ isFolder }) => !isFolder);
      return files.map((file) => ({ ...file, real: file.path }));
    })
    .map((file) => ({ file }));
}

function switched(files: Item[], { scope, settingsFile }: Layer, patterns: string[], base: Base): FoundFile[] {
  const disabledBy = switches(patterns, base);
  return files.map((file) => {
    const pattern = disabledBy(file.path);
    return { file, scope, disabledBy: pattern && `${pattern} in ${settingsFile}` };
  });
}
