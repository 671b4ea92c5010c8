import { loginVariables } from "../../system/login-shell.ts";
import { runProgram } from "../../system/programs.ts";
import { DEFAULT_SESSION, type Machine, qualifiedId } from "../multiplexer.ts";
import type { Container } from "../pane.ts";
import type { TmuxClient } from "./client.ts";
import { pasteInto } from "./terminal.ts";

/** A session of its own moves nothing at the desk. With no client, it would be only 80 by 24. */
const NEW_SESSION = ["new-session", "-d", "-x", "120", "-y", "40", "-P", "-F", "#{pane_id} #{pane_pid}", "-c", "/"];

/** To tmux, a semicolon at the end of an argument ends the command. */
const asArguments = (words: string[]): string[] => words.map((word) => word.replace(/;$/, "\\;"));

export const paneId = (session: string, target: string): string => qualifiedId(session, target.replace("%", "tmux:"));

export function tmuxContainer(tmux: TmuxClient, target: string, root: number, machine: Machine): Container {
  return {
    id: paneId(tmux.session, target),
    root,
    processes: machine.processes,
    text: () => tmux.run(["capture-pane", "-p", "-J", "-t", target]),
    takesInput: async () =>
      (await tmux.run(["display-message", "-p", "-t", target, "#{pane_input_off}"])).trim() === "0",
    enter: (line) => pasteInto(tmux, target, `${line}\n`, "-r"),
    replace: async (command) => void (await tmux.run(["respawn-pane", "-k", "-t", target, ...asArguments(command)])),
    close: async () => void (await tmux.run(["kill-pane", "-t", target])),
  };
}

export async function openPane(tmux: TmuxClient, command: string[], machine: Machine): Promise<Container> {
  return opened(tmux, await tmux.run([...NEW_SESSION, ...asArguments(command)]), machine);
}

/** Starts the default server, which `tmux` is the client of, with this as its first pane. */
export async function openFirstPane(tmux: TmuxClient, command: string[], machine: Machine): Promise<Container> {
  const { env } = machine;
  const start = ["tmux", "-u", "-L", DEFAULT_SESSION, ...NEW_SESSION, ...asArguments(command)] as const;
  // Stopping a systemd service ends all that it has started, unless that has a scope of its own.
  const scope = ["systemd-run", "--user", "--scope", "--quiet"] as const;
  const options = { variables: loginVariables(env) };
  const hasScopes =
    env.INVOCATION_ID && (await runProgram([...scope, "true"], env, options).catch(() => undefined))?.ok;
  // systemd-run would expand the variables in the command, so only the server starts under it.
  const keptAlive = ["start-server", ";", "set-option", "-s", "exit-empty", "off"];
  if (hasScopes) await runProgram([...scope, "tmux", "-L", DEFAULT_SESSION, ...keptAlive], env, options);
  const { ok, stdout, stderr } = await runProgram(start, env, options);
  if (!ok) throw new Error(`tmux failed: ${stderr.trim()}`);
  return opened(tmux, stdout, machine);
}

function opened(tmux: TmuxClient, printed: string, machine: Machine): Container {
  const [, target, pid] = /^(%\d+) (\d+)$/m.exec(printed) ?? [];
  if (!target) throw new Error("tmux did not say which pane it opened.");
  return tmuxContainer(tmux, target, Number(pid), machine);
}
