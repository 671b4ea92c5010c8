// The prompts and skills that packages add.

import { join, resolve } from "node:path";
import { exists } from "../../files/disk.ts";
import type { Scan } from "../../files/scan.ts";
import { readSettings } from "../../files/settings.ts";
import { asFields, asString, asStrings, type Fields, isFields } from "../../files/values.ts";
import type { Item } from "../../files/walk.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Candidate, Resource } from "./candidate.ts";
import { expandGlob } from "./glob.ts";
import { type Location, locatePackage } from "./package-location.ts";
import { filesAt } from "./search.ts";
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
    const lack = exists(folder) ? wrongVersion(fields.version, wanted) : "it is not installed";
    if (!lack) return { ...item, folder, manifest: manifestIn(fields) };
    return scan.skip(folder, "broken", `${item.layer.settingsFile} lists this package, but ${lack}`) ?? [];
  });
}

/** pi loads nothing of such a package until it has installed it anew. A range is taken to be met. */
function wrongVersion(installed: unknown, wanted: string | undefined): string | undefined {
  if (wanted === undefined) return undefined;
  if (typeof installed !== "string" || installed === "") return "its package.json gives no version";
  const pinned = EXACT_VERSION.exec(wanted)?.[1];
  return pinned && pinned !== EXACT_VERSION.exec(installed)?.[1] ? `at ${pinned}, and this is ${installed}` : undefined;
}

export function packageFiles(scan: Scan, item: Package, resource: Resource, home: string): Candidate[] {
  const { folder, filter, manifest, layer } = item;
  const base = { folder, home };
  const candidate = (file: Item, offBy?: string): Candidate => ({
    file,
    scope: layer.scope,
    isPackaged: true,
    offBy: offBy && `${offBy} for its package in ${layer.settingsFile}`,
  });
  if (!filter) return contents(scan, base, manifest, resource).map((file) => candidate(file));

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
      return candidate(file, /^[!-]/.test(pattern) ? JSON.stringify(pattern) : undefined);
    });
  }
  const offBy = isFiltered && patterns.length === 0 ? () => `"${resource}": []` : switches(patterns, base);
  return files.map((file) => candidate(file, offBy(file.path)));
}

/** What the manifest names, or, if it has no lists at all, what is in the usual folder. */
function contents(scan: Scan, base: Base, manifest: Manifest, resource: Resource): Item[] {
  const entries = Object.keys(manifest).length > 0 ? (manifest[resource] ?? []) : [resource];
  const offBy = switches(entries.filter(hasSign), base);
  return entries
    .filter((entry) => !hasSign(entry))
    .flatMap<Item | string>((entry) =>
      isGlob(entry) ? expandGlob(scan, base.folder, entry) : resolve(base.folder, entry),
    )
    .flatMap((path) => filesAt(scan, path, resource))
    .filter(({ path }) => {
      const pattern = offBy(path);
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
