// The names that Gemini's built-ins hold in one launch. Their aliases hold nothing: a file takes those over.
import { join } from "node:path";
import { findRoot } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import { asFields, asString } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Startup } from "../startup.ts";
import builtins from "./builtins.json" with { type: "json" };
import type { Settings } from "./settings.ts";

/** Also tells the listing which built-ins the settings have removed. */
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
