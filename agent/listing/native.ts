import type { Launch } from "../kinds/kind.ts";
import { findKind } from "../kinds/registry.ts";
import { type Found, listKind } from "./found.ts";

/** An agent that has no lister has no commands. */
export function listNative(kindName: string | undefined, launch: Launch): Found {
  const kind = findKind(kindName);
  return kind ? listKind(kind, launch) : { entries: [], skipped: [], cut: false };
}
