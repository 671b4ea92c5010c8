// A real agent in a pane, behind the real Worker and host, shared by all the tests of one `describe`.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from "vitest";
import { readingOf } from "../../../agent/panes/status.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { startHerdr } from "../../support/herdr-double.ts";
import { herdrServer } from "../../support/herdr-server.ts";
import { everythingOverHttp } from "../../support/mcp-servers.ts";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { PATIENCE, startAgent } from "../../support/real-agent.ts";
import { machine } from "../../support/slashwire.ts";
import { tmuxServer } from "../../support/tmux.ts";
import { saveScreen } from "../../unit/typing/screens.ts";
import { PROFILES } from "./profiles.ts";

export const LONG_NAME = "a-very-long-name-that-goes-on-for-all-fifty-places";
export const SECRET = "What lies outside the repository";

/** Like an editor with a window of its own, it draws nothing. It stays open for as long as its marker is there. */
const EDITOR = `#!/bin/sh
touch "$0.open"
while [ -e "$0.open" ]; do sleep 0.1; done
`;

const WORKSPACE = {
  "project/.agents/commands/greet.md": "---\ndescription: Greet\n---\nWORKSPACE $ARGUMENTS END",
  "project/.agents/commands/say.md": "$ARGUMENTS",
  "project/.agents/commands/read.md": "Read @$1",
  "project/.agents/commands/shell.md": "!touch escaped",
  "project/.agents/commands/pointing.md": "Read @{root}/secret.md",
  "project/.agents/commands/linked.md": { symlink: "{root}/secret.md" },
  "project/notes.md": "Some notes",
  "project/shot.png": {
    base64: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
  },
  "secret.md": SECRET,
};

const SERVERS = {
  tmux: tmuxServer,
  // The terminal behind the double is one that slashwire cannot see for itself.
  "the Herdr double": (env, onEnd) => tmuxServer({ ...env, TMUX_TMPDIR: join(env.TMUX_TMPDIR, "x") }, onEnd),
  "headless Herdr": herdrServer,
  "attached Herdr": (env, onEnd) => herdrServer(env, onEnd, { attached: true }),
};

/** The desk is filled in before the first test. Each test starts, and must end, at an empty prompt. */
export function useDesk(kind, multiplexer) {
  const desk = { kind, multiplexer, profile: PROFILES[kind] };
  const endings = [];
  let isSpoilt = false;

  beforeAll(async () => {
    Object.assign(desk, await open(desk, (ending) => endings.unshift(ending)));
  });
  beforeEach(async () => {
    if (isSpoilt) await desk.restart();
    await desk.until("idle");
  });
  afterEach(({ task }) => {
    isSpoilt = task.result.state === "fail";
    if (isSpoilt) console.error(desk.agent.pane.capture(), desk.relay.output.stderr.slice(-1_000));
    expect(existsSync(join(desk.agent.project, "escaped")), "a shell ran something").toBe(false);
  });
  afterAll(async () => {
    for (const ending of endings) await ending();
  });
  return desk;
}

async function open({ kind, multiplexer, profile }, onEnd) {
  const root = tempFolder(onEnd);
  const computer = machine(root, onEnd);
  const mcp_servers = { everything: await everythingOverHttp(onEnd) };
  writeFiles(root, { "state/config.json": { json: { mcp_servers } } });
  writeFileSync(join(root, "editor"), EDITOR, { mode: 0o755 });
  mkdirSync(join(root, "project"));
  execFileSync("git", ["init", "--quiet", join(root, "project")], { env: computer.env });

  const server = await SERVERS[multiplexer](computer.env, onEnd);
  const files = {
    ...WORKSPACE,
    ...profile.files,
    ...profile.command?.("deploy-prod"),
    ...profile.command?.("edited-command"),
    ...profile.skill("audit"),
    ...profile.skill("edited-skill"),
    ...(profile.command ?? profile.skill)(LONG_NAME),
  };
  const [agent, relay] = await Promise.all([
    startAgent(kind, computer, onEnd, { server, files, variables: { EDITOR: join(root, "editor") } }),
    computer.local(["--allow-run"]),
  ]);
  const { pane, model } = agent;
  const herdr =
    multiplexer === "the Herdr double" ? await startHerdr(computer.env, onEnd, { penalty: false }) : undefined;
  const herdrPane = herdr?.addPane({ agent: kind, cwd: agent.project, tmuxPane: pane });
  const id = herdrPane?.id ?? pane.id;
  const session = `/session/${id}`;

  const writes = server.countWrites();

  const screen = async () => (await relay.get(`${session}/screen`)).body;
  /** What the screen alone shows. A pane's status can be `idle` on a record's word, or Herdr's, with no composer there. */
  const shows = () =>
    readingOf(kind, { ansi: pane.capture({ ansi: true }), title: pane.title(), cursorVisible: pane.showsCursor?.() })
      .state;
  const until = (status) =>
    vi.waitFor(async () => {
      const shown = await screen();
      expect(shown.status, shown.text ?? shown.detail).toBe(status);
      if (status === "idle") expect(shows(), shown.text).toBe("composer");
      return shown;
    }, PATIENCE);

  /** Resolves to the text of the model's turns since `since`, once they hold all of `expected`. */
  const heard = (since, ...expected) =>
    vi.waitFor(() => {
      const texts = model.requests.slice(since).map(({ text }) => text);
      for (const each of expected) expect(texts.join("\n")).toContain(each);
      return texts.join("\n");
    }, PATIENCE);

  async function kill() {
    spawnSync("kill", ["-KILL", ...agent.pids().map(String)]);
    await expect.poll(agent.pids, PATIENCE).toEqual([]);
  }

  return {
    ...{ root, computer, agent, relay, herdr, id, session, writes, screen, shows, until, heard, kill },
    run: (command, args, more = {}) => relay.post(`${session}/command`, { command, arguments: args, ...more }),
    prompt: (text, more = {}) => relay.post(`${session}/prompt`, { text, ...more }),
    press: (key, revision) => relay.post(`${session}/keys`, { key, revision }),
    /** Keeps the screen for the unit tests, when asked to. */
    keep: (name) => process.env.SLASHWIRE_SAVE_SCREENS && saveScreen(kind, name, pane, multiplexer),

    /** Sends a request that must start a turn, and resolves to what the model was sent, once the turn is over. */
    async turn(send, ...expected) {
      const [since, before] = [model.requests.length, writes()];
      const { status, body } = await send();
      expect(status, body.detail).toBe(200);
      // Or else the same count would prove nothing about a refusal.
      expect(writes(), "writes to the pane").toBeGreaterThan(before);
      const text = await heard(since, ...expected);
      await this.finished();
      return text;
    },

    /** An agent can look idle for a moment before it shows that it is working. */
    async finished() {
      await vi.waitFor(() => expect(pane.capture()).toContain(`${MOCK_REPLY} ${model.requests.length}.`), PATIENCE);
      await until("idle");
    },

    /** Sends a request that must be refused with not one byte written to the pane. Resolves to the reason. */
    async refuses(send, status, error) {
      const before = writes();
      const reply = await send();
      expect([reply.status, reply.body]).toEqual([status, { error, detail: expect.any(String) }]);
      expect(writes(), "writes to the pane").toBe(before);
      return reply.body.detail;
    },

    async resize(width, height) {
      pane.resize(width, height);
      await until("idle");
    },

    async restart() {
      model.reset();
      await kill();
      // A killed OpenCode leaves locks, which its successor would wait a minute for.
      rmSync(join(root, "home/.local/state/opencode/locks"), { recursive: true, force: true });
      pane.type("\x15reset\r");
      await agent.launch();
    },
  };
}
