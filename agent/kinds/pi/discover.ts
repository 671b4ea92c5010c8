import type { Launch } from "../../files/launch.ts";
import type { Scan } from "../../files/scan.ts";
import { firstOfEachName, recordShadowed } from "../../files/shadowing.ts";
import type { Entry } from "../entry.ts";
import type { BuiltinList } from "../kind.ts";
import { Startup } from "../startup.ts";
import builtins from "./builtins.json" with { type: "json" };
import { readPrompt, readSkill } from "./markdown.ts";
import { NPM_VARIABLES } from "./package-location.ts";
import { readPackages } from "./packages.ts";
import { readSetup } from "./settings.ts";
import { filesOf } from "./sources.ts";

export const variables = ["HOME", "PI_CODING_AGENT_DIR", "PI_CODING_AGENT_SESSION_DIR", "_", ...NPM_VARIABLES];

/** pi answers these itself, though its menu does not show them. */
const HIDDEN_BUILTINS = ["debug", "arminsayshi", "dementedelves"];
const BUILTIN_NAMES = new Set([...(builtins as BuiltinList).commands.map(({ name }) => name), ...HIDDEN_BUILTINS]);

export function discover(launch: Launch, scan: Scan): Entry[] {
  const startup = new Startup(launch, scan);
  const setup = readSetup(startup);
  const packages = readPackages(scan, setup);
  // A skill is tried before a prompt, so it wins over a file named `skill:name.md`.
  const entries = [
    ...filesOf(scan, setup, packages, "skills").map((found) => readSkill(scan, found)),
    ...filesOf(scan, setup, packages, "prompts").map((found) => readPrompt(scan, found)),
  ].filter((entry) => entry !== undefined);
  return startup.entries(entries, winners);
}

function winners(found: Entry[], scan: Scan): Entry[] {
  const reachable = found.filter(
    (entry) => !BUILTIN_NAMES.has(entry.name) || recordShadowed(scan, entry, { name: entry.name }),
  );
  return firstOfEachName(scan, reachable);
}
