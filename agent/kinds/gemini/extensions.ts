import { join, resolve } from "node:path";
import { runInNewContext } from "node:vm";
import { realPath } from "../../files/disk.ts";
import { optionValues } from "../../files/launch.ts";
import { readSettings } from "../../files/read.ts";
import { asFields, asString, asStrings, type Fields } from "../../files/values.ts";
import { children, type Item } from "../../files/walk.ts";
import type { Startup } from "../startup.ts";
import type { Origin } from "./collisions.ts";
import { parseStrictJson, type Settings } from "./settings.ts";

const PATTERN_TIMEOUT_MS = 500;

export interface Extension {
  /** Where its files are, which for a linked one is not where it is installed. */
  path: string;
  origin: Origin & { extension: string };
}

export function activeExtensions(startup: Startup, folder: string, settings: Settings): Extension[] {
  const installed = children(startup.scan, folder).filter(({ name, isFolder }) => isFolder && !name.endsWith(".lock"));
  if (installed.length === 0) return [];
  const whyOff = whySwitchedOff(startup, folder);
  const names = new Set<string>();
  return installed.flatMap((item) => {
    const extension = readExtension(startup, item, settings);
    if (!extension) return [];
    const name = extension.origin.extension;
    if (names.has(name)) return startup.fail(item.path, `another extension is also named ${name}`) ?? [];
    names.add(name);
    const reason = whyOff(name);
    return reason === undefined ? [extension] : (startup.scan.skip(item.path, "disabled", reason) ?? []);
  });
}

function readExtension({ launch, scan }: Startup, item: Item, settings: Settings): Extension | undefined {
  const install = readSettings(scan, join(item.path, ".gemini-extension-install.json"), parseStrictJson) ?? {};
  const forbidden = scan.hasTimeFor(item.path) && whyForbidden(install, settings);
  if (forbidden) return scan.skip(item.path, "disabled", forbidden);

  const path = install.type === "link" ? resolve(launch.cwd, asString(install.source) ?? item.path) : item.path;
  const manifestPath = join(path, "gemini-extension.json");
  const manifest = readSettings(scan, manifestPath, parseStrictJson);
  if (!manifest) return scan.skip(item.path, "ignored", `it needs a valid ${manifestPath}`);
  const name = asString(manifest.name) ?? "";
  if (!/^[a-z\d-]+$/i.test(name)) return scan.skip(manifestPath, "broken", "it needs a name of letters, digits and -");
  if (!manifest.version) return scan.skip(manifestPath, "broken", "it has no version");
  return { path, origin: { source: "plugin", scope: "user", extension: name, via: item.path } };
}

function whyForbidden({ type, source }: Fields, settings: Settings): string | undefined {
  const patterns = asStrings(settings.value("security.allowedExtensions"));
  if (patterns.length > 0) {
    const isAllowed = typeof source === "string" && source !== "" && matchesAny(patterns, realPath(source));
    return isAllowed ? undefined : `its source is not among ${settings.cite("security.allowedExtensions")}`;
  }
  const isBlocked =
    (type === "git" || type === "github-release") && settings.isOn("security.blockGitExtensions", false);
  return isBlocked ? `${settings.cite("security.blockGitExtensions")} is true` : undefined;
}

/** The patterns may be a repository's, and a context is the only place where a runaway one can be stopped. */
function matchesAny(patterns: string[], text: string): boolean {
  const matches = (pattern: string): boolean => {
    try {
      return new RegExp(pattern).test(text);
    } catch {
      return false;
    }
  };
  try {
    return runInNewContext("patterns.some(matches)", { patterns, matches }, { timeout: PATTERN_TIMEOUT_MS });
  } catch {
    return false;
  }
}

/** Gives the reason why an extension is off in this launch, or undefined if it is on. */
function whySwitchedOff(startup: Startup, folder: string): (name: string) => string | undefined {
  const { args, cwd } = startup.launch;
  const chosen = optionValues(args, "-e", "--extensions")
    .flatMap((list) => list.split(","))
    .map((name) => name.trim().toLowerCase());
  if (chosen.length > 0) return (name) => (chosen.includes(name.toLowerCase()) ? undefined : "--extensions omits it");

  const path = join(folder, "extension-enablement.json");
  const overrides = readOverrides(startup, path);
  const here = join(realPath(cwd), "/");
  return (name) => {
    const last = overrides?.get(name)?.findLast((rule) => covers(rule, here));
    return last?.startsWith("!") ? `${path} has the rule ${last}` : undefined;
  };
}

/** One malformed entry voids the whole file. */
function readOverrides({ scan }: Startup, path: string): Map<string, string[]> | undefined {
  const overrides = new Map<string, string[]>();
  for (const [name, entry] of Object.entries(readSettings(scan, path, parseStrictJson) ?? {})) {
    const rules = asFields(entry).overrides;
    if (!Array.isArray(rules) || asStrings(rules).length < rules.length) {
      return scan.skip(path, "broken", `${name} has no list of overrides`);
    }
    overrides.set(name, rules);
  }
  return overrides;
}

/** `*` stands for anything, and makes a slash before it optional. */
function covers(rule: string, folder: string): boolean {
  const pattern = rule
    .replace(/^!/, "")
    .replace(/[^\w/*]/g, "\\$&")
    .replace(/\/?\*/g, (wildcard) => `(?:${wildcard.replace("*", ".*")})?`);
  return new RegExp(`^${pattern}$`).test(folder);
}
