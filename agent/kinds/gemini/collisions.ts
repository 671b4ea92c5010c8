// In Gemini nobody wins a name: all who claim it, built-ins aside, are renamed.

import type { Scan } from "../../files/scan.ts";
import { recordShadowed } from "../../files/shadowing.ts";
import type { Entry } from "../entry.ts";
import type { Candidate } from "../startup.ts";

/** A command or a skill, under the name that it asks for. */
export interface Claim extends Candidate {
  extension?: string;
  /** For a skill, the name that settings and other skills know it by. */
  skill?: string;
}

export type Origin = Pick<Claim, "source" | "scope" | "extension" | "via">;

export function renameCollisions(scan: Scan, claims: Claim[], isReserved: (name: string) => boolean): Entry[] {
  const owners = new Map<string, Claim>();
  const claimed = new Set<string>();

  const freeName = (claim: Claim, wanted: string): string => {
    const base = prefixOf(claim) + wanted;
    let name = base;
    for (let number = 1; owners.has(name) || isReserved(name); number++) name = base + number;
    return name;
  };

  const nameFor = (claim: Claim): string => {
    const { name } = claim;
    if (claim.extension && claim.skill !== undefined) return freeName(claim, name);
    if (!claimed.has(name) && !isReserved(name)) {
      claimed.add(name);
      return name;
    }
    // The newcomer chooses first, but moves in last: two from one folder choose alike, and the earlier is lost.
    const chosen = freeName(claim, name);
    const owner = owners.get(name);
    if (owner) {
      owners.set(freeName(owner, name), owner);
      owners.delete(name);
    }
    return chosen;
  };

  for (const claim of claims) {
    if (claimed.has(claim.name) && !scan.hasTimeFor(claim.path ?? "")) continue;
    const name = nameFor(claim);
    const lost = owners.get(name);
    if (lost) recordShadowed(scan, lost, { name, path: claim.path });
    owners.set(name, claim);
  }
  return Array.from(owners, ([name, { description, source, scope, path }]) => ({
    name,
    description,
    source,
    scope,
    path,
  }));
}

function prefixOf({ extension, source, scope }: Claim): string {
  if (extension) return `${extension}:`;
  if (source === "skill") return "";
  return scope === "user" ? "user." : "workspace.";
}
