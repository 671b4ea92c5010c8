// Where pi looks for prompts and skills, and in which order.

import { join } from "node:path";
import { exists } from "../../files/disk.ts";
import { hasFlag, optionValues } from "../../files/launch.ts";
import type { Scan } from "../../files/scan.ts";
import { children, type Item, itemAt } from "../../files/walk.ts";
import type { Candidate, Resource } from "./candidate.ts";
import { type Package, packageFiles, unlistedPackageFiles } from "./packages.ts";
import { filesAt, type Search, search } from "./search.ts";
import { type Layer, locate, type Setup } from "./settings.ts";
import { type Base, hasSign, isGlob, switches } from "./switches.ts";

const OPTIONS = {
  prompts: { add: "--prompt-template", none: ["--no-prompt-templates", "-np"] },
  skills: { add: "--skill", none: ["--no-skills", "-ns"] },
};

/** The files that pi loads, each once, with the one that wins a name first. */
export function filesOf(scan: Scan, setup: Setup, packages: Package[], resource: Resource): Candidate[] {
  const flag = OPTIONS[resource].none.find((name) => hasFlag(setup.launch.args, name));
  const found = discovered(scan, setup, packages, resource);
  const all = [
    ...fromExtensions(scan, setup, resource),
    ...(flag ? found.map((candidate) => ({ ...candidate, offBy: `pi was started with ${flag}` })) : found),
    ...fromArguments(scan, setup, resource),
    // Last, so that a large project cannot use up the scan merely to be explained.
    ...untrustedFiles(scan, setup, resource),
  ];
  const loaded = oncePerFile(
    scan,
    all.filter(({ offBy }) => !offBy),
  );
  const loadedPaths = new Set(loaded.map(({ file }) => file.path));
  for (const { file, offBy } of all) {
    if (offBy && !loadedPaths.has(file.path)) scan.skip(file.path, "disabled", offBy);
  }
  return loaded;
}

function discovered(scan: Scan, setup: Setup, packages: Package[], resource: Resource): Candidate[] {
  const { project, user, home, untrusted } = setup;
  // A path belongs to the first of these that finds it, which is not the order in which names are won.
  const claimed = new Set<string>();
  const claim = (candidates: Candidate[]): Candidate[] =>
    candidates.filter(({ file }) => !claimed.has(file.path) && claimed.add(file.path));
  const packaged = claim(packages.flatMap((item) => packageFiles(scan, item, resource, home)));
  const projectPaths = claim(fromSettings(scan, setup, project, resource));
  const userPaths = claim(fromSettings(scan, setup, user, resource));
  const projectFolders = claim(untrusted ? [] : fromFolders(scan, setup, project, resource));
  const userFolders = claim(fromFolders(scan, setup, user, resource));
  return oncePerFile(scan, [...projectPaths, ...projectFolders, ...userPaths, ...userFolders, ...packaged]);
}

function fromSettings(scan: Scan, setup: Setup, layer: Layer, resource: Resource): Candidate[] {
  const isPattern = (entry: string): boolean => hasSign(entry) || isGlob(entry);
  const files = layer[resource]
    .filter((entry) => !isPattern(entry))
    .flatMap((entry) => filesAt(scan, locate(entry, layer.folder, setup), resource));
  return switched(files, layer, layer[resource].filter(isPattern), { folder: layer.folder, home: setup.home });
}

function fromFolders(scan: Scan, { home, launch }: Setup, layer: Layer, resource: Resource): Candidate[] {
  const inFolder = (folder: string, name: string, kind: Search): Candidate[] =>
    switched(search(scan, join(folder, name), kind), layer, layer[resource].filter(hasSign), { folder, home });
  if (resource === "skills") {
    const own = inFolder(layer.folder, "skills", "skills");
    return [...own, ...layer.sharedFolders.flatMap((folder) => inFolder(folder, "skills", "sharedSkills"))];
  }
  // When it starts, pi renames an old commands/ folder.
  const willRename = launch.startedAt === undefined && !exists(join(layer.folder, "prompts"));
  return inFolder(layer.folder, willRename ? "commands" : "prompts", "topPrompts");
}

function untrustedFiles(scan: Scan, setup: Setup, resource: Resource): Candidate[] {
  const { project, untrusted } = setup;
  return untrusted ? fromFolders(scan, setup, project, resource).map(({ file }) => ({ file, offBy: untrusted })) : [];
}

/** A folder given as an extension is a package. */
function fromExtensions(scan: Scan, setup: Setup, resource: Resource): Candidate[] {
  return optionValues(setup.launch.args, "--extension", "-e")
    .map((path) => locate(path, setup.launch.cwd, setup))
    .flatMap((folder) => unlistedPackageFiles(scan, { folder, home: setup.home }, resource))
    .map((file) => ({ file }));
}

function fromArguments(scan: Scan, setup: Setup, resource: Resource): Candidate[] {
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

function switched(files: Item[], { scope, settingsFile }: Layer, patterns: string[], base: Base): Candidate[] {
  const offBy = switches(patterns, base);
  return files.map((file) => {
    const pattern = offBy(file.path);
    return { file, scope, offBy: pattern && `${pattern} in ${settingsFile}` };
  });
}

function oncePerFile(scan: Scan, candidates: Candidate[]): Candidate[] {
  const firstPaths = new Map<string, string>();
  return candidates.filter(({ file }) => {
    const first = firstPaths.get(file.real);
    if (first === undefined) firstPaths.set(file.real, file.path);
    else if (first !== file.path) scan.skip(file.path, "shadowed", `it is the same file as ${first}`);
    return first === undefined;
  });
}
