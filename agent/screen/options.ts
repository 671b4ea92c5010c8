// A numbered list of options, as most agents draw one.
import type { ShownOption } from "./reading.ts";

export interface OptionList {
  /** The lines before and after it. */
  above: string[];
  below: string[];
  options: ShownOption[];
}

/** The lowest run of consecutive numbers that holds the cursor. Rows indented under an option continue its label. */
export function numberedOptions(lines: string[], cursor: string): OptionList | undefined {
  const pattern = new RegExp(`^( *(${cursor}|[↑↓])? *(\\d+)\\. +)(\\S.*)`);
  const numbered = lines.flatMap((line, at) => {
    const [, start = "", mark, number, label = ""] = pattern.exec(line) ?? [];
    return number ? { at, indent: start.length, hasCursor: mark === cursor, number: Number(number), label } : [];
  });
  const cursorAt = numbered.findLastIndex(({ hasCursor }) => hasCursor);
  const current = numbered[cursorAt];
  if (!current) return undefined;
  const isInRun = (index: number): boolean => numbered[index]?.number === current.number + index - cursorAt;
  let [first, last] = [cursorAt, cursorAt];
  while (isInRun(first - 1)) first--;
  while (isInRun(last + 1)) last++;

  let end = 0;
  const options = numbered.slice(first, last + 1).map(({ at, indent, hasCursor, number, label }): ShownOption => {
    const parts = [label.trim()];
    for (end = at + 1; (lines[end]?.search(/\S/) ?? -1) >= indent; end++) parts.push(`${lines[end]?.trim()}`);
    return { id: `${number}`, label: parts.join(" "), hasCursor };
  });
  return { above: lines.slice(0, numbered[first]?.at), below: lines.slice(end), options };
}
