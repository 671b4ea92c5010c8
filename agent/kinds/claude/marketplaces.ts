// Plugins that come from a marketplace: which are enabled, and where their files are.

import { dirname, isAbsolute, join, resolve } from "node:path";
import { exists, realPath } from "../../files/disk.ts";
import { expandPath, repositoryOf } from "../../files/paths.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asList, asString, type Fields, isFields } from "../../files/values.ts";
import { children } from "../../files/walk.ts";
import { parseJson } from "../../system/parsers.ts";
import { identify, isFromMarketplace, type Plugin } from "./plugin.ts";
import { knownMarketplacesSchema, marketplaceSchema, wrongMarketplaceEntryField } from "./schemas.ts";
import { describeSetting } from "./settings.ts";
import type { Setup } from "./setup.ts";

interface Marketplace {
  name: string;
  folder: string;
  file: string;
  catalogue: Fields;
  /** The user's own folder, whose plugins are read where they lie. */
  isLocal: boolean;
}

interface Store {
  folder: string;
  /** The install records, by plugin id. */
  records: Fields;
  setup: Setup;
  scan: Scan;
}

const COMPONENTS = ["commands", "skills", "agents", "hooks", "outputStyles"];
const IN_ANY_STORE = /^(?:\/|[A-Za-z]:\/)(?:.*\/)?plugins\/((?:cache|marketplaces)\/.+)/;

export function marketplacePlugins(setup: Setup, scan: Scan): Plugin[] {
  const store = openStore(setup, scan);
  const switches = asFields(setup.settings.enabledPlugins);
  for (const id of Object.keys(store.records).filter((id) => switches[id] !== true)) {
    const path = asString(asFields([store.records[id]].flat()[0]).installPath) ?? store.folder;
    scan.skip(path, "disabled", describeSetting(setup.layers, "enabledPlugins", id));
  }
  return pluginsSetTo(true, store);
}

/** They offer nothing, yet keep their names. Their faults are of no interest, so a scan of their own takes them. */
export function switchedOffPlugins(setup: Setup): Plugin[] {
  return pluginsSetTo(false, openStore(setup, new Scan()));
}

function openStore(setup: Setup, scan: Scan): Store {
  const folder = expandPath(
    setup.env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(setup.config, "plugins"),
    setup.cwd,
    setup.home,
  );
  const records = asFields(readSettings(scan, join(folder, "installed_plugins.json"), parseJson)?.plugins);
  return { folder, records, setup, scan };
}

function pluginsSetTo(isOn: boolean, store: Store): Plugin[] {
  const { folder, setup, scan } = store;
  const switches = asFields(setup.settings.enabledPlugins);
  const ids = Object.keys(switches).filter((id) => switches[id] === isOn && isFromMarketplace(id));
  if (ids.length === 0) return [];
  const markets = readMarketplaces(new Set(ids.map((id) => id.split("@")[1])), store);
  const taken = new Set(Object.keys(switches));
  return ids.flatMap((id) => {
    const [name = "", marketName] = id.split("@");
    const market = markets.find((candidate) => candidate.name === marketName);
    if (!market) return scan.skip(folder, "broken", `${id} is enabled, but its marketplace is not known`) ?? [];
    const current = currentName(name, market);
    const currentId = `${current}@${marketName}`;
    // A setting under the new name decides.
    if (current !== name && taken.has(currentId)) return [];
    taken.add(currentId);
    return loadPlugin(current, market, store) ?? [];
  });
}

function entryOf(name: string, { catalogue }: Marketplace): Fields | undefined {
  return asList(catalogue.plugins)
    .map(asFields)
    .find((entry) => entry.name === name);
}

/** Follows the marketplace's `renames` until a name has an entry. A loop ends, since a set takes no name twice. */
function currentName(name: string, market: Marketplace): string {
  const names = new Set([name]);
  for (const candidate of names) {
    if (entryOf(candidate, market)) return candidate;
    names.add(asString(asFields(market.catalogue.renames)[candidate]) ?? name);
  }
  return name;
}

/** Records hold absolute paths, which lead nowhere once the store is copied or mounted under another home. */
function relocated(path: string, storeFolder: string): string {
  const inStore = exists(path) ? undefined : IN_ANY_STORE.exec(path.replaceAll("\\", "/"))?.[1];
  return inStore ? join(storeFolder, inStore) : path;
}

function readMarketplaces(wanted: Set<string | undefined>, { folder, setup, scan }: Store): Marketplace[] {
  const knownFile = join(folder, "known_marketplaces.json");
  const known = readSettings(scan, knownFile, parseJson) ?? {};
  if (!knownMarketplacesSchema.safeParse(known).success)
    return scan.skip(knownFile, "broken", "a marketplace's record is incomplete") ?? [];

  const isUnknown = [...wanted].some((name) => !Object.hasOwn(known, String(name)));
  const settings = isUnknown && setup.trust.coversProject() ? setup.settings : setup.userSettings;
  const records = Object.entries({ ...asFields(settings.extraKnownMarketplaces), ...known });
  return records.flatMap(([name, record]) => {
    const source = asFields(asFields(record).source);
    const installed = asString(asFields(record).installLocation);
    const declared = asString(source.path) ?? "";
    if (!wanted.has(name)) return [];
    const location = installed
      ? relocated(installed, folder)
      : source.source === "file"
        ? dirname(dirname(declared))
        : declared;
    if (!isAbsolute(location)) return [];
    // What comes from a URL is the catalogue alone.
    const file = source.source === "url" ? location : join(location, ".claude-plugin/marketplace.json");
    const catalogue = readSettings(scan, file, parseJson);
    if (!catalogue) return [];
    if (!marketplaceSchema.safeParse(catalogue).success)
      return scan.skip(file, "broken", "it needs a name, an owner and plugins") ?? [];
    return [
      { name, folder: location, file, catalogue, isLocal: source.source === "directory" || source.source === "file" },
    ];
  });
}

function loadPlugin(name: string, market: Marketplace, store: Store): Plugin | undefined {
  const { scan, setup } = store;
  const id = `${name}@${market.name}`;
  const listed = entryOf(name, market);
  if (!listed) return scan.skip(market.file, "broken", `${id} is enabled, but this marketplace does not have it`);
  const wrong = wrongMarketplaceEntryField(listed);
  if (wrong) scan.skip(market.file, "broken", `"${wrong}" is not valid, so the entry for ${name} counts as empty`);

  const entry = wrong ? { name } : listed;
  const found = locate(id, entry, market, store);
  if (!found) return scan.skip(market.file, "broken", `${id} is enabled, but is not installed for this folder`);
  const identity = identify(scan, found.root, name);
  if (identity?.manifest && found.entry.strict === false && COMPONENTS.some((key) => found.entry[key])) {
    return scan.skip(found.root, "broken", "it has a manifest, yet its entry has strict: false and names components");
  }
  const scope = asFields(setup.userSettings.enabledPlugins)[id] === true ? "user" : "project";
  const boundary = realPath(market.isLocal && typeof entry.source === "string" ? market.folder : found.root);
  return identity && { ...identity, ...found, id, scope, boundary };
}

function locate(
  id: string,
  entry: Fields,
  market: Marketplace,
  store: Store,
): { root: string; entry: Fields } | undefined {
  const inMarket = folderInMarket(entry, market);
  if (market.isLocal && typeof entry.source === "string") return inMarket ? { root: inMarket, entry } : undefined;

  // The file's first format had one record for each plugin, with no scope.
  const records = [store.records[id] ?? []].flat().map(asFields);
  for (const record of records.filter((candidate) => applies(candidate, store))) {
    const root = relocated(String(record.installPath), store.folder);
    if (exists(root)) return { root, entry: asInstalled(entry, record.entryDeclarations) };
  }
  const root = records.length === 0 ? unrecordedCopy(entry, market, store) : undefined;
  return root === undefined ? undefined : { root, entry };
}

/** A copy with no install record loads too, from the store or from one that an image was seeded with. */
function unrecordedCopy(entry: Fields, market: Marketplace, { folder, setup, scan }: Store): string | undefined {
  const inMarket = folderInMarket(entry, market);
  const isRemote = isFields(entry.source);
  if (!inMarket && !isRemote) return undefined;
  const version = asString((inMarket && identify(scan, inMarket, "")?.manifest?.version) ?? entry.version);
  const seeds = setup.env.CLAUDE_CODE_PLUGIN_SEED_DIR?.split(":").filter(isAbsolute) ?? [];
  for (const base of [folder, ...seeds]) {
    const copies = children(scan, join(base, "cache", market.name, String(entry.name)));
    const exact = copies.find(({ name }) => name === (version ?? "unknown"));
    if (exact) return exact.path;
    const current = copies.filter(({ path, isFolder }) => isFolder && !exists(`${path}/.orphaned_at`));
    if (isRemote && version === undefined && current.length === 1) return current[0]?.path;
  }
  return undefined;
}

function folderInMarket({ source }: Fields, { folder, catalogue }: Marketplace): string | undefined {
  if (typeof source !== "string") return undefined;
  if (source === "." || source.startsWith("./")) return resolve(folder, source);
  const pluginRoot = asString(asFields(catalogue.metadata).pluginRoot);
  return pluginRoot && resolve(folder, pluginRoot, source);
}

function applies({ scope = "user", projectPath }: Fields, { setup, scan }: Store): boolean {
  if (scope === "user" || scope === "managed" || projectPath === setup.cwd) return true;
  if (typeof projectPath !== "string" || !setup.repository) return false;
  return repositoryOf(scan, resolve(projectPath))?.main === setup.repository.main;
}

/** What the entry declared when the plugin was installed beats what it says today. */
function asInstalled(entry: Fields, declared: unknown): Fields {
  if (!isFields(declared)) return entry;
  const { strict, commands, skills, relativeSource } = declared;
  return { ...entry, strict, commands, skills, source: relativeSource };
}
