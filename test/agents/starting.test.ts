// Starting and restarting real agents, through the real Worker and host, in tmux and in Herdr.
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { hasHerdr, herdrServer } from "../support/herdr-server.ts";
import { writeLoginProfile } from "../support/login-profile.ts";
import { startMockModel } from "../support/mock-model.ts";
import { MOCK_REPLY } from "../support/mock-model-protocols.ts";
import { confinement, endWithTest, PATIENCE, startAgent } from "../support/real-agent.ts";
import { SETUPS } from "../support/real-agent-setup.ts";
import { machine } from "../support/slashwire.ts";
import { tmuxServer } from "../support/tmux.ts";
import { agentProgram } from "./install.ts";

const KINDS = ["claude", "codex", "opencode", "gemini", "pi"];
const IN_HERDR = hasHerdr("starting") ? ["claude"] : [];

/** Each kind's first prompt among its arguments, and an option that must outlast it. */
const ARGUMENTS = {
  claude: ["--model", "claude-opus-4-1", "first words"],
  codex: ["-m", "mock-two", "first words"],
  opencode: ["--prompt", "first words", "--log-level", "WARN"],
  gemini: ["-i", "first words", "-m", "gemini-2.5-pro"],
};
const skill = { "project/.agents/skills/late/SKILL.md": "---\nname: late\ndescription: Late\n---\nLATE-BODY\n" };

const newMachine = () => machine(tempFolder(onTestFinished), onTestFinished, { SHELL: "/bin/bash" });

function paneOn(relay, id) {
  const session = `/session/${encodeURIComponent(id)}`;
  const get = async (path) => (await relay.get(session + path)).body;
  async function post(path, body) {
    const reply = await relay.post(session + path, body);
    if (/too busy/.test(reply.body.detail) && !reply.body.may_have_typed) return post(path, body);
    if (reply.status !== 200) expect.fail(`${path}: ${reply.body.detail}\n${(await get("/screen")).text}`);
    return reply.body;
  }
  const said = async (role = "user") =>
    (await get("/messages")).messages.filter((one) => one.role === role).map(({ text }) => text);
  const idle = () => vi.waitFor(async () => expect((await get("/screen")).status).toBe("idle"), PATIENCE);

  /** Resolves to the new instance. On a busy machine an agent's start outlasts the request. */
  async function restart() {
    const { status, body } = await relay.post(`${session}/restart`);
    if (status === 200) return body.instance;
    // Its record can end a turn after its screen has.
    if (body.error === "agent_busy") return restart();
    expect(body.detail).toContain("The agent is back");
    await vi.waitFor(async () => expect((await get("/screen")).text).toContain(MOCK_REPLY), PATIENCE);
    await idle();
    return (await relay.get("/panes")).body.panes.find(({ pane }) => pane === id).instance;
  }
  return { get, post, said, idle, restart };
}

/** A machine on which only the login shell knows where the agent and its model are. */
async function prepared(kind, multiplexer) {
  const computer = newMachine();
  const { root, env } = computer;
  const project = join(root, "it's $(a) #{folder};");
  const model = await startMockModel(onTestFinished);
  const setup = SETUPS[kind]({ env, project, url: model.url });
  mkdirSync(project);
  writeFiles("/", setup.files);
  writeLoginProfile(computer, { [kind]: agentProgram(kind) }, { ...confinement(root, env, model), ...setup.variables });
  const server = await (multiplexer === "tmux" ? tmuxServer : herdrServer)(env, onTestFinished);
  const relay = await computer.local(["--allow-run"]);

  async function start(cwd) {
    const { status, body } = await relay.post("/session", { agent_kind: kind, cwd });
    expect(status, body.detail).toBe(200);
    const shell =
      multiplexer === "tmux"
        ? Number(server.run(["display-message", "-p", "-t", body.pane.replace("tmux:", "%"), "#{pane_pid}"]))
        : JSON.parse(server.run(["pane", "process-info", "--pane", body.pane])).result.process_info.shell_pid;
    endWithTest(shell, setup, root, onTestFinished, []);
    return body;
  }
  return { root, project, model, relay, start, server };
}

describe("an agent that is started from a device", { timeout: 300_000 }, () => {
  const places = [...KINDS.map((kind) => [kind, "tmux"]), ...IN_HERDR.map((kind) => [kind, "Herdr"])];
  test.each(places)("%s in %s answers, restarts, and leaves its folder on offer", async (kind, multiplexer) => {
    const { project, model, relay, start } = await prepared(kind, multiplexer);
    const started = await start(project);
    expect(started).toMatchObject({ agent_kind: kind, cwd: project });
    const pane = paneOn(relay, started.pane);
    await pane.idle();
    expect((await pane.post("/prompt", { text: "before the restart", wait: true })).parts[0].text).toContain(
      MOCK_REPLY,
    );

    // The second restart is of a process that the first one started.
    for (let times = kind === "pi" ? 2 : 1; times > 0; times--) {
      await pane.idle();
      expect(await pane.restart()).not.toBe(started.instance);
    }
    model.reset();
    await pane.post("/prompt", { text: "after it", wait: true });
    expect(await pane.said()).toEqual(["before the restart", "after it"]);
    expect(JSON.stringify(model.requests)).toContain("before the restart");

    // With the agent gone, only its record tells of the folder.
    process.kill(Number.parseInt((await relay.get("/panes")).body.panes[0].instance, 10), "SIGKILL");
    await vi.waitFor(async () => expect((await pane.get("/screen")).error).toBe("not_an_agent"), PATIENCE);
    const { kinds, folders } = (await relay.get("/session/options")).body;
    expect(kinds.map(({ agent_kind }) => agent_kind)).toEqual([kind]);
    expect(folders).toContainEqual({ cwd: project, agent_kind: kind });
  });

  test("asks whether to trust a new folder, like any other question", async () => {
    const { root, relay, start } = await prepared("claude", "tmux");
    mkdirSync(join(root, "new"));
    const started = await start(join(root, "new"));
    expect(started.status).toBe("blocked");
    const pane = paneOn(relay, started.pane);
    const { question, revision } = await pane.get("/screen");
    await pane.post("/answer", { revision, options: [question.options.find(({ label }) => /^Yes/.test(label)).id] });
    await pane.idle();
  });
});

describe("an agent that was started at the desk", { timeout: 300_000 }, () => {
  async function atDesk(kind, options) {
    const computer = newMachine();
    const agent = await startAgent(kind, computer, onTestFinished, options);
    const relay = await computer.local(["--allow-run"]);
    return { computer, agent, relay, pane: paneOn(relay, agent.pane.id) };
  }

  test.each(Object.keys(ARGUMENTS))("%s keeps its options and variables, and drops its first prompt", async (kind) => {
    const variables = { ODD_VALUE: "it's\n$(two) lines" };
    const { computer, pane } = await atDesk(kind, { args: ARGUMENTS[kind], variables, isUnawaited: true });
    await vi.waitFor(async () => expect(await pane.said("assistant")).toHaveLength(1), PATIENCE);
    await pane.idle();

    const pid = Number.parseInt(await pane.restart(), 10);
    expect(await pane.said()).toEqual(["first words"]);
    expect(readdirSync(join(computer.env.SLASHWIRE_HOME, "restarts"))).toEqual([]);
    if (process.platform !== "linux") return;
    const [argv, environment] = ["cmdline", "environ"].map((name) =>
      readFileSync(`/proc/${pid}/${name}`, "utf8").split("\0"),
    );
    expect(argv).toEqual(
      expect.arrayContaining(ARGUMENTS[kind].filter((word) => !/^(first words|-i|--prompt)$/.test(word))),
    );
    expect(argv).not.toContain("first words");
    expect(environment).toContain(`ODD_VALUE=${variables.ODD_VALUE}`);
  });

  test("a tmux pane's first process comes back in that pane, in the mode that it was switched to", async () => {
    const { pane } = await atDesk("claude", { wrap: (command) => `exec ${command}` });
    await pane.post("/prompt", { text: "hello", wait: true });
    await pane.post("/mode", { mode: "plan" });
    expect(await pane.post("/restart")).toMatchObject({ mode: "plan" });
    expect(await pane.said()).toEqual(["hello"]);
  });

  test("pi is left running when it has overwritten arguments", async () => {
    const { agent, relay, pane } = await atDesk("pi", { args: ["--no-tools"] });
    const { body } = await relay.post(`/session/${agent.pane.id}/restart`);
    expect(body).toEqual({ error: "cannot_restart", detail: expect.stringContaining("overwritten its arguments") });
    await pane.idle();
  });

  test("OpenCode's new skill is flagged, and runs after a restart", async () => {
    const { computer, agent, relay, pane } = await atDesk("opencode");
    const listed = async () =>
      (await relay.get(`/commands?pane=${agent.pane.id}&surface=runner`)).body.commands.find(
        ({ name }) => name === "late",
      );
    writeFiles(computer.root, skill);
    expect((await listed()).needs_restart).toBe(true);
    await pane.restart();
    await pane.idle();
    expect((await listed()).needs_restart).toBeUndefined();
    await pane.post("/command", { command: "late", wait: true });
    expect(JSON.stringify(agent.model.requests)).toContain("LATE-BODY");
  });
});
