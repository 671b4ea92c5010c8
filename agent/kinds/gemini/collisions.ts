// In Gemini nobody wins a name: all who claim it, built-ins aside, are renamed.

import { join } from "node:path";
import { findRoot } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import { asFields, asString } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Entry } from "../entry.ts";
import type { FoundEntry, Startup } from "../startup.ts";
import builtins from "./builtins.json" with { type: "json" };
import type { Settings } from "./settings.ts";

/** A command or a skill, under the name that it asks for. */
export interface Claim extends FoundEntry {
  extension?: string;
  /** For a skill, the name that settings and other skills know it by. */
  skill?: string;
}

export type Origin = Pick<Claim, "source" | "scope" | "extension" | "via">;

export function renameCollisions(scan: Scan, claims: Claim[], isReserved: (name: string) => boolean): Entry[] {
  const owners = new Map<string, Claim>();
  const claimed = new Set<string>();

  const freeName = (claim: Claim, wanted: string): string => {
    const base = prefixOf(claim) + wanted;
    let name = base;
    for (let number = 1; owners.has(name) || isReserved(name); number++) name = base + number;
    return name;
  };

  const nameFor = (claim: Claim): string => {
    const { name } = claim;
    if (claim.extension && claim.skill !== undefined) return freeName(claim, name);
    if (!claimed.has(name) && !isReserved(name)) {
      claimed.add(name);
      return name;
    }
    // The later claim picks its new name first but is stored last.
    // So two from one folder pick the same name, and the earlier is lost.
    const chosen = freeName(claim, name);
    const owner = owners.get(name);
    if (owner) {
      owners.set(freeName(owner, name), owner);
      owners.delete(name);
    }
    return chosen;
  };

  for (const claim of claims) {
    if (claimed.has(claim.name) && !scan.hasTimeFor(claim.path ?? "")) continue;
    const name = nameFor(claim);
    const lost = owners.get(name);
    if (lost) recordShadowed(scan, lost, { name, path: claim.path });
    owners.set(name, claim);
  }
  return Array.from(owners, ([name, { description, source, scope, path }]) => ({
    name,
    description,
    source,
    scope,
    path,
  }));
}

function prefixOf({ extension, source, scope }: Claim): string {
  if (extension) return `${extension}:`;
  if (source === "skill") return "";
  return scope === "user" ? "user." : "workspace.";
}

/**
 * The names of the built-ins in this launch, without their aliases, which a file takes over.
 * Also tells the listing which built-ins the settings have removed.
 */
export function reservedNames(startup: Startup, settings: Settings): (name: string) => boolean {
  const names = new Set(builtins.commands.map(({ name }) => name));
  const optional = {
    agents: settings.isOn("experimental.enableAgents", true),
    hooks: settings.isOn("hooksConfig.enabled", true),
    permissions: settings.usesFolderTrust,
    plan: settings.isOn("general.plan.enabled", true),
    // Only in development builds.
    profile: false,
    restore: settings.isOn("general.checkpointing.enabled", false),
    skills: settings.isOn("skills.enabled", true),
    upgrade: settings.value("security.auth.selectedType") === "oauth-personal",
    voice: settings.isOn("experimental.voiceMode", false),
  };
  for (const [name, isPresent] of Object.entries(optional)) {
    if (isPresent) names.add(name);
    else if (names.delete(name)) startup.scan.disabledBuiltins.add(name);
  }
  return (name) => (name === "oncall" ? takesItselfForNightly(startup) : names.has(name));
}

/** `/oncall` is meant for nightly builds, but Gemini looks for its version in the project's package.json. */
function takesItselfForNightly({ launch, scan }: Startup): boolean {
  const root = findRoot(launch.cwd, ["package.json"]);
  const manifest = root && readText(scan, join(root, "package.json"));
  const version = asString(asFields(parseJson(manifest ?? "{}").value).version);
  return !version || version.includes("nightly");
}
