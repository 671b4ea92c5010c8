import { agentGone, type Machine, qualifiedId } from "../multiplexer.ts";
import type { Container } from "../pane.ts";
import type { HerdrClient } from "./client.ts";

/** Herdr cannot give a pane another process and keep its id, so there is no `replace`. */
export function herdrContainer(herdr: HerdrClient, id: string, root: number, machine: Machine): Container {
  return {
    id: qualifiedId(herdr.session, id),
    root,
    processes: machine.processes,
    text: async () => (await herdr.callPane("pane.read", id, { source: "visible", format: "ansi" }))?.read.text ?? "",
    takesInput: async () => true,
    async enter(line) {
      if (!(await herdr.callPane("pane.send_text", id, { text: `${line}\n` }))) throw agentGone();
    },
    close: async () => void (await herdr.callPane("pane.close", id)),
  };
}

/** In a workspace of its own. Only a layout can name a pane's command, so one replaces the workspace's first tab. */
export async function openPane(
  herdr: HerdrClient,
  command: string[],
  cwd: string,
  machine: Machine,
): Promise<Container> {
  const { root_pane: first } = await herdr.call("workspace.create", { cwd, focus: false });
  try {
    const tab = { tab_id: first.tab_id, focus: false, root: { type: "pane", cwd, command } };
    const id = (await herdr.call("layout.apply", tab)).layout.root.pane_id;
    const root = (await herdr.callPane("pane.process_info", id))?.process_info.shell_pid;
    return herdrContainer(herdr, id, root ?? 0, machine);
  } catch (error) {
    await herdr.call("workspace.close", { workspace_id: first.workspace_id }).catch(() => {});
    throw error;
  }
}
