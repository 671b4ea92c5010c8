// Where a package named in the settings is installed.

import { delimiter, dirname, join } from "node:path";
import { exists, realPath } from "../../files/disk.ts";
import { expandPath } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { type Layer, locate, type Setup } from "./settings.ts";

/** These lead to npm's global folder, where earlier versions of pi installed the user's packages. */
export const NPM_VARIABLES = ["npm_config_prefix", "NPM_CONFIG_PREFIX", "PATH"];

const GIT_SHORTHANDS = new Map([
  ["github", "github.com"],
  ["gitlab", "gitlab.com"],
  ["bitbucket", "bitbucket.org"],
]);

export interface Location {
  /** Equal for two sources that name one package, whatever their version or protocol. */
  identity: string;
  folder: string;
  /** For a package from npm: the version, range or tag that is asked for, or else empty. */
  wanted?: string;
}

export function locatePackage(scan: Scan, setup: Setup, layer: Layer, source: string): Location {
  const [, name, wanted = ""] = /^npm:\s*(@?[^@\s]+)(?:@(.+))?/.exec(source.trimEnd()) ?? [];
  if (name) {
    const own = join(layer.folder, "npm/node_modules", name);
    const global = layer.scope === "user" && !exists(own) ? globalPackage(scan, setup, name) : undefined;
    return { identity: `npm:${name}`, folder: global ?? own, wanted };
  }
  const repository = repositoryOf(source.trim());
  if (repository) return { identity: `git:${repository}`, folder: join(layer.folder, "git", repository) };
  const folder = locate(source, layer.folder, setup);
  return { identity: folder, folder };
}

/** `host/path` of a git source, without its protocol, user, port, `.git` and ref. */
function repositoryOf(source: string): string | undefined {
  const address = /^(?:git:\s*(?:\w+:\/\/)?|(?:https?|ssh):\/\/)(?:[^@/]+@(?=[^/]+[:/].+\/))?(.+)/.exec(source)?.[1];
  if (!address) return undefined;
  const parts = address.replace(/(?:\.git)?\/?(?:[@#].*)?$/, "").split(/(?::\d+)?\/|:/);
  const [host = "", ...path] = parts.length === 2 && !parts[0]?.includes(".") ? ["github", ...parts] : parts;
  if (path.length < 2 || parts.includes("..")) return undefined;
  return [GIT_SHORTHANDS.get(host) ?? host, ...path].join("/");
}

/** pi asks `npm root -g`. Listing starts no process, so this follows npm's usual settings instead. */
function globalPackage(scan: Scan, { launch: { cwd, env }, home }: Setup, name: string): string | undefined {
  const npmrc = readText(scan, join(home, ".npmrc")) ?? "";
  const configured = env.npm_config_prefix || env.NPM_CONFIG_PREFIX || /^prefix *= *(.+)/m.exec(npmrc)?.[1];
  const node = env.PATH?.split(delimiter)
    .map((folder) => join(folder, "node"))
    .find((path) => exists(path));
  const prefix = configured ? expandPath(configured.trim(), cwd, home) : node && dirname(dirname(realPath(node)));
  const folder = prefix && join(prefix, "lib/node_modules", name);
  return folder && exists(folder) ? folder : undefined;
}
