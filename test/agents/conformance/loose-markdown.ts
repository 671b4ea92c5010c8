// Random Markdown files, with frontmatter as people write it: mostly sound, and otherwise wrong in the usual ways.
import * as fc from "fast-check";

export const pick = fc.constantFrom;
export const mostly = (usual, unusual, weight = 4) => fc.oneof({ arbitrary: usual, weight }, unusual);
export const some = (arbitrary, maxLength, minLength = 0) => fc.array(arbitrary, { minLength, maxLength, size: "max" });
export const optional = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
export const numbered = (texts) => fc.tuple(texts, fc.nat(99)).map(([text, number]) => `${text}-${number}`);

/** Few enough that they often collide. */
export const NAMES = ["lint", "ship", "plan", "docs", "old", "old-api", "fix_it", "Ship", "a1", "pdf", "web", "sql"];
export const name = mostly(
  pick(...NAMES),
  pick("two words", "v1.2", "café", "home", "model", "a:b", "n".repeat(65)),
  9,
);

const DESCRIPTIONS = [
  ...["Use when: tests fail", "Use when:", "a: b # why", "Fix issue #12", 'It\'s "fine": really', "说明：中文 😀"],
  ...["first\n  second", "first\n  second: part", "first: a\n  second", "first\nsecond", "\n  on the next line"],
  ...['"Quoted: fine"', '"a "b" c"', '"a\nb"', '"a\n  b"', '"a \\d"', '"a \\n \\u00e9"', '"a"#b', '"open', '""', '" "'],
  ...["'it''s'", "'it's'", "'a\nb'", ">\n  folded\n  text: here", "|-\n  a\n\n  b", ">-\nflat", "> inline", "|\n\ttab"],
  ...["**Bold**: text", "*starred* text", "&a b", "!important note", "% done", "@me first", "`code` first", "- item"],
  ...["[TODO]", "[TODO: fill in]", "[beta] new", "{{name}}", "{{name}} helper", "\n  - a\n  - b", "\n  Use when: x"],
  ...["", "~", "null", "true", "12", "1.10", "2026-01-01", "a\tb", "a\u00a0b", "a\u001bb", "<x>", "see http://a/b"],
];

const EXTRAS = [
  ...["argument-hint: [file]", "argument-hint: [a] [b] | --c", "argument-hint: <n: 7d>", 'argument-hint: "[a]" [b]'],
  ...[
    "allowed-tools: Bash(git add:*), Read",
    "allowed-tools:\n- Read\n- Edit",
    "tools: [\n  a,\n  b\n]",
    "tools: [a,\nb]",
  ],
  ...[
    "tools: *",
    "globs: *.ts",
    "globs:\n  - '*.ts'",
    "tags:\n\t- a",
    "tags:\n  - a: b: c",
    "tags:\n  - @a",
    "tags: []",
  ],
  ...["metadata:", "metadata: ~", "metadata: text", "metadata:\n  - a", 'metadata: {"a": {"b": 1}}', "metadata: {}"],
  ...['metadata:\n  {\n    "a": { "b": ["x"], },\n  }', "metadata:\n  version: 1.0\n  short-description: Short: one"],
  ...[
    "metadata:\n  short-description: [a]",
    "metadata:\n  a: 1\n b: 2",
    "version: 1.0.0",
    "license: MIT",
    "author: @me",
  ],
  ...[
    "disable-model-invocation: true",
    "description: Again",
    "# a comment",
    "",
    "stray words",
    "key:value",
    "x: &a 1\ny: *a",
  ],
];

const BODIES = ["Do it.\n", "", "\n\n# Title\n\nText\n", `  ${"Long line. ".repeat(7)}\n`, "a\n---\nb\n", "\n \n"];

const FENCES = [
  ["--- \n", "\n---  \n"],
  ["\uFEFF---\n", "\n---\n"],
  ["\n---\n", "\n---\n"],
  [" ---\n", "\n ---\n"],
  ["---\n", "\n"],
  ["---\n", "\n----\n"],
  ["---\n", "\n---"],
  ["---yaml\n", "\n---\n"],
  ["---\n\n", "\n\n---\n"],
  ["---\n", "\n...\n"],
];

const nameLine = mostly(
  name.map((text) => `name: ${text}`),
  pick("name:", 'name: ""', "name: 7", "name: [a]", 'name: "quoted"', "name: ' padded '", "name: null"),
  8,
);

/** A sound description is numbered, so that a comparison shows which of two namesakes won. */
const description = mostly(
  fc.noBias(fc.nat(9999)).map((number) => `About topic ${number}`),
  pick(...DESCRIPTIONS),
  2,
);

export const frontmatter = fc
  .tuple(some(nameLine, 1), description, mostly(pick([]), some(pick(...EXTRAS), 2, 1), 1))
  .map(([names, text, extras]) => [...names, `description: ${text}`, ...extras].join("\n"));

export const markdown = fc
  .tuple(mostly(pick(["---\n", "\n---\n"]), pick(...FENCES), 8), frontmatter, pick(...BODIES), fc.nat(19))
  .map(([[open, close], fields, body, roll]) => {
    const text = roll === 0 ? body : open + fields + close + body;
    return roll > 17 ? text.replaceAll("\n", "\r\n") : text;
  });

/** Mostly with a name of its own, for agents in which a namesake would hide what became of the file. */
export const variedMarkdown = fc
  .tuple(markdown, mostly(numbered(pick("name: task")), pick(undefined), 2))
  .map(([text, line]) => (line ? text.replace(/(\r?\n)(?:name:.*\r?\n)?(?=description:)/, `$1${line}$1`) : text));

export const under = (folder, entries) => entries.map(([path, content]) => [`${folder}/${path}`, content]);

/** `[path, content]` pairs as a case's files, less any that would land on, in or around an earlier one. */
export function toFiles(entries) {
  const clash = (a, b) => a === b || a.startsWith(`${b}/`) || b.startsWith(`${a}/`);
  const kept = [];
  for (const entry of entries) if (!kept.some(([path]) => clash(path, entry[0]))) kept.push(entry);
  return Object.fromEntries(kept);
}
