import { join, resolve } from "node:path";
import { newSince } from "../../files/changes.ts";
import { exists, realPath } from "../../files/disk.ts";
import { hasFlag, homeOf, type Launch } from "../../files/launch.ts";
import { foldersUpTo } from "../../files/paths.ts";
import { readText } from "../../files/read.ts";
import { isFields } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Startup } from "../startup.ts";

const APPROVALS = ["--approve", "-a"];
const REFUSALS = ["--no-approve", "-na"];

/** What, in `.pi`, makes pi ask whether to trust the project. */
const GUARDED = "settings.json mcp.json extensions skills prompts themes SYSTEM.md APPEND_SYSTEM.md".split(" ");

/** Undefined if the project is trusted. The first rule that applies decides. */
export function whyUntrusted(startup: Startup, agentFolder: string, byDefault: unknown): string | undefined {
  const { launch } = startup;
  const flag = [...APPROVALS, ...REFUSALS]
    .filter((name) => hasFlag(launch.args, name))
    .sort((a, b) => launch.args.lastIndexOf(a) - launch.args.lastIndexOf(b))
    .at(-1);
  if (flag) return APPROVALS.includes(flag) ? undefined : `pi was started with ${flag}`;

  const trustFile = join(agentFolder, "trust.json");
  const saved = readDecisions(startup, trustFile);
  for (const folder of foldersUpTo(realPath(launch.cwd))) {
    const decision = saved.find(([path, value]) => value !== null && resolve(launch.cwd, path) === folder);
    if (decision) return decision[1] === true ? undefined : `${folder} is not trusted in ${trustFile}`;
  }

  if (byDefault === "always" || hadNothingToTrust(launch)) return undefined;
  return `the project is not trusted in ${trustFile}; /trust saves a decision`;
}

function readDecisions(startup: Startup, path: string): [string, unknown][] {
  const text = readText(startup.scan, path);
  const { value, fault } = parseJson(text ?? "{}");
  if (!isFields(value)) return startup.fail(path, fault?.message ?? "it does not hold an object", fault?.line) ?? [];
  const decisions = Object.entries(value);
  const wrong = decisions.find(([, decision]) => decision !== null && typeof decision !== "boolean");
  if (wrong) startup.fail(path, `the value for ${wrong[0]} is not true, false or null`);
  return decisions;
}

/** pi trusts such a project without asking, and so loads what has been added since at the next reload. */
function hadNothingToTrust(launch: Launch): boolean {
  const { cwd, startedAt } = launch;
  if (startedAt === undefined) return false;
  const home = homeOf(launch);
  const shared = foldersUpTo(cwd).flatMap((folder) => (folder === home ? [] : join(folder, ".agents/skills")));
  const present = [...GUARDED.map((name) => join(cwd, ".pi", name)), ...shared].filter((path) => exists(path));
  return present.every(newSince(startedAt));
}
