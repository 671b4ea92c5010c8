// Random layouts for Copilot CLI: a few names in many places, so that they collide.
import * as fc from "fast-check";

const NAMES = ["alpha", "beta", "Beta", "gamma", "two words", "two-words", "a:b", "kit", "model", "_x", "é"];
const PROJECT = [".github/skills", ".agents/skills", ".claude/skills", ".claude/commands"];
const FOLDERS = [
  ...["project/app/", "project/", ""].flatMap((above) => PROJECT.map((folder) => above + folder)),
  ...[".copilot/skills", ".agents/skills", ".claude/skills", ".claude/commands"].map((folder) => `home/${folder}`),
  ...["kit/skills", "kit/commands", "box/skills", "box/commands", "box/more/skills", "listed"],
];
const FIELDS = [
  "argument-hint: <file>",
  "argument-hint: [file]",
  "user-invocable: false",
  "user-invocable: no",
  "disable-model-invocation: true",
  "allowed-tools: [shell]",
  "allowed-tools: 1",
  "model: a: b",
  "unknown: 1",
];

const name = fc.oneof(
  fc.constantFrom(...NAMES),
  fc.nat(15).map((number) => `task-${number}`),
);
const file = fc.record({
  folder: fc.constantFrom(...FOLDERS),
  group: fc.constantFrom("", "", "", "group/", ".hidden/", "alpha/"),
  stem: name,
  written: fc.option(name, { freq: 2 }),
  isDescribed: fc.boolean(),
  field: fc.option(fc.constantFrom(...FIELDS), { freq: 2 }),
  form: fc.constantFrom("usual", "usual", "usual", "crlf", "bom", "bare"),
});

function entryOf({ folder, group, stem, written, isDescribed, field, form }, index) {
  const path = `${folder}/${group}${stem}${folder.endsWith("commands") ? ".md" : "/SKILL.md"}`;
  const fields = [written && `name: ${written}`, isDescribed && `description: File ${index}`, field].filter(Boolean);
  const body = `# Heading\n\nBody ${index}\n  goes on\n\nand on\nand on\n`;
  const usual = ["---", ...fields, "---", body].join("\n");
  return [path, { usual, crlf: usual.replaceAll("\n", "\r\n"), bom: `\ufeff${usual}`, bare: body }[form]];
}

export const layouts = fc
  .record({
    files: fc.array(file, { minLength: 30, maxLength: 60 }),
    cwd: fc.constantFrom("project", "project/app"),
    repository: fc.constantFrom("project", "project/app", undefined),
    manifest: fc.constantFrom(".", ".plugin", ".claude-plugin", ".github/plugin"),
    skills: fc.constantFrom(undefined, "./more/skills", ["skills", "more/skills"]),
    plugins: fc.shuffledSubarray(["kit", "box"]),
  })
  .map(({ files, cwd, repository, manifest, skills, plugins }) => ({
    files: {
      ...Object.fromEntries(files.map(entryOf)),
      [`kit/${manifest}/plugin.json`]: { json: { name: "kit" } },
      "box/plugin.json": { json: { name: "box", skills } },
    },
    git: repository ? [[repository, "init"]] : [],
    cwd,
    env: { COPILOT_SKILLS_DIRS: "{root}/listed" },
    args: plugins.flatMap((plugin) => ["--plugin-dir", `{root}/${plugin}`]),
  }));
