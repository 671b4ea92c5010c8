// A real tmux server that belongs to one test.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";

const START_EMPTY = ["-f", "/dev/null", "start-server", ";", "set-option", "-s", "exit-empty", "off"];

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
    return {
      /** tmux's own id, such as `%3`. */
      target,
      /** slashwire's id, such as `tmux:3` or `work/tmux:3`. */
      id: `${socket === "default" ? "" : `${socket}/`}tmux:${target.slice(1)}`,
      pid: Number(pid),
      capture: ({ ansi = false } = {}) => run(["capture-pane", "-p", ...(ansi ? ["-e"] : []), "-t", target]),
      /** Expands a tmux format, such as `#{pane_title}`. */
      format: (format) => run(["display-message", "-p", "-t", target, format]).replace(/\n$/, ""),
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

  run(START_EMPTY);
  onEnd(kill);
  return { socket, run, open, kill };
}
