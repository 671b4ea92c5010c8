// Frontmatter as people write it: mostly sound, often not quite YAML.
import * as fc from "fast-check";

/** `usual`, or one time in `odds` one of the others. */
export const mostly = (usual, others, odds = 5) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: odds - 1 }, { arbitrary: fc.constantFrom(...others), weight: 1 });

/** One layout's files, from arbitraries of some files each. */
export const merged = (...parts) => fc.tuple(...parts).map((files) => Object.assign({}, ...files));

export const some = (files, maxLength) =>
  fc.array(files, { maxLength, size: "max" }).map((all) => Object.assign({}, ...all));

/** Each is a string to YAML, or no YAML at all. */
const DESCRIPTIONS = [
  "Review the current branch",
  "Use when: the build is red",
  "Fetch https://example.com/docs and summarise it",
  "Fix issue #12 quickly",
  '"Quoted: with a colon"',
  "'It''s single quoted'",
  '"Uses \\"escapes\\" and \\u00e9"',
  '"Bad \\escape \\d"',
  '"Quoted" and then more',
  '"never closed',
  "`make` everything",
  "*Bold* start",
  "@mention first",
  "[WIP] Not done: yet",
  "Résumé für 日本語 🚀",
  "Ends with a colon:",
  "Trailing space   ",
  ">\n  Folded over\n  two lines",
  ">-\n  Folded: with a colon\n\n  and a gap",
  "|\n  Literal\n  # not a comment",
  "Starts here\n  and goes on",
  "Starts here\n  Examples: one, two",
  "First: line\nsecond line at the margin",
  "\n  On the next line",
  "Examples:\\n<example>Context: a user asks</example>",
  "yes",
];

const OTHER_LINES = [
  "argument-hint: [file]",
  "argument-hint: [a] [b] | --c",
  "argument-hint: <pr> [--fix]",
  'argument-hint: "[a] [b]"',
  "argument-hint: [scope: all|one]",
  "allowed-tools: Bash(git add:*), Bash(git status:*)",
  "allowed-tools: Read, Grep",
  "allowed-tools:\n  - Read\n  - Bash(npm test:*)",
  "tools: *",
  "globs: **/*.ts",
  "model: anthropic/claude-sonnet-4-5",
  "agent: build",
  "subtask: true",
  "version: 1.0",
  "created: 2025-01-31",
  "license: MIT # see LICENSE",
  "metadata:\n  author: Example\n  name: inner",
  "metadata:\n\tauthor: Tabbed",
  'metadata: {"emoji": "🔧", "requires": {"bins": ["gh"]}}',
  "triggers: when: asked",
  "# a comment: here",
  "",
];

const FENCES = [
  ["--- \n", "\n--- \n"],
  ["\n---\n", "\n---\n"],
  ["---\n", "\n----\n"],
  ["---\n\n", "\n\n---\n"],
  ["# Title\n---\n", "\n---\n"],
  ["```yaml\n", "\n```\n"],
  ["\uFEFF---\n", "\n---\n"],
];

/** A Markdown file. `names` gives the value of its `name`, or undefined for none. */
export const markdown = (names) =>
  fc
    .record({
      name: names,
      description: fc.option(fc.constantFrom(...DESCRIPTIONS), { freq: 10 }),
      others: fc.shuffledSubarray(OTHER_LINES, { maxLength: 2 }),
      nameIsLast: mostly(false, [true]),
      fences: mostly(["---\n", "\n---\n"], FENCES),
      lineEnd: mostly("\n", ["\r\n"], 7),
      body: mostly("Do the task.\n", ["", "# Title\n\n---\n\nname: late\n", "Long text. ".repeat(500)]),
    })
    .map(({ name, description, others, nameIsLast, fences: [open, close], lineEnd, body }) => {
      const named = name === undefined ? [] : [`name: ${name}`];
      const rest = [...(description === null ? [] : [`description: ${description}`]), ...others];
      const lines = nameIsLast ? [...rest, ...named] : [...named, ...rest];
      return `${open}${lines.join("\n")}${close}${body}`.replaceAll("\n", lineEnd);
    });
