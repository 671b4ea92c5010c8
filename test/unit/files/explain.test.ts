// What `slashwire list --explain` prints.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { list } from "../../../agent/cli/list.ts";
import { materialise } from "../../support/cases.ts";
import { tempFolder } from "../../support/files.ts";

/** The text under "Skipped:", with paths from the layout's root. */
async function explain(agent, layout) {
  const root = tempFolder(onTestFinished);
  const { cwd, args, env } = materialise(root, layout);
  const own = process.env;
  const stdout = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  process.env = env;
  try {
    await list(cwd, args, { agent, surface: "pane", explain: true });
    return stdout.mock.calls
      .map(([text]) => text)
      .join("")
      .split("\n\n")
      .at(-1)
      .replaceAll(`${root}/`, "");
  } finally {
    process.env = own;
    stdout.mockRestore();
  }
}

const skill = (name, more = "") => `---\nname: ${name}\ndescription: Sound\n${more}---\nDo it.\n`;
const TOML = 'prompt = "Do it."\n';
const BAD_LINE_4 = "---\nname: a\ndescription: Sound\n- b\n---\nDo it.\n";
const KIT = { "home/.claude/skills/kit/.claude-plugin/plugin.json": { json: { name: "kit" } } };

/** For each kind: what is shown, the files, and the two lines that explain it. */
const EXAMPLES = {
  claude: [
    [
      "a folder that it does not read",
      { "project/.claude/command/a.md": "Mine" },
      "project/.claude/command\n  ignored: the folder's name must be commands",
    ],
    [
      "the entry that shadows a file",
      { "project/.claude/commands/a.md": "Mine", "home/.claude/skills/a/SKILL.md": skill("a") },
      "project/.claude/commands/a.md\n  shadowed: /a is home/.claude/skills/a/SKILL.md",
    ],
    [
      "the settings file that has the last word",
      {
        "project/.claude/commands/a.md": "Mine",
        "home/.claude/settings.json": { json: { skillOverrides: { a: "on" } } },
        "project/.claude/settings.local.json": { json: { skillOverrides: { a: "off" } } },
      },
      'project/.claude/commands/a.md\n  disabled: skillOverrides has "a": "off" in project/.claude/settings.local.json',
    ],
    [
      "the setting that turns a plugin off",
      { ...KIT, "home/.claude/settings.json": { json: { enabledPlugins: { "kit@skills-dir": false } } } },
      'home/.claude/skills/kit\n  disabled: enabledPlugins has "kit@skills-dir": false in home/.claude/settings.json',
    ],
    [
      "the frontmatter that hides a skill",
      { "project/.claude/skills/a/SKILL.md": skill("a", "user-invocable: false\n") },
      "project/.claude/skills/a/SKILL.md\n  disabled: its frontmatter has user-invocable",
    ],
    [
      "the line of broken frontmatter",
      { "project/.claude/skills/a/SKILL.md": BAD_LINE_4 },
      "project/.claude/skills/a/SKILL.md:4\n  broken: bad frontmatter",
    ],
    [
      "the same line, after a BOM and with CRLF",
      { "project/.claude/skills/a/SKILL.md": `\uFEFF${BAD_LINE_4.replaceAll("\n", "\r\n")}` },
      "project/.claude/skills/a/SKILL.md:4\n  broken: bad frontmatter",
    ],
    [
      "the line of broken settings",
      { "home/.claude/settings.json": '{\n  "a": 1,\n  // note\n}' },
      "home/.claude/settings.json:3\n  broken: bad JSON",
    ],
    [
      "the field that voids a settings file",
      { "home/.claude/settings.json": { json: { enabledPlugins: null } } },
      'home/.claude/settings.json\n  broken: "enabledPlugins" is not valid',
    ],
    [
      "a skill that is not in a folder of its own",
      { "project/.claude/skills/a.md": skill("a") },
      "project/.claude/skills/a.md\n  ignored: a skill is a folder with a SKILL.md directly inside it",
    ],
    [
      "a command with the wrong ending",
      { "project/.claude/commands/a.MD": "Mine" },
      "project/.claude/commands/a.MD\n  ignored: a command's file name ends in .md",
    ],
    [
      "a workflow with the wrong ending",
      { "project/.claude/workflows/a.mjs": "" },
      "project/.claude/workflows/a.mjs\n  ignored: a workflow is a .js file directly inside its folder",
    ],
  ],
  codex: [
    [
      "the entry that shadows a file",
      { "project/.agents/skills/a/SKILL.md": skill("a"), "home/.agents/skills/a/SKILL.md": skill("a") },
      "home/.agents/skills/a/SKILL.md\n  shadowed: $a is project/.agents/skills/a/SKILL.md",
    ],
    [
      "the setting that disables a skill",
      {
        "home/.agents/skills/a/SKILL.md": skill("a"),
        "home/.codex/config.toml": '[[skills.config]]\nname = "a"\nenabled = false\n',
      },
      /a\/SKILL.md\n {2}disabled: .*skills\.config/,
    ],
    ["the broken line", { "home/.agents/skills/a/SKILL.md": BAD_LINE_4 }, "home/.agents/skills/a/SKILL.md:4\n  broken"],
  ],
  opencode: [
    [
      "the entry that shadows a file",
      { "project/.opencode/commands/a.md": "Mine", "project/.opencode/skills/a/SKILL.md": skill("a") },
      "project/.opencode/skills/a/SKILL.md\n  shadowed: /a is project/.opencode/commands/a.md",
    ],
    ["the broken line", { "project/opencode.json": '{\n  "a": 1\n  "b": 2\n}' }, "project/opencode.json:3\n  broken"],
  ],
  gemini: [
    [
      "the entry that shadows a file",
      { "home/.gemini/skills/a/SKILL.md": skill("a"), "home/.agents/skills/a/SKILL.md": skill("a") },
      "home/.gemini/skills/a/SKILL.md\n  shadowed: the skill a is home/.agents/skills/a/SKILL.md",
    ],
    [
      "the setting that disables a skill",
      {
        "home/.gemini/skills/a/SKILL.md": skill("a"),
        "home/.gemini/settings.json": { json: { skills: { disabled: ["a"] } } },
      },
      /a\/SKILL.md\n {2}disabled: .*skills\.disabled/,
    ],
    ["the broken line", { "home/.gemini/commands/a.toml": `${TOML}b c\n` }, "home/.gemini/commands/a.toml:2\n  broken"],
  ],
  pi: [
    [
      "the built-in that shadows a file",
      { "home/.pi/agent/prompts/model.md": "Mine" },
      "home/.pi/agent/prompts/model.md\n  shadowed: /model is a built-in",
    ],
    [
      "the setting that disables a prompt",
      { "home/.pi/agent/prompts/a.md": "Mine", "home/.pi/agent/settings.json": { json: { prompts: ["!a.md"] } } },
      /prompts\/a.md\n {2}disabled: .*!a\.md/,
    ],
    ["the broken line", { "home/.pi/agent/prompts/a.md": BAD_LINE_4 }, "home/.pi/agent/prompts/a.md:4\n  broken"],
  ],
};

describe.each(Object.keys(EXAMPLES))("for %s", (kind) => {
  test.each(EXAMPLES[kind])("it names %s", async (_, files, expected) => {
    expect(await explain(kind, { files })).toMatch(expected);
  });

  test("it has nothing to say of an empty home", async () => {
    expect(await explain(kind, {})).toBe("Nothing was skipped.\n");
  });
});

test("it names the argument or variable that leaves a folder out", async () => {
  const files = { "project/.claude/commands/a.md": "Mine", "project/.claude/skills/b/SKILL.md": skill("b") };
  expect(await explain("claude", { files, args: ["--bare"] })).toMatch("project/.claude/commands\n  disabled: --bare");
  expect(await explain("opencode", { files, env: { OPENCODE_DISABLE_CLAUDE_CODE: "1" } })).toMatch(
    /\.claude\/skills.*\n {2}disabled: .*OPENCODE_DISABLE_CLAUDE_CODE/,
  );
});

test("it never quotes a settings file, which may hold secrets", async () => {
  const files = { "home/.claude/settings.json": '{"env": {"KEY": sk-secret}}' };
  expect(await explain("claude", { files })).toBe(
    "Skipped:\nhome/.claude/settings.json:1\n  broken: bad JSON: InvalidSymbol\n",
  );
});
