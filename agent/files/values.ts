// Narrows and merges what parsers return. Narrowing looks only one level down, so YAML's aliases cannot multiply.

export type Fields = Readonly<Record<string, unknown>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function asFields(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function asList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** A written date as epoch milliseconds. */
export function asTime(value: unknown): number | undefined {
  return Date.parse(asString(value) ?? "") || undefined;
}

/** The strings in a list. */
export function asStrings(value: unknown): string[] {
  return asList(value).filter((item) => typeof item === "string");
}

/** A string, number or boolean as text. */
export function scalarText(value: unknown): string | undefined {
  return typeof value === "number" || typeof value === "boolean" ? String(value) : asString(value);
}

/** Later layers win, key by key through nested objects. A list replaces the one before it. */
export function mergeSettings(layers: readonly (Fields | undefined)[]): Fields {
  const merged = new Map<string, unknown>();
  for (const [key, value] of layers.flatMap((layer) => Object.entries(layer ?? {}))) {
    const earlier = merged.get(key);
    merged.set(key, isFields(earlier) && isFields(value) ? mergeSettings([earlier, value]) : value);
  }
  return Object.fromEntries(merged);
}
