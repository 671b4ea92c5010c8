// An empty file that keeps running switched off when the config cannot be written. Being empty, it fits on a full disk.
import { createHash } from "node:crypto";
import { existsSync, lstatSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { statePath } from "./state.ts";

/** For a read-only state folder, longest-lived first. Not $TMPDIR, on which a service and a shell may differ. */
const TEMPORARY_FOLDERS = ["/var/tmp", "/tmp", "/dev/shm"];

export interface OffMarker {
  path: string;
  /** It is in a folder that the system empties. */
  isTemporary: boolean;
}

/** Every place where this state folder's marker may be. */
export function offMarkerPlaces(): OffMarker[] {
  const folder = existsSync(statePath()) ? realpathSync.native(statePath()) : statePath();
  const name = `slashwire-run-off-${process.getuid?.()}-${createHash("sha256").update(folder).digest("hex").slice(0, 16)}`;
  return [
    { path: statePath("run-off"), isTemporary: false },
    ...TEMPORARY_FOLDERS.map((temporary) => ({ path: join(temporary, name), isTemporary: true })),
  ];
}

export function findOffMarker(): OffMarker | undefined {
  return offMarkerPlaces().find(isSet);
}

/** Undefined if no place can be written. */
export function setOffMarker(): OffMarker | undefined {
  return offMarkerPlaces().find((marker) => {
    try {
      writeFileSync(marker.path, "", { flag: "wx", mode: 0o600 });
      return true;
    } catch {
      return isSet(marker);
    }
  });
}

export function removeOffMarkers(): void {
  for (const { path } of offMarkerPlaces().filter(isSet)) rmSync(path);
}

export function describeOffMarker({ path, isTemporary }: OffMarker): string {
  const end = isTemporary
    ? ", or until the system clears that folder, which it may do at a restart or after some days"
    : "";
  return `Running is kept off by the file ${path}, until \`slashwire allow-run on\`${end}.`;
}

function isSet({ path, isTemporary }: OffMarker): boolean {
  if (!existsSync(path)) return false;
  // Anyone can put a file in a temporary folder.
  return !isTemporary || lstatSync(path, { throwIfNoEntry: false })?.uid === process.getuid?.();
}
