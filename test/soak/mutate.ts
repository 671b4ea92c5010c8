// Turns sound input into nearly sound input, which goes further into a parser than noise does.
import { times } from "./scenario.ts";

const PIECES = [
  ...["\n", "\r\n", "\r", " ", "\t", "\0", "\x1b[", "\x1b]", "\x85", "\u2028", "\u00a0", "\uFEFF", "\uD83D", "😀", "İ"],
  ...[
    "---",
    "\n---\n",
    "---js\n",
    "...",
    ":",
    ": ",
    "- ",
    "? ",
    "#",
    " #",
    "|",
    ">-",
    "&a ",
    "*a",
    "<<: ",
    "%YAML 1.1",
  ],
  ...["!!binary ", "!!js/function ", "!!set ", "[", "]", "{", "}", "(", ")", ",", '"', "'", '"""', "'''", "\\", "\\u"],
  ...["=", ".", "/", "@", "`", "$1", "$ARGUMENTS", "a", "0", "1e999", "null", "true", "2027-01-01", "a: b\n", "  a:\n"],
  ...["__proto__", "constructor", "toString", "name: ", "description: ", "argument-hint: ", "paths: ", '{"a":'],
];
/** Either side of the first read, and of the longest frontmatter that is parsed. */
const RUN_LENGTHS = [100, 4_000, 4_200, 60_000, 250_000];

/** Returns the text, and the steps that made it, which are short where the text may not be. */
export function mutate({ below, oneIn, pick }, sample) {
  let text = sample;
  const steps = times(1 + below(4), () => {
    const at = below(text.length + 1);
    const removed = oneIn(3) ? below(12) : 0;
    const start = below(sample.length);
    const piece = oneIn(5) ? sample.slice(start, start + 1 + below(30)) : times(below(3), () => pick(PIECES)).join("");
    // Long runs of one piece are what make a pattern backtrack, or a parser recurse.
    const count = piece && oneIn(15) ? Math.ceil(pick(RUN_LENGTHS) / piece.length) : 1;
    text = text.slice(0, at) + piece.repeat(count) + text.slice(at + removed);
    return { at, removed, piece, count };
  });
  return { text, steps };
}
