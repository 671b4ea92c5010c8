import { statSync } from "node:fs";
import { messageOf } from "../../../shared/errors.ts";
import { type Finding, fail, ok } from "./finding.ts";

/** Reads one of the files that hold tokens. A missing file is no fault, and gives no finding. */
export function checkFile<T>(path: string, read: () => T): { content?: T; findings: Finding[] } {
  try {
    const content = read();
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    if (mode === undefined) return { content, findings: [] };
    const exposed = fail("config", `Other users can reach ${path}, which holds tokens.`, `Run: chmod 600 '${path}'`);
    return { content, findings: [mode & 0o077 ? exposed : ok("config", path)] };
  } catch (error) {
    return { findings: [fail("config", messageOf(error), "Correct the file. slashwire will not overwrite it.")] };
  }
}
