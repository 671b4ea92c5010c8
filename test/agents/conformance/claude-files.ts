// Random contents of a `.claude` folder or a plugin.
import * as fc from "fast-check";
import { markdown as anyMarkdown, mostly, pick, some, under } from "./loose-markdown.ts";

/** Few enough that they often collide, with each other and with built-ins. */
export const name = mostly(
  pick("lint", "ship", "docs", "old", "fix_it", "Ship", "pdf", "web"),
  pick(
    "compact",
    "simplify",
    "init",
    "review",
    "claude-api",
    "two words",
    "v1.2",
    "café",
    "a:b",
    "kit:lint",
    ".dot",
    "synced",
    "<x>",
  ),
);
/** Print mode lacks the built-in /plan, so it would list a skill under that name, which a terminal does not. */
export const markdown = anyMarkdown.map((text) => text.replace("name: plan", "name: plot"));
export const maybe = (arbitrary, weight = 2) => mostly(pick(undefined), arbitrary, weight);
export const flat = (...arbitraries) => fc.tuple(...arbitraries).map((lists) => lists.flat());
const number = fc.noBias(fc.nat(9999));

const HINT_PARTS = [
  ...["[file]", "[a|b]", "[a, b]", "[--all]", "[optional: why]", "[n=5]", "[pr #]", '["x"]', "[a] ...", "[путь]"],
  ...["<path>", "<n: 7d>", "--force", "|", "or", '"text"', "'x'", "(optional)", "{id}", "@file", "$1", "e.g.", "#12"],
];
export const hint = some(pick(...HINT_PARTS), 3, 1).map((parts) => `argument-hint: ${parts.join(" ")}`);

const field = fc.oneof(
  name.map((text) => `name: ${text}`),
  name.map((text) => `name: "${text}"`),
  hint,
  pick("false", "true", "no", "'yes'", "").map((value) => `user-invocable: ${value}`),
  pick("src/**", '"**"', "[]", "\n  - '*.ts'").map((value) => `paths: ${value}`),
  pick("allowed-tools: Bash(git add:*), Read", "disable-model-invocation: true", "when_to_use: >\n  Often"),
);

/** Its description is numbered, so that a comparison shows which of two namesakes won. */
const sound = fc
  .tuple(number, some(field, 2))
  .map(([id, fields]) => `---\n${[`description: About ${id}`, ...fields].join("\n")}\n---\nBody ${id}\n`);
export const text = fc.oneof(
  { arbitrary: sound, weight: 3 },
  markdown,
  number.map((id) => `# Title ${id}\n`),
);

const command = fc
  .tuple(mostly(pick(""), pick("git/", "a/", "a/b/", "lint/", "node_modules/")), mostly(name, pick("SKILL"), 12), text)
  .map(([folder, file, content]) => [`commands/${folder}${file}.md`, content]);

const skill = fc
  .tuple(name, mostly(pick("SKILL.md"), pick("skill.md", "deep/SKILL.md", "README.md"), 12), text)
  .map(([folder, file, content]) => [`skills/${folder}/${file}`, content]);

const workflow = fc
  .tuple(name, number)
  .map(([key, id]) => [`workflows/${key}.js`, `export const meta = { name: "${key}", description: "Flow ${id}" };\n`]);

const link = fc
  .oneof(
    fc
      .tuple(name, pick("one.md", "two.md", "dead.md", "skill/SKILL.md"))
      .map(([key, to]) => [`commands/${key}.md`, to]),
    name.map((key) => [`skills/${key}`, "skill"]),
    name.map((key) => [`skills/${key}/SKILL.md`, "one.md"]),
  )
  .map(([path, target]) => [path, { symlink: `{root}/linked/${target}` }]);

export const linkTargets = fc.tuple(text, text, text).map(([one, two, three]) =>
  under("linked", [
    ["one.md", one],
    ["two.md", two],
    ["skill/SKILL.md", three],
  ]),
);

export const contents = (folder, most = 5) =>
  some(fc.oneof({ arbitrary: command, weight: 4 }, { arbitrary: skill, weight: 4 }, workflow, link), most).map(
    (files) => under(folder, files),
  );
