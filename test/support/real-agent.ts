// A real coding agent, from its npm package, in a pane and talking to the mock model.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import * as toml from "smol-toml";
import { mergeSettings } from "../../agent/files/values.ts";
import { agentProgram } from "../agents/install.ts";
import { writeFiles } from "./files.ts";
import { confinedTo, startMockModel } from "./mock-model.ts";
import { SETUPS } from "./real-agent-setup.ts";
import { quote, tmuxServer } from "./tmux.ts";

export const AGENT_KINDS = Object.keys(SETUPS);
/** Those that the long suites for running and for text drive. */
export const DESK_KINDS = AGENT_KINDS.filter((kind) => kind !== "copilot");
/** For `expect.poll` and `vi.waitFor`: on a busy machine an agent can take a minute to start. */
export const PATIENCE = { timeout: 120_000, interval: 100 };

const SETTINGS_FILES = {
  claude: ".claude/settings.json",
  codex: ".codex/config.toml",
  opencode: ".config/opencode/opencode.json",
  gemini: ".gemini/settings.json",
  pi: ".pi/agent/settings.json",
  copilot: ".copilot/settings.json",
};

const SHELL = ["bash", "--norc", "--noprofile", "-i"];

/**
 * Starts `kind` on a `machine()`, in `<root>/<folder>`, and resolves once it shows its prompt. It is started from a
 * shell, so an exit or Ctrl-Z lands there. Options:
 * - `files`: a layout under the machine's root (`project/…`, `home/…`), which replaces set-up files of the same name
 * - `args`, `variables`: added to the agent's own
 * - `tmux`, `model`: an earlier agent's, for a second one on the same machine
 * - `settings`: merged into the agent's own
 * - `isUnawaited`: it resolves at once, for settings under which the usual prompt does not show
 * - `server`: a `herdrServer` to open the pane in, in place of tmux
 * - `wrap`: turns the shell command that starts the agent into another
 * - `width`, `height`: the pane's size
 */
export async function startAgent(kind, { root, env }, onEnd, options = {}) {
  const { files = {}, args = [], variables = {}, folder = "project", width, height, wrap = String } = options;
  const model = options.model ?? (await startMockModel(onEnd));
  const tmux = options.server ?? options.tmux ?? tmuxServer(env, onEnd);
  const project = join(root, folder);
  const setup = SETUPS[kind]({ env: { ...env, ...variables }, project, url: model.url });

  mkdirSync(project, { recursive: true });
  writeFiles("/", setup.files);
  writeFiles(root, files);
  if (options.settings) addSettings(join(env.HOME, SETTINGS_FILES[kind]), options.settings);
  const pane = tmux.open(SHELL, {
    cwd: project,
    variables: { ...confinement(root, env, model), ...setup.variables, ...variables },
    width,
    height,
  });

  /** Resolves to the screen once it shows `expected`, a text or a pattern. */
  async function waitFor(expected) {
    let screen = "";
    const isShown = () => {
      screen = pane.capture();
      return typeof expected === "string" ? screen.includes(expected) : expected.test(screen);
    };
    await until(isShown, () => `${kind} does not show ${expected}:\n${screen}`);
    return screen;
  }

  /** Starts the agent from the shell; again, after it has exited. */
  async function launch() {
    pane.type(`clear; ${wrap([agentProgram(kind), ...setup.args, ...args].map(quote).join(" "))}\r`);
    if (!options.isUnawaited) await waitFor(setup.prompt);
  }

  /** The pids of the agent and whatever it started, parents first. */
  const pids = () => descendants(pane.pid);

  endWithTest(pane.pid, setup, root, onEnd);
  await launch();
  return { kind, project, pane, tmux, model, waitFor, launch, pids };
}

/** Ends a pane's shell and all below it. A daemon outlives the agent that started it, and serves later ones too. */
export function endWithTest(shell, setup, root, onEnd, earlierDaemons = daemonsOf(setup, root)) {
  onEnd(() => {
    const daemons = daemonsOf(setup, root).filter((pid) => !earlierDaemons.includes(pid));
    return killAll([...descendants(shell), shell, ...daemons.flatMap((pid) => [pid, ...descendants(pid)])]);
  });
}

function addSettings(path, settings) {
  const { parse, stringify } = path.endsWith(".toml") ? toml : JSON;
  const earlier = existsSync(path) ? parse(readFileSync(path, "utf8")) : {};
  writeFiles("/", { [path]: stringify(mergeSettings([earlier, settings])) });
}

/** Keeps temporary files under the root, and sends whatever is bound for the outside to the mock, which refuses it. */
export function confinement(root, env, model) {
  const temporary = join(root, "tmp");
  mkdirSync(temporary, { recursive: true });
  return {
    // The agents need a newer Node than the product does.
    PATH: `${dirname(process.execPath)}:${env.PATH}`,
    PS1: "shell$ ",
    HISTFILE: "",
    TMPDIR: temporary,
    ...confinedTo(model.url),
  };
}

function livingProcesses() {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" }).trim().split("\n");
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

/** The pids in the agent's own files, if they still belong to programs under `root`. */
function daemonsOf({ daemonFiles = [] }, root) {
  const programOf = (pid) => spawnSync("ps", ["-ww", "-o", "args=", "-p", pid], { encoding: "utf8" }).stdout;
  return daemonFiles
    .flatMap((path) => (existsSync(path) && /"pid":(\d+)/.exec(readFileSync(path, "utf8"))?.[1]) || [])
    .filter((pid) => programOf(pid).includes(root))
    .map(Number);
}

function descendants(ancestor, processes = livingProcesses()) {
  const children = processes.filter(({ parent }) => parent === ancestor);
  return children.flatMap(({ pid }) => [pid, ...descendants(pid, processes)]);
}

/** A hang-up is not enough: a suspended agent outlives it, and the others write to their home as they go. */
async function killAll(pids) {
  for (const pid of pids) {
    try {
      process.kill(pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
  const areGone = () => !livingProcesses().some(({ pid }) => pids.includes(pid));
  await until(areGone, () => `Some of the processes ${pids} are still running.`);
}

/** Unlike `vi.waitFor`, this also works in a plain script. */
async function until(condition, complaint) {
  const deadline = Date.now() + PATIENCE.timeout;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(complaint());
    await pause(PATIENCE.interval);
  }
}
