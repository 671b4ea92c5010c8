import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createPanes } from "../../../agent/panes/index.ts";
import { psReader } from "../../../agent/system/processes/ps.ts";
import { tempFolder } from "../../support/files.ts";
import { startHerdr } from "../../support/herdr-double.ts";
import { herdrServer } from "../../support/herdr-server.ts";
import { machine } from "../../support/slashwire.ts";
import { standIn, started } from "../../support/stand-in.ts";
import { tmuxServer } from "../../support/tmux.ts";

/** The system's own way of reading processes, and macOS's, which also runs on Linux. */
export const READERS = ["native", "ps"];

/** A machine of its own, and its panes as a service with no locale sees them. */
export function desk({ reader = "native", variables = {}, here = undefined } = {}) {
  const root = tempFolder(onTestFinished);
  const { env } = machine(root, onTestFinished);
  const host = { ...env, LANG: undefined, ...variables };
  const panes = createPanes({ env: host, here, processes: reader === "ps" ? psReader(host) : undefined });
  const servers = {};
  const tmux = (socket = "default") => (servers[socket] ??= tmuxServer(env, onTestFinished, socket));

  /** Opens a tmux pane with a stand-in in it, and resolves once that has started. */
  async function agent(name = "claude", { args = [], server = tmux(), ...options } = {}) {
    const pane = server.open([...standIn(root, `bin/${name}`), ...args], options);
    return { ...pane, agentPid: await started(pane) };
  }

  return {
    root,
    env,
    host,
    panes,
    tmux,
    agent,
    herdr: (options = {}) => startHerdr(host, onTestFinished, options),
    /** A server that slashwire does not see, for the Herdr double's real terminals. */
    hiddenTmux: () => tmuxServer({ ...env, TMUX_TMPDIR: join(root, "hidden") }, onTestFinished),
    realHerdr: (options = {}) => herdrServer(env, onTestFinished, options),
    ids: async () => (await panes.list()).map(({ pane }) => pane),
  };
}

/** Stops a process until the test ends, or until the returned function is called. */
export function suspend(pid) {
  let stopped = process.kill(pid, "SIGSTOP");
  const resume = () => {
    if (stopped) process.kill(pid, "SIGCONT");
    stopped = false;
  };
  onTestFinished(resume);
  return resume;
}

export const refusal = (code, detail = "") => ({ code, message: expect.stringContaining(detail) });
