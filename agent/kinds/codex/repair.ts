import { isYaml } from "./yaml.ts";

/** A key up to the line's first colon, a value, and perhaps a comment. */
const PAIR = /^([^:]*:\s+)([^\s#].*?)((?<!\s)\s+#.*|(?<!\s)\s*)$/s;

/** Codex's second try at frontmatter that failed: line by line, it quotes the values that look like prose. */
export function quoteProse(text: string): string {
  let blockIndent = Number.POSITIVE_INFINITY;
  const repair = (line: string): string => {
    const indent = line.search(/[^ ]|$/);
    if (indent > blockIndent || line.trim() === "") return line;
    const [, key = "", value = "", comment = ""] = PAIR.exec(line) ?? [];
    blockIndent = /^[|>]/.test(value) ? indent : Number.POSITIVE_INFINITY;
    return isProse(value) ? `${key}'${value.replaceAll("'", "''")}'${comment}` : line;
  };
  return text.split(/\r?\n/).map(repair).join("\n");
}

function isProse(value: string): boolean {
  if (/^[|>'"]/.test(value)) return false;
  return /:\s|^[@`]/.test(value) || (/^[[{]/.test(value) && !isYaml(`value: ${value}`));
}
