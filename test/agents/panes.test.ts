import { spawnSync } from "node:child_process";
import { expect, onTestFinished, test } from "vitest";
import { createPanes } from "../../agent/panes/index.ts";
import { psReader } from "../../agent/system/processes/ps.ts";
import { tempFolder } from "../support/files.ts";
import { AGENT_KINDS, PATIENCE, startAgent } from "../support/real-agent.ts";
import { machine } from "../support/slashwire.ts";
import { agentProgram } from "./install.ts";

const HEADLESS = {
  claude: "-p",
  codex: "--search exec --skip-git-repo-check",
  opencode: "run",
  gemini: "-p",
  pi: "-p",
};

test.each(AGENT_KINDS)("the real %s is recognised, and its headless run is not", async (kind) => {
  const host = machine(tempFolder(onTestFinished), onTestFinished);
  const { pane, project, model, pids } = await startAgent(kind, host, onTestFinished);
  const sources = [undefined, psReader(host.env)].map((processes) => createPanes({ env: host.env, processes }));

  for (const panes of sources) {
    const found = await panes.find(pane.id, "run");
    expect(found).toMatchObject({ kind, launch: { cwd: project, env: { HOME: host.env.HOME } } });
    expect(await panes.list()).toMatchObject([{ pane: pane.id, instance: found.instance, agent_kind: kind }]);
  }

  // The headless run needs the agent's variables, which only its shell has.
  for (const pid of pids()) spawnSync("kill", ["-KILL", `${pid}`]);
  await expect.poll(() => pane.format("#{pane_current_command}"), PATIENCE).toBe("bash");
  model.hold();
  pane.type(`\x15stty sane; ${agentProgram(kind)} ${HEADLESS[kind]} 'say hello there'\r`);
  await expect.poll(() => model.requests.length, PATIENCE).toBeGreaterThan(0);

  for (const panes of sources) expect(await panes.list()).toEqual([]);
});
