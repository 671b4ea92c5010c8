// What `slashwire list --explain` says of each file that is not listed.
import { expect, test } from "vitest";
import { listNative } from "../../support/listing.ts";
import { lay, skill, toml } from "./layout.ts";

function reasons(kind, layout) {
  const { root, launch } = lay(layout);
  return listNative(kind, launch)
    .skipped.map(({ path, line, reason, detail }) => `${path}${line ? `:${line}` : ""} ${reason}: ${detail}`)
    .map((text) => text.replaceAll(`${root}/`, ""))
    .sort();
}

const inSubfolder = { cwd: "project/app", git: [["project", "init"]] };

test("Codex: shadowed, disabled and broken skills", () => {
  const files = {
    "project/.agents/skills/ship/SKILL.md": skill("ship"),
    "home/.agents/skills/ship/SKILL.md": skill("ship"),
    "home/.agents/skills/off/SKILL.md": skill("off"),
    "home/.agents/skills/twice/SKILL.md": skill("twice", "description: Again\n"),
    "home/.agents/skills/latin/SKILL.md": { base64: btoa(`${skill("latin")}caf\xe9`) },
    "home/.codex/skills/.system/bundled/SKILL.md": skill("bundled"),
    "home/.codex/config.toml": '[[skills.config]]\nname = "off"\nenabled = false\n',
  };
  expect(reasons("codex", { files })).toEqual([
    "home/.agents/skills/latin/SKILL.md:6 broken: it is not UTF-8",
    'home/.agents/skills/off/SKILL.md disabled: skills.config for "off" in home/.codex/config.toml',
    "home/.agents/skills/ship/SKILL.md shadowed: $ship is project/.agents/skills/ship/SKILL.md",
    "home/.agents/skills/twice/SKILL.md:4 broken: bad frontmatter: description is given twice",
  ]);
});

test("Codex: places that it does not read", () => {
  const files = {
    "project/.agents/skills/ship/SKILL.md": skill("ship"),
    "project/app/.codex/prompts/old.md": "Do it.",
    "home/.codex/config.toml": '[plugins."kit@shop"]\n',
    "home/.codex/plugins/cache/shop/kit/1/.codex-plugin/plugin.json": { json: { name: "kit", skills: "./extra" } },
    "home/.codex/plugins/cache/shop/kit/1/skills/tool/SKILL.md": skill("tool"),
  };
  expect(reasons("codex", { files, cwd: "project/app" })).toEqual([
    "home/.codex/plugins/cache/shop/kit/1/skills ignored: the plugin's manifest has its skills in ./extra",
    "project/.agents/skills ignored: Codex takes project/app for the project's root, and looks no higher",
    "project/app/.codex/prompts/old.md ignored: Codex no longer reads custom prompts; a skill can take its place",
  ]);
});

test("Codex: a broken config", () => {
  expect(reasons("codex", { files: { "home/.codex/config.toml": 'model = "a"\nmodel\n' } })).toEqual([
    expect.stringMatching(/^home\/.codex\/config.toml:2 broken: /),
    "project disabled: Codex loads no skill until home/.codex/config.toml is fixed",
  ]);
});

test("OpenCode: shadowed, disabled and broken files", () => {
  const files = {
    "project/.opencode/commands/ship.md": "Do it.",
    "project/.opencode/skills/ship/SKILL.md": skill("ship"),
    "project/.opencode/skills/init/SKILL.md": skill("init"),
    "project/.opencode/skills/hint/SKILL.md": skill("hint", "argument-hint: [a] [b]\n"),
    "home/.claude/skills/off/SKILL.md": skill("off"),
  };
  expect(reasons("opencode", { files, env: { OPENCODE_DISABLE_CLAUDE_CODE: "1" } })).toEqual([
    "home/.claude/skills disabled: OPENCODE_DISABLE_CLAUDE_CODE is set",
    "project/.opencode/skills/hint/SKILL.md:4 broken: bad frontmatter: more follows the ] of a list; quote the value",
    "project/.opencode/skills/init/SKILL.md shadowed: /init is a built-in",
    "project/.opencode/skills/ship/SKILL.md shadowed: /ship is project/.opencode/commands/ship.md",
  ]);
});

test.each(["codex", "opencode"])("%s: the line that is blamed is not one that its repair mends", (kind) => {
  const files = { "home/.agents/skills/a/SKILL.md": skill("a", "when: asked: twice\nname: again\nlicense: MIT\n") };
  expect(reasons(kind, { files })).toEqual([expect.stringMatching(/SKILL.md:5 broken: /)]);
});

test("OpenCode: one command that stops it from starting", () => {
  const files = {
    "project/.opencode/commands/bad.md": "---\nagent: plan\ndescription:\n---\n",
    "project/.opencode/commands/good.md": "Do it.",
  };
  expect(reasons("opencode", { files })).toEqual([
    "project/.opencode/commands/bad.md:3 broken: description is not a string, which stops the agent from starting",
    "project/.opencode/commands/good.md disabled: the agent does not start until project/.opencode/commands/bad.md is fixed",
  ]);
});

test("Gemini: shadowed, disabled and broken files", () => {
  const files = {
    "home/.gemini/settings.json": { json: { skills: { disabled: ["OFF"] } } },
    "home/.gemini/skills/off/SKILL.md": skill("off"),
    "home/.gemini/skills/help/SKILL.md": skill("help"),
    "home/.agents/skills/help/SKILL.md": skill("help"),
    "home/.gemini/commands/open.toml": `${toml}description = "never closed\n`,
    "project/.gemini/commands/ours.toml": toml,
  };
  expect(reasons("gemini", { files })).toEqual([
    "home/.gemini/commands/open.toml:2 broken: bad TOML: Unterminated string",
    "home/.gemini/skills/help/SKILL.md shadowed: the skill help is home/.agents/skills/help/SKILL.md",
    "home/.gemini/skills/off/SKILL.md disabled: skills.disabled in home/.gemini/settings.json names it",
    "project/.gemini/commands disabled: home/.gemini/trustedFolders.json does not trust the working folder",
  ]);
});

test("Gemini: the layer that decides, and places that it does not read", () => {
  const files = {
    "home/.gemini/settings.json": { json: { skills: { enabled: true } } },
    "home/.gemini/skills/tool/SKILL.md": skill("tool"),
    "project/app/.gemini/settings.json": { json: { skills: { enabled: false } } },
    "project/app/.gemini/extensions/kit/commands/a.toml": toml,
    "project/.gemini/commands/ours.toml": toml,
  };
  expect(reasons("gemini", { ...inSubfolder, files, env: { GEMINI_CLI_TRUST_WORKSPACE: "true" } })).toEqual([
    "home/.gemini/skills disabled: skills.enabled in project/app/.gemini/settings.json is false",
    "project/.gemini/commands ignored: Gemini reads the working folder alone, and not its parents",
    "project/app/.gemini/extensions ignored: Gemini loads extensions only from the user's folder",
  ]);
});

test("pi: shadowed, disabled and broken files", () => {
  const files = {
    "home/.pi/agent/settings.json": { json: { prompts: ["!wip-*"] } },
    "home/.pi/agent/prompts/wip-a.md": "Do it.",
    "home/.pi/agent/prompts/model.md": "Do it.",
    "home/.pi/agent/prompts/upper.MD": "Do it.",
    "home/.pi/agent/prompts/hint.md": skill("hint", "argument-hint: [a] [b]\n"),
    "home/.pi/agent/skills/outer/SKILL.md": skill("outer"),
    "home/.pi/agent/skills/outer/inner/SKILL.md": skill("inner"),
    "home/.agents/skills/outer/SKILL.md": skill("outer"),
    "project/app/.pi/prompts/ours.md": "Do it.",
    "project/.pi/prompts/above.md": "Do it.",
  };
  expect(reasons("pi", { ...inSubfolder, files, args: ["--no-approve"] })).toEqual([
    "home/.agents/skills/outer/SKILL.md shadowed: /skill:outer is home/.pi/agent/skills/outer/SKILL.md",
    "home/.pi/agent/prompts/hint.md:4 broken: bad frontmatter: more follows the ] of a list; quote the value",
    "home/.pi/agent/prompts/model.md shadowed: /model is a built-in",
    "home/.pi/agent/prompts/upper.MD ignored: its name does not end in .md",
    'home/.pi/agent/prompts/wip-a.md disabled: "!wip-*" in home/.pi/agent/settings.json',
    "home/.pi/agent/skills/outer/inner/SKILL.md shadowed: pi searches no further than home/.pi/agent/skills/outer/SKILL.md",
    "project/.pi ignored: pi reads .pi in the working folder alone, and not in its parents",
    "project/app/.pi/prompts/ours.md disabled: pi was started with --no-approve",
  ]);
});

test("pi: packages that are missing, replaced or at another version", () => {
  const files = {
    "home/.pi/agent/settings.json": { json: { packages: ["npm:kit"] } },
    "home/.pi/agent/npm/node_modules/kit/package.json": { json: { version: "2.0.0" } },
    "project/.pi/settings.json": { json: { packages: ["npm:kit@2.0.0", "npm:absent"] } },
    "project/.pi/npm/node_modules/kit/package.json": { json: { version: "1.0.0" } },
  };
  expect(reasons("pi", { files, args: ["--approve"] })).toEqual([
    "home/.pi/agent/npm/node_modules/kit shadowed: the project's copy is project/.pi/npm/node_modules/kit",
    "project/.pi/npm/node_modules/absent broken: project/.pi/settings.json lists this package, but it is not installed",
    "project/.pi/npm/node_modules/kit broken: project/.pi/settings.json lists this package, but at 2.0.0, and this is 1.0.0",
  ]);
});
