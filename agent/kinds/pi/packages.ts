// The prompts and skills that packages add.
import { dirname, join, resolve } from "node:path";
import { exists } from "../../files/disk.ts";
import { readSettings } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields, asString, asStrings, type Fields, isFields } from "../../files/values.ts";
import { children, type Item, itemAt } from "../../files/walk.ts";
import { picomatch } from "../../system/libraries.ts";
import { parseJson } from "../../system/parsers.ts";
import { type Location, locatePackage } from "./package-location.ts";
import { type FoundFile, filesAt, type Resource } from "./search.ts";
import type { Layer, Setup } from "./settings.ts";
import { type Base, hasSign, isGlob, lastMatch, switches } from "./switches.ts";

const MANIFEST_LISTS = ["extensions", "skills", "prompts", "themes"];
const EXACT_VERSION = /^=?v?(\d+\.\d+\.\d+(?:-[\w.-]+)?)(?:\+[\w.-]+)?$/;

export interface Package extends Location {
  layer: Layer;
  /** Its entry in the settings, if that is an object and not just a source. */
  filter?: Fields;
  manifest: Manifest;
}

/** The lists under `pi` in a package.json. */
type Manifest = Partial<Record<string, string[]>>;

/** The project's packages, then the user's. The project's entry replaces the user's, unless it only adjusts it. */
export function readPackages(scan: Scan, setup: Setup): Package[] {
  const project = new Map(listed(scan, setup, setup.project).map((item) => [item.identity, item]));
  const user = listed(scan, setup, setup.user).filter(({ identity, folder }, index, all) => {
    const rival = project.get(identity);
    if (!rival) return all.findIndex((other) => other.identity === identity) === index;
    if (rival.filter?.autoload === false) return true;
    return rival.folder !== folder && scan.skip(folder, "shadowed", `the project's copy is ${rival.folder}`);
  });
  return [...project.values(), ...user].flatMap((item) => {
    const adjusted = item.layer.scope === "project" && user.find(({ identity }) => identity === item.identity);
    const { folder, wanted } = adjusted || item;
    const fields = readPackageJson(scan, folder);
    const fault = exists(folder) ? wrongVersion(fields.version, wanted) : "it is not installed";
    if (!fault) return { ...item, folder, manifest: manifestIn(fields) };
    return scan.skip(folder, "broken", `${item.layer.settingsFile} lists this package, but ${fault}`) ?? [];
  });
}

/** pi loads nothing of such a package until it has installed it anew. A range is taken to be met. */
function wrongVersion(installed: unknown, wanted: string | undefined): string | undefined {
  if (wanted === undefined) return undefined;
  if (typeof installed !== "string" || installed === "") return "its package.json gives no version";
  const pinned = EXACT_VERSION.exec(wanted)?.[1];
  return pinned && pinned !== EXACT_VERSION.exec(installed)?.[1] ? `at ${pinned}, and this is ${installed}` : undefined;
}

export function packageFiles(scan: Scan, item: Package, resource: Resource, home: string): FoundFile[] {
  const { folder, filter, manifest, layer } = item;
  const base = { folder, home };
  const inPackage = (file: Item, disabledBy?: string): FoundFile => ({
    file,
    scope: layer.scope,
    isPackaged: true,
    disabledBy: disabledBy && `${disabledBy} for its package in ${layer.settingsFile}`,
  });
  if (!filter) return contents(scan, base, manifest, resource).map((file) => inPackage(file));

  // With a filter, a list that the manifest lacks means the usual folder. Under patterns, so does an empty one.
  const isFiltered = filter[resource] !== undefined;
  const declared = isFiltered && manifest[resource]?.length === 0 ? undefined : manifest[resource];
  const files = contents(scan, base, declared ? manifest : {}, resource);
  const patterns = asStrings(filter[resource]);
  if (filter.autoload === false) {
    const decidingPattern = lastMatch(patterns, base);
    return files.flatMap((file) => {
      const pattern = decidingPattern(file.path);
      if (pattern === undefined) return [];
      return inPackage(file, /^[!-]/.test(pattern) ? JSON.stringify(pattern) : undefined);
    });
  }
  const disabledBy = isFiltered && patterns.length === 0 ? () => `"${resource}": []` : switches(patterns, base);
  return files.map((file) => inPackage(file, disabledBy(file.path)));
}

/** What the manifest names, or, if it has no lists at all, what is in the usual folder. */
function contents(scan: Scan, base: Base, manifest: Manifest, resource: Resource): Item[] {
  const entries = Object.keys(manifest).length > 0 ? (manifest[resource] ?? []) : [resource];
  const disabledBy = switches(entries.filter(hasSign), base);
  return entries
    .filter((entry) => !hasSign(entry))
    .flatMap<Item | string>((entry) =>
      isGlob(entry) ? expandGlob(scan, base.folder, entry) : resolve(base.folder, entry),
    )
    .flatMap((path) => filesAt(scan, path, resource))
    .filter(({ path }) => {
      const pattern = disabledBy(path);
      if (pattern) scan.skip(path, "disabled", `${pattern} in ${join(base.folder, "package.json")}`);
      return !pattern;
    });
}

/** The files of a package that an argument names. */
export function unlistedPackageFiles(scan: Scan, base: Base, resource: Resource): Item[] {
  return contents(scan, base, manifestIn(readPackageJson(scan, base.folder)), resource);
}

function readPackageJson(scan: Scan, folder: string): Fields {
  return readSettings(scan, join(folder, "package.json"), parseJson) ?? {};
}

function manifestIn(packageJson: Fields): Manifest {
  const lists = asFields(packageJson.pi);
  const manifest: Manifest = {};
  for (const key of MANIFEST_LISTS) {
    const list = lists[key];
    if (Array.isArray(list) && list.every((entry) => typeof entry === "string")) manifest[key] = list;
  }
  return manifest;
}

function listed(scan: Scan, setup: Setup, layer: Layer): Omit<Package, "manifest">[] {
  return layer.packages.flatMap((entry) => {
    const filter = isFields(entry) ? entry : undefined;
    const source = asString(filter ? filter.source : entry);
    return source === undefined ? [] : { ...locatePackage(scan, setup, layer, source), layer, filter };
  });
}

/** The files and folders that a glob in a package's manifest matches, by path. Dot files never match. */
function expandGlob(scan: Scan, folder: string, glob: string): Item[] {
  const visible = (parent: Item): Item[] => children(scan, parent).filter(({ name }) => !name.startsWith("."));
  const everything = (item: Item): Item[] => [
    item,
    ...visible(item).flatMap((child) => (child.isLink ? child : everything(child))),
  ];
  const step = (items: Item[], segment: string): Item[] => {
    const folders = items.filter(({ isFolder }) => isFolder);
    if (segment === "" || segment === ".") return folders;
    if (segment === "..") return folders.flatMap(({ path }) => itemAt(scan, dirname(path)) ?? []);
    if (segment === "**") return [...new Map(folders.flatMap(everything).map((item) => [item.path, item])).values()];
    const isMatch = picomatch()(segment, { posix: true });
    return folders.flatMap(visible).filter(({ name }) => isMatch(name));
  };

  const root = itemAt(scan, folder);
  const matches = glob.split("/").reduce(step, root ? [root] : []);
  return matches.sort((a, b) => (a.path < b.path ? -1 : 1));
}
