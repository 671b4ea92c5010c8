import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Environment } from "../../system/programs.ts";
import {
  DEFAULT_SESSION,
  type Machine,
  type Multiplexer,
  notAnAgent,
  qualifiedId,
  type Session,
} from "../multiplexer.ts";
import type { Pane, Survey } from "../pane.ts";
import { sessionNames } from "../sockets.ts";
import { HerdrClient, HerdrError, soonest } from "./client.ts";
import { herdrContainer, openPane } from "./container.ts";
import type { Occupant } from "./occupant.ts";
import { occupantOf } from "./occupant.ts";
import type { PaneInfo, ProcessInfo, Result } from "./replies.ts";
import { herdrTerminal, OLDEST_VERSION, readScreen } from "./terminal.ts";

const SOCKET = "herdr.sock";
const SESSION_NAME = /^[\w.-]{1,64}$/;
/** Not `pane.agent_status_changed`, for which Herdr would poll each pane ten times a second. */
const EVENTS = ["pane.created", "pane.closed", "pane.updated", "pane.exited", "pane.agent_detected"];

export const herdr: Multiplexer = {
  name: "Herdr",
  versionCommand: ["herdr", "--version"],
  oldestVersion: OLDEST_VERSION,
  // Ids are opaque, and Herdr also accepts aliases such as `w1-2` and `p_7`.
  idPattern: /^(?!tmux:)[A-Za-z\d][\w-]*(:\w+)?$/,
  sessions: (machine) => sockets(machine.env).map(([name, path]) => session(new HerdrClient(name, path), machine)),
};

/** Each session's name and socket. */
function sockets(env: Environment): [string, string][] {
  const config = join(env.XDG_CONFIG_HOME || join(env.HOME || homedir(), ".config"), "herdr");
  const folder = join(config, "sessions");
  const names = sessionNames(folder, (entry) => !entry.isFile() && SESSION_NAME.test(entry.name));
  const named = names
    .filter((name) => name !== DEFAULT_SESSION)
    .map((name): [string, string] => [name, resolve(folder, name, SOCKET)]);
  // A named session's panes inherit this variable too, and ids must not depend on where slashwire was started.
  const given = env.HERDR_SOCKET_PATH && resolve(env.HERDR_SOCKET_PATH);
  const main = given && !named.some(([, path]) => path === given) ? given : join(config, SOCKET);
  return existsSync(main) ? [[DEFAULT_SESSION, main], ...named] : named;
}

function session(client: HerdrClient, machine: Machine): Session {
  const version = async (): Promise<string> => (await client.call("ping")).version;
  const shellsOf = (infos: ProcessInfo[]): number[] => infos.flatMap((info) => info.shell_pid ?? []);

  /** Empty if the pane has closed, or if Herdr is too old for the method. */
  async function processInfo(id: string): Promise<ProcessInfo> {
    try {
      return (await client.callPane("pane.process_info", id))?.process_info ?? {};
    } catch (error) {
      if (error instanceof HerdrError && error.code === "invalid_request") return {};
      throw error;
    }
  }

  function toPane(pane: PaneInfo, { instance, kind, launch, process }: Occupant): Pane {
    const reported = { status: pane.agent_status, session: pane.agent_session?.value };
    return { id: qualifiedId(client.session, pane.pane_id), instance, kind, launch, process, reported };
  }

  async function find(given: string): Promise<Pane | undefined> {
    const [got, info, running] = await Promise.all([
      soonest(() => client.callPane("pane.get", given)),
      soonest(() => processInfo(given)),
      soonest(version),
    ]);
    if (!got) return undefined;
    const id = qualifiedId(client.session, got.pane.pane_id);
    const occupant = await occupantOf(got.pane, info, await machine.processes.tree(shellsOf([info])), machine.env);
    if (!occupant) throw notAnAgent(id);
    const terminal = herdrTerminal(client, { pane: got.pane, occupant, version: running }, machine);
    const root = occupant.path && info.shell_pid;
    const container = root ? herdrContainer(client, got.pane.pane_id, root, machine) : undefined;
    return { ...toPane(got.pane, occupant), terminal, container };
  }

  async function list(): Promise<Pane[]> {
    const [{ panes }, { workspaces }] = await Promise.all([client.call("pane.list"), client.call("workspace.list")]);
    const inspected = await Promise.all(
      panes.map(async (pane) => {
        const labelled = pane.agent ? readScreen(client, pane) : undefined;
        const [info, shown] = await Promise.all([processInfo(pane.pane_id), labelled]);
        return { pane, info, shown };
      }),
    );
    const tree = await machine.processes.tree(shellsOf(inspected.map(({ info }) => info)));
    const found = inspected.map(async ({ pane, info, shown }): Promise<Pane | []> => {
      const occupant = await occupantOf(pane, info, tree, machine.env);
      if (!occupant) return [];
      const ansi = shown ?? (await readScreen(client, pane)) ?? "";
      const label = labelOf(pane, workspaces);
      return { ...toPane(pane, occupant), label, screen: { ansi, title: pane.terminal_title ?? "" } };
    });
    return (await Promise.all(found)).flat();
  }

  async function survey(): Promise<Survey> {
    const [{ panes }, { workspaces }] = await Promise.all([client.call("pane.list"), client.call("workspace.list")]);
    return panes.map((pane) => ({
      id: qualifiedId(client.session, pane.pane_id),
      label: labelOf(pane, workspaces),
      mark: JSON.stringify(pane),
    }));
  }

  const subscribe: Session["subscribe"] = (onEvent, ended) => client.subscribe(EVENTS, onEvent, ended);
  const open: Session["open"] = (command, folder) => openPane(client, command, folder, machine);
  return { name: client.session, find, list, survey, subscribe, version, open };
}

function labelOf(pane: PaneInfo, workspaces: Result<"workspace.list">["workspaces"]): string | undefined {
  return pane.label ?? workspaces.find(({ workspace_id }) => workspace_id === pane.workspace_id)?.label;
}
