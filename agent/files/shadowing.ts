import type { Scan } from "./scan.ts";

interface Named {
  name: string;
  path?: string;
}

/** Keeps the first of each name, or of each `keyOf`, and records the others as shadowed by it. */
export function firstOfEachName<Candidate extends Named>(
  scan: Scan,
  candidates: readonly Candidate[],
  keyOf: (candidate: Candidate) => string = ({ name }) => name,
): Candidate[] {
  const winners = new Map<string, Candidate>();
  for (const candidate of candidates) {
    const key = keyOf(candidate);
    const winner = winners.get(key);
    if (winner) recordShadowed(scan, candidate, winner);
    else winners.set(key, candidate);
  }
  return [...winners.values()];
}

/** A winner with no path is a built-in. */
export function recordShadowed(scan: Scan, loser: Named, winner: Named): undefined {
  if (loser.path === undefined || loser.path === winner.path) return;
  scan.skip(loser.path, "shadowed", `/${winner.name} is ${winner.path ?? "a built-in"}`);
}
