import type { Skipped } from "../discovery/scan.ts";

export function skippedLines(skipped: Skipped[]): string[] {
  return skipped.flatMap(({ path, line, reason, detail }) => [
    line ? `${path}:${line}` : path,
    `  ${reason}: ${detail}`,
  ]);
}
