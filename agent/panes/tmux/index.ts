import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { PaneSummary } from "../../../shared/listing.ts";
import { type AgentProcess, findAgent, isListening } from "../agent-process.ts";
import { type Machine, type Multiplexer, notAnAgent, qualifiedId, type Session } from "../multiplexer.ts";
import type { Pane } from "../pane.ts";
import { sessionNames } from "../sockets.ts";
import { statusOf } from "../status.ts";
import { recordFormat, TmuxClient } from "./client.ts";
import { captureScreens, tmuxTerminal } from "./terminal.ts";

interface TmuxPane {
  target: string;
  label: string;
  agent?: AgentProcess;
}

/** Each socket is a session. $TMUX plays no part, so ids do not depend on where slashwire was started. */
export const tmux: Multiplexer = {
  name: "tmux",
  versionCommand: ["tmux", "-V"],
  oldestVersion: "3.2",
  idPattern: /^tmux:(0|[1-9]\d{0,8})$/,
  sessions(machine) {
    const folder = join(machine.env.TMUX_TMPDIR || "/tmp", `tmux-${process.getuid?.()}`);
    if (!isPrivate(folder)) return [];
    const names = sessionNames(folder, (entry) => entry.isSocket() && !/[\s\p{Cc}]/u.test(entry.name));
    return names.map((name) => session(new TmuxClient(name, join(folder, name), machine.env), machine));
  },
};

/** tmux's own rule. A client obeys its server, so a socket that another user could have put there is never opened. */
function isPrivate(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === process.getuid?.() && (stats.mode & 0o007) === 0;
}

function session(client: TmuxClient, { env, processes }: Machine): Session {
  const idOf = (target: string): string => qualifiedId(client.session, target.replace("%", "tmux:"));

  async function panes(selection: string[]): Promise<TmuxPane[]> {
    const { format, parse } = recordFormat(["pane_id", "pane_pid", "pane_dead", "session_name", "window_name"]);
    const printed = parse(await client.run(["list-panes", ...selection, "-F", format]));
    // A window that is linked into several of tmux's own sessions is printed once for each.
    const records = [...new Map(printed.map((record) => [record[0], record])).values()];
    const tree = await processes.tree(records.map(([, pid]) => Number(pid)));
    return Promise.all(
      records.map(async ([target = "", pid, dead, sessionName, windowName]) => {
        const agent = dead === "1" ? undefined : await findAgent(tree, Number(pid), env);
        return { target, label: `${sessionName}:${windowName}`, agent: agent?.interactive ? agent : undefined };
      }),
    );
  }

  async function find(id: string): Promise<Pane | undefined> {
    const target = id.replace("tmux:", "%");
    const [pane] = await panes(["-t", target, "-f", `#{==:#{pane_id},${target}}`]);
    if (!pane) return undefined;
    if (!pane.agent) throw notAnAgent(idOf(target));
    const { instance, kind, launch, status } = pane.agent;
    const terminal = tmuxTerminal(client, target, () => isListening(processes, status));
    return { id: idOf(target), instance, kind, launch, pid: status.pid, terminal };
  }

  async function list(): Promise<PaneSummary[]> {
    const found = (await panes(["-a"])).flatMap(({ agent, ...pane }) => (agent ? { ...pane, ...agent } : []));
    const screens = await captureScreens(
      client,
      found.map(({ target }) => target),
    );
    return found.flatMap(({ target, label, instance, kind, launch, status: { running } }) => {
      const screen = screens.get(target);
      if (!screen) return [];
      const status = running ? statusOf(kind, screen) : "unknown";
      return { pane: idOf(target), instance, agent_kind: kind, cwd: launch.cwd, label, status };
    });
  }

  const version = async (): Promise<string> => (await client.run(["display-message", "-p", "#{version}"])).trim();
  return { name: client.session, find, list, version };
}
