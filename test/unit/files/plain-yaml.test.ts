import * as fc from "fast-check";
import matter from "gray-matter";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { parsePlainYaml } from "../../../agent/files/plain-yaml.ts";

const FULL_PARSERS = {
  "yaml, unique keys": (text) => parse(text, { logLevel: "error" }),
  "yaml, last key wins": (text) => parse(text, { logLevel: "error", uniqueKeys: false, merge: true }),
  "gray-matter": (text) => matter(`---\n${text}\n---`, {}).data,
};

function outcome(parser, text) {
  try {
    return { value: parser(text) };
  } catch {
    return "fault";
  }
}

const pick = fc.constantFrom;
const joined = (part, maxLength, separator = "") =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(separator));
const word = pick(
  "a",
  "Run it",
  "é",
  "说明",
  "😀",
  "--c",
  "<x>",
  "(y)",
  "$1",
  "/p",
  "true",
  "False",
  "null",
  "yes",
  "7",
);
const piece = fc.oneof(
  { arbitrary: word, weight: 6 },
  { arbitrary: pick(" ", " ", ": ", " #", ", ", "[a]", "[a] ", '"', "'", '\\"', "1.2.3", "0", "<<", "..."), weight: 4 },
  pick(..."[]{}:#,&*!|>%@`?-~=.\\\t\r\u00a0\u2028\u0085\u3000\ufeff"),
);
const scalar = joined(piece, 4).chain((text) =>
  pick(text, text, text, text, `"${text}"`, `'${text}'`, `[${text}]`, `[a] ${text}`),
);
const key = fc.oneof(
  { arbitrary: pick(..."abcdefgh", "argument-hint"), weight: 20 },
  pick("true", "constructor", "y", "1"),
);
const indent = pick("  ", "  ", "  ", "  ", "  ", "", " ", "   ");
const nested = (header, line) =>
  fc
    .tuple(
      key,
      header,
      joined(
        fc.tuple(indent, line).map((parts) => parts.join("")),
        3,
        "\n",
      ),
    )
    .map(([name, start, lines]) => `${name}:${start}\n${lines}`);
const pair = fc.tuple(key, scalar).map(([name, value]) => `${name}: ${value}`);
const entry = fc.oneof(
  { arbitrary: pair, weight: 5 },
  nested(pick(" >", " |", " >-", " |-", " |+", " a", " [a] b", " a: b"), scalar),
  nested(
    pick(""),
    scalar.map((text) => `- ${text}`),
  ),
  nested(pick(""), fc.oneof({ arbitrary: pair, weight: 5 }, scalar)),
  pick("", "# note", "  # note", "z:", " ", "-"),
);
const frontmatter = fc
  .tuple(joined(entry, 3, "\n"), pick("", "\n"), pick("\n", "\n", "\r\n"))
  .map(([text, end, lineBreak]) => (text + end).replaceAll("\n", lineBreak));

test("wherever the fast path answers, every full parser gives the same answer", async () => {
  const texts = await fc.sample(fc.noBias(frontmatter), { seed: Number(process.env.SEED ?? 1), numRuns: 20_000 });
  const answered = texts.filter(parsePlainYaml);
  const differences = answered.flatMap((text) => {
    const fast = parsePlainYaml(text).fault ? "fault" : parsePlainYaml(text);
    return Object.entries(FULL_PARSERS)
      .map(([parser, parseFully]) => ({ text, parser, fast, full: outcome(parseFully, text) }))
      .filter(({ full }) => JSON.stringify(full) !== JSON.stringify(fast));
  });
  expect(differences.slice(0, 10)).toEqual([]);
  expect(answered.length).toBeGreaterThan(2_000);
}, 120_000);

test.each([
  ["name: a\r\nuser-invocable: false\r\n", { name: "a", "user-invocable": false }],
  ['description: "Say \\"hi\\": twice"', { description: 'Say "hi": twice' }],
  ["description: >\n  Two\n  lines\n", { description: "Two lines\n" }],
  ["tools: Bash(git add:*), Read\nhint: [a, b]", { tools: "Bash(git add:*), Read", hint: ["a", "b"] }],
  ["tools:\n  - Read\nmetadata:\n  version: 1.0.0", { tools: ["Read"], metadata: { version: "1.0.0" } }],
])("%j needs no full parser", (text, value) => {
  expect(parsePlainYaml(text)).toEqual({ value });
});

test.each(["a: b\nargument-hint: [a] [b] | --c", "a: b\ndescription: Use when: asked"])(
  "%j fails on line 2",
  (text) => {
    expect(parsePlainYaml(text).fault.line).toBe(2);
  },
);

test.each(["f: [a] é: ", "f: [a] [b]: c", "f: [a] ? b"])(
  "%j, on which the full parsers differ, is left to them",
  (text) => {
    expect(outcome(FULL_PARSERS["gray-matter"], text)).not.toBe("fault");
    expect(outcome(FULL_PARSERS["yaml, unique keys"], text)).toBe("fault");
    expect(parsePlainYaml(text)).toBeUndefined();
  },
);
