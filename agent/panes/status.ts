import type { PaneStatus } from "../../shared/listing.ts";
import { findKind } from "../kinds/registry.ts";
import type { Reading, Screen } from "../screen/reading.ts";
import { parseRows } from "../screen/rows.ts";

export function statusOf(kind: string, screen: Screen): PaneStatus {
  return statusFrom(readingOf(kind, screen));
}

export function readingOf(kind: string, screen: Screen, rows = parseRows(screen.ansi)): Reading {
  return findKind(kind)?.tui.read(rows, screen) ?? { state: "unrecognized" };
}

export function statusFrom(reading: Reading): PaneStatus {
  if (reading.state === "composer") return reading.busy ? "working" : "idle";
  return reading.state === "dialog" ? "blocked" : "unknown";
}
