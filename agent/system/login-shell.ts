// The user's own shell, whose start-up files give an agent its PATH and its keys. A service has neither.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { userInfo } from "node:os";
import { basename } from "node:path";
import { type Environment, searchPath } from "./programs.ts";

/** They all take `-l -i -c`, and the few words of script below. */
const SHELL = /^-?(sh|ash|bash|dash|m?ksh|zsh|fish)$/;
const LOGIN_VARIABLES =
  /^(HOME|USER|LOGNAME|LANG|LC_\w+|TMPDIR|TMUX_TMPDIR|XDG_\w+|ZDOTDIR|SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS)$/;
/** Parts the agent's last words from the greeting of the shell that follows. */
export const AGENT_ENDED = "[the agent has ended]";
const STARTUP_MS = 5_000;

/** The folder travels in a variable, so no shell reads its name. It is entered last, since a profile may `cd`. */
const agentScript = (command: string): string =>
  `cd "$SLASHWIRE_FOLDER" && ${command}; echo "${AGENT_ENDED}"; exec "$SHELL" -l`;

export const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

function shellOf(host: Environment): string {
  const shell = host.SHELL || userInfo().shell || "";
  return SHELL.test(basename(shell)) ? shell : "/bin/sh";
}

/** What a login would begin with. The host's other variables are its own. */
export function loginVariables(host: Environment): Environment {
  const kept = Object.entries(host).filter(([name]) => LOGIN_VARIABLES.test(name));
  return { ...Object.fromEntries(kept), PATH: searchPath(host), SHELL: shellOf(host) };
}

/** Runs `command` as if it had been typed in a new terminal, and leaves a shell there when it ends. */
export function inLoginShell(host: Environment, command: string, folder: string): string[] {
  const shell = shellOf(host);
  return [
    "/usr/bin/env",
    `SHELL=${shell}`,
    `SLASHWIRE_FOLDER=${folder}`,
    shell,
    "-l",
    "-i",
    "-c",
    agentScript(command),
  ];
}

/** Whether this is a shell that reads commands from its terminal, or will once the agent `command` has ended. */
export function takesCommands([program = "", ...args]: string[], command: string): boolean {
  if (!SHELL.test(basename(program))) return false;
  if (args.join(" ") === `-l -i -c ${agentScript(command)}`) return true;
  return args.every(
    (arg, at) => /^(-[abd-z]+|--(?!command)[\w-]+)$/.test(arg) || /^--(rc|init-)file$/.test(`${args[at - 1]}`),
  );
}

/** Those of `commands` that the login shell finds. All of them, if it does not get as far as telling. */
export async function installedAmong(host: Environment, commands: string[]): Promise<string[]> {
  const checks = commands.map((command) => `command -v ${command} >/dev/null && echo "<has ${command}>"`);
  // In a session of its own, or an interactive shell would take over the host's terminal.
  const shell = spawn(shellOf(host), ["-l", "-i", "-c", [...checks, 'echo "<done>"'].join("; ")], {
    env: loginVariables(host),
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
    timeout: STARTUP_MS,
    killSignal: "SIGKILL",
  });
  let printed = "";
  const hasTold = new Promise((resolve) => {
    shell.stdout.on("data", (chunk) => {
      printed = printed.slice(-4096) + chunk;
      if (printed.includes("<done>")) resolve(undefined);
    });
  });
  // A daemon that a profile starts can hold the output open for good.
  await Promise.race([hasTold, once(shell, "close", { signal: AbortSignal.timeout(STARTUP_MS) }).catch(() => {})]);
  shell.stdout.destroy();
  return printed.includes("<done>") ? commands.filter((command) => printed.includes(`<has ${command}>`)) : commands;
}
