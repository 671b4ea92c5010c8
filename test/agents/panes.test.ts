import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { createPanes } from "../../agent/panes/index.ts";
import { psReader } from "../../agent/system/processes/ps.ts";
import { tempFolder } from "../support/files.ts";
import { hasHerdr, herdrServer } from "../support/herdr-server.ts";
import { AGENT_KINDS, PATIENCE, startAgent } from "../support/real-agent.ts";
import { machine } from "../support/slashwire.ts";
import { tmuxServer, underScript } from "../support/tmux.ts";
import { agentProgram } from "./install.ts";

const HEADLESS = {
  claude: "-p",
  codex: "--search exec --skip-git-repo-check",
  opencode: "run",
  gemini: "-p",
  pi: "-p",
  copilot: "-p",
};

const SERVERS = { tmux: tmuxServer, ...(hasHerdr("pane") && { Herdr: herdrServer }) };
const CASES = Object.keys(SERVERS).flatMap((multiplexer) => AGENT_KINDS.map((kind) => [kind, multiplexer]));

test.each(CASES)("the real %s is recognised in %s, and its headless run is not", async (kind, multiplexer) => {
  const host = machine(tempFolder(onTestFinished), onTestFinished);
  const server = await SERVERS[multiplexer](host.env, onTestFinished);
  const { pane, project, model, pids } = await startAgent(kind, host, onTestFinished, { server });
  const sources = [undefined, psReader(host.env)].map((processes) => createPanes({ env: host.env, processes }));

  for (const panes of sources) {
    const found = await panes.find(pane.id, "run");
    expect(found).toMatchObject({ kind, launch: { cwd: project, env: { HOME: host.env.HOME } } });
    expect(await panes.list()).toMatchObject([{ pane: pane.id, instance: found.instance, agent_kind: kind }]);
  }

  // The headless run needs the agent's variables, which only its shell has.
  for (const pid of pids()) spawnSync("kill", ["-KILL", `${pid}`]);
  await expect.poll(pids, PATIENCE).toEqual([]);
  model.hold();
  pane.type(`\x15stty sane; ${agentProgram(kind)} ${HEADLESS[kind]} 'say hello there'\r`);
  await expect.poll(() => model.requests.length, PATIENCE).toBeGreaterThan(0);

  for (const panes of sources) expect(await panes.list()).toEqual([]);
});

test.each(CASES)("the real %s takes a prompt under `script` in %s", async (kind, multiplexer) => {
  const host = machine(tempFolder(onTestFinished), onTestFinished);
  const server = await SERVERS[multiplexer](host.env, onTestFinished);
  const [{ pane, model }, relay] = await Promise.all([
    startAgent(kind, host, onTestFinished, { server, wrap: underScript }),
    host.local(["--allow-run"]),
  ]);
  const listed = async () => (await relay.get("/panes")).body.panes.find((each) => each.pane === pane.id);
  await expect.poll(listed, PATIENCE).toMatchObject({ agent_kind: kind, status: "idle" });

  const { status, body } = await relay.post(`/session/${pane.id}/prompt`, { text: "Through the wrapper" });

  expect(status, body.detail).toBe(200);
  await expect.poll(() => model.requests.at(-1)?.text, PATIENCE).toContain("Through the wrapper");
});
