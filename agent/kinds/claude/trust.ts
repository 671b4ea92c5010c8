// What the user has answered to Claude Code's question "Do you trust this folder?".
import { join } from "node:path";
import { foldersUpTo, isWithin } from "../../files/paths.ts";
import type { Scan } from "../../files/scan.ts";
import { readSettings } from "../../files/settings.ts";
import { asFields, type Fields } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Repository } from "./repository.ts";

export interface Trust {
  /** The repository, or else the working folder, was itself trusted. */
  coversProject(): boolean;
  /** Whether a parent of the working folder lies above every trusted one. Not so while none is trusted. */
  stopsBelow(parent: string): boolean;
}

/** The file also holds history, and reaches megabytes, so it is read only once an answer matters. */
export function trustIn(scan: Scan, folder: string, cwd: string, repository?: Repository): Trust {
  let projects: Fields | undefined;
  const isTrusted = (path: string): boolean => {
    projects ??= asFields(readSettings(scan, join(folder, ".claude.json"), parseJson)?.projects);
    return asFields(projects[path === repository?.root ? repository.main : path]).hasTrustDialogAccepted === true;
  };
  return {
    coversProject: () => isTrusted(repository?.root ?? cwd),
    stopsBelow(parent) {
      const outermost = parent !== cwd && isWithin(cwd, parent) ? foldersUpTo(cwd).findLast(isTrusted) : undefined;
      return outermost !== undefined && !isWithin(parent, outermost);
    },
  };
}
