// The model's own format for edits, as a unified diff. The record has a real one only once the edit has been made.
import { resolve } from "node:path";

/** Nothing but a patch: alone, or handed to `apply_patch` by a shell. Any other command must be read as it stands. */
const ONLY_PATCH =
  /^(?:(?:cd ([\w./-]+) && )?apply_?patch <<\s*(["']?)(\w+)\2\n)?\*\*\* Begin Patch\n(.*)\n\*\*\* End Patch(?:\n\3)?$/s;
const FILE = /^\*\*\* (Add|Update|Delete) File: (.+)(?:\n\*\*\* Move to: (.+))?\n?/;

/** A patch has no line numbers, so its hunks have none. */
export function diffOfPatch(input: string, folder: () => string): string | undefined {
  const [, subfolder = ".", , delimiter, body] = ONLY_PATCH.exec(input.trim()) ?? [];
  // The shell would run whatever follows an early delimiter.
  if (body === undefined || body.split("\n").some((line) => line === delimiter)) return undefined;
  const base = resolve(folder(), subfolder);

  let diff = "";
  for (const section of body.split(/\n(?=\*\*\* (?:Add|Update|Delete) File: )/)) {
    const [header, action, path = "", movedTo = path] = FILE.exec(section) ?? [];
    if (!header) return undefined;
    const before = action === "Add" ? "/dev/null" : resolve(base, path);
    const after = action === "Delete" ? "/dev/null" : resolve(base, movedTo);
    const hunks = section.slice(header.length).replace(/\n\*\*\* End of File$/, "");
    diff += `--- ${before}\n+++ ${after}\n${hunks && `${hunks.startsWith("@@") ? "" : "@@\n"}${hunks}\n`}`;
  }
  return diff;
}
