import { dirname, join, resolve } from "node:path";
import { realPath } from "../../files/disk.ts";
import { isWithin } from "../../files/paths.ts";
import type { Startup } from "../startup.ts";
import { readCriticalJson } from "./json.ts";

const LEVELS: readonly unknown[] = ["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"];

/** Gives the reason why the working folder is not trusted, or undefined if it is. */
type Verdict = (usesFolderTrust: boolean, skipsTrust: boolean) => string | undefined;

/** Gemini decides twice during its start, so this returns the decision as a function. The first rule to apply wins. */
export function whyDistrusted(startup: Startup, home: string): Verdict {
  const { cwd, env } = startup.launch;
  const path = resolve(cwd, env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(home, ".gemini/trustedFolders.json"));
  let fromFile: { reason?: string } | undefined;
  return (usesFolderTrust, skipsTrust) => {
    if (env.GEMINI_RESTRICTED_MODE === "true") return "GEMINI_RESTRICTED_MODE is true";
    if (skipsTrust || env.GEMINI_CLI_TRUST_WORKSPACE === "true") return undefined;
    if (env.GEMINI_CLI_TRUST_WORKSPACE === "false") return "GEMINI_CLI_TRUST_WORKSPACE is false";
    if (!usesFolderTrust) return undefined;
    fromFile ??= { reason: isTrustedBy(startup, path) ? undefined : `${path} does not trust the working folder` };
    return fromFile.reason;
  };
}

/** A rule covers its subfolders, and of those that match, the one with the longest key decides. */
function isTrustedBy(startup: Startup, path: string): boolean {
  const cwd = realPath(startup.launch.cwd);
  const written = Object.entries(readCriticalJson(startup, path) ?? {});
  const rules = [...new Map(written.map(([key, level]) => [resolve(cwd, key), level]))];
  const unknown = written.find(([, level]) => !LEVELS.includes(level));
  if (unknown) startup.fail(path, `the rule for ${unknown[0]} is none of ${LEVELS.join(", ")}`);
  const [longest] = rules
    .filter(([key, level]) => isWithin(cwd, realPath(level === "TRUST_PARENT" ? dirname(key) : key)))
    .sort(([a], [b]) => b.length - a.length);
  return longest?.[1] === "TRUST_FOLDER" || longest?.[1] === "TRUST_PARENT";
}
