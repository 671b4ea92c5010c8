// A real tmux server that belongs to one test.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";

const START_EMPTY = ["-f", "/dev/null", "start-server", ";", "set-option", "-s", "exit-empty", "off"];

/** As one word for a shell. */
export const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;

/** A shell command that runs `command` in a terminal of its own. */
export const underScript = (command) =>
  process.platform === "linux"
    ? `script -qc ${quote(command)} /dev/null`
    : `script -q /dev/null sh -c ${quote(command)}`;

/**
 * Starts a server under `env.TMUX_TMPDIR`, with no user configuration and no variables but `env`: pass a `machine().env`.
 * slashwire sees it as the session `socket`, unless it is given another TMUX_TMPDIR than slashwire has.
 */
export function tmuxServer(env, onEnd, socket = "default") {
  if (!env.TMUX_TMPDIR || !env.HOME) throw new Error("A test's tmux server needs its own TMUX_TMPDIR and HOME.");
  // tmux falls back to /tmp, where the user's own servers are, if the folder is missing.
  mkdirSync(env.TMUX_TMPDIR, { recursive: true });
  mkdirSync(env.HOME, { recursive: true });
  const client = ["-u", "-L", socket];
  const clientEnv = { SHELL: "/bin/sh", ...env };

  /** Runs one tmux command and returns what it printed. */
  const run = (args, input = "") =>
    execFileSync("tmux", [...client, ...args], { env: clientEnv, input, encoding: "utf8", stdio: "pipe" });

  function kill() {
    spawnSync("tmux", [...client, "kill-server"], { env: clientEnv });
  }

  /**
   * Opens a pane in a session of its own, or beside the pane `beside`.
   * `command` is an argument list, or a string for `sh -c`; without one the pane holds an interactive shell.
   */
  function open(
    command = ["/bin/sh", "-i"],
    { cwd = env.HOME, variables = {}, width = 120, height = 40, beside } = {},
  ) {
    const place = beside ? ["split-window", "-t", beside.target] : ["new-session", "-x", `${width}`, "-y", `${height}`];
    // tmux hands a lone word to the shell, so `env` goes first even with nothing to set.
    const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
    const words = typeof command === "string" ? ["/bin/sh", "-c", command] : command;
    const program = ["/usr/bin/env", ...settings, ...words].map((word) => word.replace(/;$/, "\\;"));
    const folder = cwd.replaceAll("#", "##");
    const [target, pid] = run([...place, "-d", "-P", "-F", "#{pane_id} #{pane_pid}", "-c", folder, ...program]).split(
      " ",
    );
    const format = (text) => run(["display-message", "-p", "-t", target, text]).replace(/\n$/, "");
    return {
      /** tmux's own id, such as `%3`. */
      target,
      /** slashwire's id, such as `tmux:3` or `work/tmux:3`. */
      id: `${socket === "default" ? "" : `${socket}/`}tmux:${target.slice(1)}`,
      pid: Number(pid),
      capture: ({ ansi = false } = {}) => run(["capture-pane", "-p", ...(ansi ? ["-e"] : []), "-t", target]),
      /** Expands a tmux format, such as `#{pane_title}`. */
      format,
      title: () => format("#{pane_title}"),
      showsCursor: () => format("#{cursor_flag}") === "1",
      resize: (columns, rows) => void run(["resize-window", "-t", target, "-x", `${columns}`, "-y", `${rows}`]),
      /** Scrolls the desk's view back. */
      scrollUp: () => void run(["copy-mode", "-u", "-t", target]),
      /** Presses keys by their tmux names, such as `Enter` or `C-z`. */
      keys: (...keys) => void run(["send-keys", "-t", target, ...keys]),
      /** Types text as it is, or as one bracketed paste. */
      type: (text, { bracketed = false } = {}) =>
        void run(
          ["load-buffer", "-", ";", "paste-buffer", "-d", "-r", ...(bracketed ? ["-p"] : []), "-t", target],
          text,
        ),
      close: () => void run(["kill-pane", "-t", target]),
    };
  }

  /** Returns a function that tells how many writes the panes have had since. tmux has two ways to write. */
  function countWrites() {
    for (const command of ["paste-buffer", "send-keys"]) run(["set-hook", "-g", `after-${command}`, "set -ga @in ."]);
    return () => run(["show-options", "-gqv", "@in"]).trim().length;
  }

  run(START_EMPTY);
  onEnd(kill);
  return { socket, run, open, countWrites, kill };
}
