// The whole path: a caller, the real Worker and host agent, tmux, and a real agent in a pane.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { AGENT_KINDS, startAgent } from "../support/real-agent.ts";
import { machine } from "../support/slashwire.ts";

const command = (description) => `---\ndescription: ${description}\n---\nDo it.\n`;
const skill = (name, description) => `---\nname: ${name}\ndescription: ${description}\n---\nDo it.\n`;

/** A project file that the kind lists under `name`. */
const OWN_FILE = {
  claude: (name) => ({ [`project/.claude/commands/${name}.md`]: command("Mine") }),
  codex: (name) => ({ [`project/.agents/skills/${name}/SKILL.md`]: skill(name, "Mine") }),
  opencode: (name) => ({ [`project/.opencode/commands/${name}.md`]: command("Mine") }),
  gemini: (name) => ({ [`project/.gemini/commands/${name}.toml`]: 'description = "Mine"\nprompt = "Do it."\n' }),
  copilot: (name) => ({ [`project/.github/skills/${name}/SKILL.md`]: skill(name, "Mine") }),
  pi: (name) => ({ [`project/.pi/prompts/${name}.md`]: command("Mine") }),
};
const READ_AT_START = ["opencode", "gemini", "pi", "copilot"];

/** `options` makes the agent's options from the machine's root. */
async function watchAgent(kind, options) {
  const host = machine(tempFolder(onTestFinished), onTestFinished);
  const agent = await startAgent(kind, host, onTestFinished, options(host.root));
  const relay = await host.local();

  async function list(surface = "pane") {
    const { status, body } = await relay.get(`/commands?pane=${agent.pane.id}&surface=${surface}`);
    expect({ status, body }).toMatchObject({ status: 200, body: { pane: agent.pane.id, agent_kind: kind } });
    return body.commands;
  }
  return { root: host.root, agent, relay, list };
}

const fromFiles = (commands) => commands.filter(({ description }) => description?.startsWith("Mine"));
const namesOf = (commands) => commands.map(({ name }) => name);

test("a command written after one request leads the next reply, and is gone once deleted", async () => {
  const files = { "home/.claude/commands/a-habit.md": command("Mine, in every project") };
  const { root, agent, list } = await watchAgent("claude", () => ({ files }));
  const before = await list();
  expect(before[0]).toMatchObject({ name: "a-habit", source: "command", scope: "user" });
  expect(before).toContainEqual(expect.objectContaining({ name: "compact", source: "builtin" }));

  const path = "project/.claude/commands/ship.md";
  writeFiles(root, { [path]: "---\ndescription: Ship it\nargument-hint: <env>\n---\nShip to $ARGUMENTS.\n" });
  const ship = { name: "ship", description: "Ship it", argument_hint: "<env>", source: "command", scope: "project" };
  expect(await list()).toEqual([ship, ...before]);

  rmSync(join(root, path));
  expect(await list()).toEqual(before);
  expect(agent.model.requests).toEqual([]);
});

test("the pane's own CLAUDE_CONFIG_DIR and arguments decide what is listed", async () => {
  const { agent, list } = await watchAgent("claude", (root) => ({
    variables: { CLAUDE_CONFIG_DIR: join(root, "work profile") },
    args: ["--plugin-dir", "../kit"],
    files: {
      "home/.claude/commands/zq-home.md": command("Mine, in the usual folder"),
      "work profile/commands/zq-work.md": command("Mine, in the profile"),
      "kit/.claude-plugin/plugin.json": { json: { name: "zq-kit" } },
      "kit/commands/lint.md": command("Mine, in a plugin"),
    },
  }));
  expect(namesOf(fromFiles(await list())).sort()).toEqual(["zq-kit:lint", "zq-work"]);

  agent.pane.type("/zq");
  await agent.waitFor("/zq-kit:lint");
  expect(await agent.waitFor("/zq-work")).not.toContain("zq-home");
});

test.each(AGENT_KINDS)("%s is found in its pane, and only the files that it has loaded are offered", async (kind) => {
  // Other kinds' commands lie beside its own. Codex's skill is left out, since the others read that folder too.
  // So is Claude Code's command for Copilot CLI.
  const files = Object.assign(
    {},
    ...[...(kind === "copilot" ? [] : ["claude"]), ...READ_AT_START, kind].map((owner) =>
      OWN_FILE[owner](`for-${owner}`),
    ),
  );
  const { root, agent, relay, list } = await watchAgent(kind, () => ({ files }));

  const { body } = await relay.get("/panes");
  expect(body.panes.filter(({ pane }) => pane !== "here")).toMatchObject([
    { pane: agent.pane.id, agent_kind: kind, cwd: agent.project },
  ]);

  writeFiles(root, OWN_FILE[kind]("newer"));
  const [onPane, onRunner] = [fromFiles(await list("pane")), fromFiles(await list("runner"))];
  const own = `for-${kind}`;
  // Codex's skills are typed after a $, so none is on the surface of slash commands.
  const typable = { claude: [own, "newer"], codex: [] }[kind] ?? [own];
  const trigger = kind === "codex" ? "$" : undefined;

  expect(namesOf(onPane)).toEqual(typable);
  expect(onRunner.map(({ name, trigger, needs_reload }) => ({ name, trigger, needs_reload }))).toEqual([
    { name: own, trigger },
    { name: "newer", trigger, needs_reload: READ_AT_START.includes(kind) || undefined },
  ]);
});
