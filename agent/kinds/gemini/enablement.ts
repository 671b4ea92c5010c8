import { join } from "node:path";
import { realPath } from "../../files/disk.ts";
import { optionValues } from "../../files/launch.ts";
import { readSettings } from "../../files/settings.ts";
import { asFields, asStrings } from "../../files/values.ts";
import type { Startup } from "../startup.ts";
import { parseBareJson } from "./json.ts";

/** Gives the reason why an extension is off in this launch, or undefined if it is on. */
export function whySwitchedOff(startup: Startup, folder: string): (name: string) => string | undefined {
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
  for (const [name, entry] of Object.entries(readSettings(scan, path, parseBareJson) ?? {})) {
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
