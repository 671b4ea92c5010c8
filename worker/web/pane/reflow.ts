// Fits a terminal's screen to a phone's width. It drops only borders and padding, never a word.

export interface Line {
  text: string;
  /** In columns. Wrapped parts of the line hang a little further in. */
  indent: number;
  /** Only box-drawing characters, so it can be cut off instead of wrapped. */
  isRule: boolean;
}

const MAX_INDENT = 8;
/** Unicode's Box Drawing and Block Elements. */
const RULE = /^[\u2500-\u259f]{8,}$/;

export function reflow(screen: string): Line[] {
  const lines = screen.split("\n").map(tidy);
  return lines
    .slice(0, lines.findLastIndex(({ text }) => text) + 1)
    .filter(({ text }, index) => text || lines[index - 1]?.text);
}

function tidy(line: string): Line {
  const inside = line.trimEnd().replace(/^ ?[│┃]|│$/g, "");
  const text = inside.trim();
  const indent = Math.min(inside.length - inside.trimStart().length, MAX_INDENT);
  if (RULE.test(text)) return { text, indent, isRule: true };
  return { text: text.replace(/ {9,}/g, "   ").replace(/([\u2500-\u259f])\1{8,}/g, "$1$1$1"), indent, isRule: false };
}
