export interface SlashLine {
  /** Lower case, without the slash. */
  name: string;
  /** In the case that it was typed in, since an exact name wins over a folded one. */
  typedName: string;
  args: string;
}

/** Undefined unless the line is a slash command: `/`, `/:`, `//x` and `/ x` are not. */
export function parseLine(line: string): SlashLine | undefined {
  const text = line.trim();
  const word = /^\/([^\s/]\S*)/.exec(text);
  const typedName = word?.[1]?.replace(/:$/, "");
  if (!word || !typedName) return undefined;
  return { name: typedName.toLowerCase(), typedName, args: text.slice(word[0].length).trimStart() };
}

/** Equal for names that differ only in case, or in `_` against `-`. */
export function canonicalKey(name: string): string {
  return name.toLowerCase().replaceAll("_", "-");
}
