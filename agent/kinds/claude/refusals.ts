// Names under which Claude Code loads nothing.
import type { Scan } from "../../files/scan.ts";
import { BUILTIN_WORDS, missingBuiltins, REPLACEABLE_BY_WORKFLOW, workflowSwitch } from "./builtin-switches.ts";
import type { Candidate } from "./candidate.ts";
import type { Setup } from "./setup.ts";

/** Not even a sound frontmatter name saves a file with such a key. Workflows are exempt, outside plugins. */
export const REFUSED = /[<>\p{Cc}\p{Cf}]|:$/u;
const RESERVED = /^(?:anthropic-skills(?::|$)|claude-api$|workflow-authoring$)/i;

export function withoutRefused(candidates: Candidate[], scan: Scan): Candidate[] {
  return candidates.filter(({ key, isWorkflow, source, path }) => {
    if (!REFUSED.test(key) || (isWorkflow && source !== "plugin")) return true;
    return scan.skip(path, "ignored", `Claude Code refuses the name ${JSON.stringify(key)}`);
  });
}

/** These are dropped last, so an outsider still gives way to one. */
export function withoutReserved(candidates: Candidate[], setup: Setup, scan: Scan): Candidate[] {
  return candidates.filter((candidate) => {
    const { key, nickname = key, path } = candidate;
    const name = isReserved(key, candidate, setup) ? key : nickname;
    return !isReserved(name, candidate, setup) || scan.skip(path, "ignored", `Claude Code reserves the name ${name}`);
  });
}

/** The user's files can replace any built-in. A project's cannot replace two of them, and its workflows only a few. */
function isReserved(name: string, { scope, isWorkflow }: Candidate, setup: Setup): boolean {
  const builtin = isWorkflow && scope === "project" ? BUILTIN_WORDS.get(name) : undefined;
  if (builtin && !REPLACEABLE_BY_WORKFLOW.includes(builtin)) return !missingBuiltins(setup).includes(builtin);
  if (!RESERVED.test(name)) return false;
  if (/^anthropic/i.test(name)) return true;
  return scope === "project" && !(/^workflow/i.test(name) && workflowSwitch(setup));
}
