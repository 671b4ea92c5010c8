import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Screen } from "../../screen/reading.ts";
import { type AgentProcess, findAgent, isListening } from "../agent-process.ts";
import { DEFAULT_SESSION, type Machine, type Multiplexer, notAnAgent, type Session } from "../multiplexer.ts";
import { type Container, type Pane, type Survey, withoutScreen } from "../pane.ts";
import { sessionNames } from "../sockets.ts";
import { asGiven, recordFormat, TmuxClient } from "./client.ts";
import { openFirstPane, openPane, paneId, tmuxContainer } from "./container.ts";
import { captureScreens, SCREEN_FIELDS, tmuxTerminal, toScreen } from "./terminal.ts";

const PANE_FIELDS = ["pane_id", "pane_pid", "pane_dead", "version", "session_name", "window_name"];
const SURVEY_FIELDS = [
  "pane_id",
  "window_activity",
  "pane_current_command",
  "pane_dead",
  "session_name",
  "window_name",
];

interface TmuxPane {
  target: string;
  root: number;
  label: string;
  screen: Screen;
  agent?: AgentProcess;
}

/** Each socket is a session. $TMUX plays no part, so ids do not depend on where slashwire was started. */
export const tmux: Multiplexer = {
  name: "tmux",
  versionCommand: ["tmux", "-V"],
  oldestVersion: "3.2",
  idPattern: /^tmux:(0|[1-9]\d{0,8})$/,
  sessions(machine) {
    const folder = socketFolder(machine);
    if (!isPrivate(folder)) return [];
    const names = sessionNames(folder, (entry) => entry.isSocket() && !/[\s\p{Cc}]/u.test(entry.name));
    return names.map((name) => session(new TmuxClient(name, join(folder, name), machine.env), machine));
  },
};

/** For a machine on which no server is running. */
export function startTmux(command: string[], machine: Machine): Promise<Container> {
  const client = new TmuxClient(DEFAULT_SESSION, join(socketFolder(machine), DEFAULT_SESSION), machine.env);
  return openFirstPane(client, command, machine);
}

function socketFolder({ env }: Machine): string {
  return join(env.TMUX_TMPDIR || "/tmp", `tmux-${process.getuid?.()}`);
}

/** tmux's own rule. A client obeys its server, so a socket that another user could have put there is never opened. */
function isPrivate(folder: string): boolean {
  const stats = lstatSync(folder, { throwIfNoEntry: false });
  return stats?.isDirectory() === true && stats.uid === process.getuid?.() && (stats.mode & 0o007) === 0;
}

function session(client: TmuxClient, machine: Machine): Session {
  const { env, processes } = machine;
  const idOf = (target: string): string => paneId(client.session, target);

  /** `selection` picks the panes, and `then` may add a command whose output is their screen. */
  async function panes(selection: string[], then: string[] = []): Promise<TmuxPane[]> {
    const { format, parse } = recordFormat([...PANE_FIELDS, ...SCREEN_FIELDS]);
    const printed = parse(await client.run(["list-panes", ...selection, "-F", format, ...then]));
    // A window that is linked into several of tmux's own sessions is printed once for each.
    const records = [...new Map(printed.map((record) => [record[0], record])).values()];
    const tree = await processes.tree(records.map(([, pid]) => Number(pid)));
    return Promise.all(
      records.map(async ([target = "", pid, dead, version = "", sessionName, windowName, ...shown]) => {
        const agent = dead === "1" ? undefined : await findAgent(tree, Number(pid), env);
        const label = asGiven(`${sessionName}:${windowName}`, "name", version);
        return {
          target,
          root: Number(pid),
          label,
          screen: toScreen(shown),
          agent: agent?.interactive ? agent : undefined,
        };
      }),
    );
  }

  /** A suspended agent's screen says nothing about it. */
  function toPane({ target, label, screen }: TmuxPane, { instance, kind, launch, process, path }: AgentProcess): Pane {
    const pane = { id: idOf(target), instance, kind, launch, label, process, screen };
    return path.every(({ running }) => running) ? pane : withoutScreen(pane);
  }

  async function find(id: string): Promise<Pane | undefined> {
    const target = id.replace("tmux:", "%");
    const selection = ["-t", target, "-f", `#{==:#{pane_id},${target}}`];
    const [pane] = await panes(selection, [";", "capture-pane", "-p", "-e", "-t", target]);
    if (!pane) return undefined;
    const { agent } = pane;
    if (!agent) throw notAnAgent(idOf(target));
    return {
      ...toPane(pane, agent),
      terminal: tmuxTerminal(client, target, () => isListening(processes, agent.path)),
      container: tmuxContainer(client, target, pane.root, machine),
    };
  }

  async function list(): Promise<Pane[]> {
    const found = (await panes(["-a"])).filter(({ agent }) => agent);
    const screens = await captureScreens(
      client,
      found.map(({ target }) => target),
    );
    return found.flatMap((pane) => {
      const screen = screens.get(pane.target);
      return screen && pane.agent ? toPane({ ...pane, screen }, pane.agent) : [];
    });
  }

  async function survey(): Promise<Survey> {
    const { format, parse } = recordFormat(SURVEY_FIELDS);
    const second = Math.floor(Date.now() / 1000);
    const records = parse(await client.run(["list-panes", "-a", "-F", format]));
    return records.map(([target = "", activity, ...rest]) => ({
      id: idOf(target),
      // Activity is kept in whole seconds, so more may yet come under the same number.
      mark: [activity, Number(activity) >= second, ...rest].join(),
    }));
  }

  const version = async (): Promise<string> => (await client.run(["display-message", "-p", "#{version}"])).trim();
  return { name: client.session, find, list, survey, version, open: (command) => openPane(client, command, machine) };
}
