// A real Herdr server that belongs to one test. Its panes are driven like those of `tmuxServer`.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { writeFiles } from "./files.ts";
import { quote, tmuxServer } from "./tmux.ts";

const HERDR =
  process.env.SLASHWIRE_TEST_HERDR ||
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "herdr"))
    .find(existsSync);

const KEYS = { Escape: "esc", BSpace: "backspace", BTab: "shift+tab" };
const WHEEL_UP = "\x1b[<64;5;5M";

/** A new pane can only be given variables, so its shell takes its command from one. */
const SHELL = '#!/bin/sh\nexec /bin/sh -c "$PANE_COMMAND"\n';

/** The two checks are Herdr's only use of the network. With nothing drawn around it, a pane has the whole size. */
const settings = (shell) => `
onboarding = false
update = { version_check = false, manifest_check = false }
terminal = { default_shell = ${JSON.stringify(shell)}, shell_mode = "non_login" }

[ui]
sound = { enabled = false }
sidebar_start_collapsed = true
sidebar_collapsed_mode = "hidden"
hide_tab_bar_when_single_tab = true
pane_scrollbars = false
mobile_width_threshold = 0
`;

/** Herdr cannot be installed from npm, so a suite may have to go without. */
export function hasHerdr(suite) {
  const advice = "Put herdr on the PATH, or name it in SLASHWIRE_TEST_HERDR.";
  if (!HERDR) process.stderr.write(`\n*** SKIPPED: the ${suite} tests in the real Herdr. ${advice} ***\n\n`);
  return Boolean(HERDR);
}

/**
 * Starts the default session under `env.HOME`, with no variables but `env`: pass a `machine().env`.
 * With `attached`, a client shows it in a terminal that tells its colours, as most do. Its panes then share one size.
 */
export async function herdrServer(env, onEnd, { attached = false } = {}) {
  if (!env.HOME || env.HOME === process.env.HOME) throw new Error("A test's Herdr server needs its own HOME.");
  const folder = join(env.HOME, ".config/herdr");
  const shell = join(folder, "shell");
  writeFiles(folder, { "config.toml": settings(shell) });
  writeFileSync(shell, SHELL, { mode: 0o755 });

  /** Runs one herdr command and returns what it printed. */
  const run = (args) => execFileSync(HERDR, args, { env, encoding: "utf8", stdio: "pipe" });
  const ask = (...args) => JSON.parse(run(args)).result;

  // The log is where writes are counted. An attached client opens a first pane of its own.
  const variables = { ...env, HERDR_LOG: "herdr::logging=debug", PANE_COMMAND: "exec /bin/sh" };
  const server = spawn(HERDR, ["server"], { env: variables, cwd: env.HOME, stdio: "ignore" });
  const ended = once(server, "exit");
  async function kill() {
    server.kill("SIGKILL");
    await ended;
  }
  onEnd(kill);
  while (spawnSync(HERDR, ["pane", "list"], { env }).status !== 0) {
    if (server.exitCode !== null) throw new Error(`Herdr ended with status ${server.exitCode}.`);
    await pause(50);
  }

  const log = () => readFileSync(join(folder, "herdr-server.log"), "utf8");
  const client = attached ? await attach() : undefined;

  async function attach() {
    const tmux = tmuxServer({ ...env, TMUX_TMPDIR: join(folder, "desk") }, onEnd);
    tmux.run(["set-option", "-g", "window-style", "fg=#d0d0d0,bg=#101010"]);
    const pane = tmux.open([HERDR, "client"]);
    while (pane.capture().trim() === "") await pause(50);
    return pane;
  }

  /** With no client, a pane keeps the size that it was last given. */
  function resize(id, width, height) {
    if (client) client.resize(width, height);
    else run(["terminal", "session", "control", id, "--cols", `${width}`, "--rows", `${height}`]);
  }

  /** Opens a pane in a workspace of its own. `command` is as for tmux. */
  function open(command = ["/bin/sh", "-i"], { cwd = env.HOME, variables = {}, width = 120, height = 40 } = {}) {
    const assignments = Object.entries({ SHELL: "/bin/sh", ...variables }).map(([name, value]) => `${name}=${value}`);
    const words = typeof command === "string" ? ["/bin/sh", "-c", command] : command;
    const program = `PANE_COMMAND=exec /usr/bin/env ${[...assignments, ...words].map(quote).join(" ")}`;
    const id = ask("workspace", "create", "--focus", "--cwd", cwd, "--env", program).root_pane.pane_id;
    resize(id, width, height);
    const info = () => ask("pane", "get", id).pane;
    const keyOf = (name) =>
      KEYS[name] ??
      name
        .replace(/^C-/, "ctrl+")
        .replace(/^M-/, "alt+")
        .replace(/^\w{2,}$/, (word) => word.toLowerCase());
    return {
      id,
      pid: ask("pane", "process-info", "--pane", id).process_info.shell_pid,
      /** What `pane.get` says, such as Herdr's own `agent` label. */
      info,
      capture: ({ ansi = false } = {}) => run(["pane", "read", id, "--source", "visible", ...(ansi ? ["--ansi"] : [])]),
      title: () => info().terminal_title ?? "",
      resize: (columns, rows) => resize(id, columns, rows),
      /** Only when attached. */
      scrollUp: () => client.type(WHEEL_UP.repeat(20)),
      /** Presses keys by their tmux names. */
      keys: (...keys) => void run(["pane", "send-keys", id, ...keys.map(keyOf)]),
      type: (text, { bracketed = false } = {}) =>
        void run(["pane", "send-text", id, bracketed ? `\x1b[200~${text}\x1b[201~` : text]),
      close: () => void run(["pane", "close", id]),
    };
  }

  /** Returns a function that tells how many writes the panes have had. */
  const countWrites = () => () => log().match(/api\.request\.start.*"pane\.send_/g)?.length ?? 0;

  return { run, open, countWrites, kill };
}
