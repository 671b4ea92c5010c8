import type { Skipped } from "../files/scan.ts";

export interface JsonOption {
  json?: boolean;
}

/** Prints `data` as one line of JSON under `--json`, and otherwise the lines for people. */
export function print({ json }: JsonOption, data: unknown, lines: () => string[]): void {
  process.stdout.write(`${json ? JSON.stringify(data) : lines().map(printable).join("\n")}\n`);
}

/** Rows with every column but the last padded to one width. */
export function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** Names and descriptions come from untrusted files, and must not steer the user's terminal. */
export function printable(line: string): string {
  return line.replace(/\p{Cc}/gu, "\uFFFD");
}

export function skippedLines(skipped: Skipped[]): string[] {
  return skipped.flatMap(({ path, line, reason, detail }) => [
    line ? `${path}:${line}` : path,
    `  ${reason}: ${detail}`,
  ]);
}
