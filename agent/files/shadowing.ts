import type { Scan } from "./scan.ts";

interface Named {
  name: string;
  path?: string;
}

/** Keeps the first of each name, or of each `keyOf`, and records the others as shadowed by it. */
export function firstOfEachName<Found extends Named>(
  scan: Scan,
  all: readonly Found[],
  keyOf: (found: Found) => string = ({ name }) => name,
): Found[] {
  const winners = new Map<string, Found>();
  for (const found of all) {
    const key = keyOf(found);
    const winner = winners.get(key);
    if (winner) recordShadowed(scan, found, winner);
    else winners.set(key, found);
  }
  return [...winners.values()];
}

/** Keeps the first for each real file, however many links lead to it. */
export function oncePerFile<Found>(
  scan: Scan,
  all: readonly Found[],
  fileOf: (found: Found) => { path: string; real: string },
): Found[] {
  const firstPaths = new Map<string, string>();
  return all.filter((found) => {
    const { path, real } = fileOf(found);
    const first = firstPaths.get(real);
    if (first === undefined) firstPaths.set(real, path);
    else if (first !== path) scan.skip(path, "shadowed", `it is the same file as ${first}`);
    return first === undefined;
  });
}

/** A winner with no path is a built-in. */
export function recordShadowed(scan: Scan, loser: Named, winner: Named): undefined {
  if (loser.path === undefined || loser.path === winner.path) return;
  scan.skip(loser.path, "shadowed", `/${winner.name} is ${winner.path ?? "a built-in"}`);
}
