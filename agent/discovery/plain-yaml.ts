import type { Parsed } from "./values.ts";

/** The fast path for common frontmatter. Undefined means that only a full parser can tell. */
export function parsePlainYaml(text: string): Parsed | undefined {
  const value: Record<string, unknown> = {};
  for (const line of text.split("\n")) {
    if (line === "") continue;
    const [, key, scalar] = /^([a-z][\w-]{4,99}): ([A-Za-z][\w ,.()/-]{5,}[\w.)])$/.exec(line) ?? [];
    if (key === undefined || key in value) return undefined;
    value[key] = scalar;
  }
  return text.trim() === "" ? undefined : { value };
}
