import { type Dirent, readdirSync } from "node:fs";

/** The sorted names of a folder's entries that stand for sessions. A folder that cannot be read has none. */
export function sessionNames(folder: string, isSession: (entry: Dirent) => boolean): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true }).filter(isSession);
    return entries.map(({ name }) => name).sort();
  } catch {
    return [];
  }
}
