import { ApiError } from "../../../shared/errors.ts";
import { bytesOf } from "../../screen/keys.ts";
import { isOlder } from "../../system/programs.ts";
import { isListening } from "../agent-process.ts";
import { agentGone, type Machine, rethrowFromRead, rethrowFromWrite } from "../multiplexer.ts";
import type { Terminal } from "../pane.ts";
import type { HerdrClient } from "./client.ts";
import { type Occupant, reportedOccupant } from "./occupant.ts";
import type { PaneInfo } from "./replies.ts";

export const OLDEST_VERSION = "0.8.2";

/** Herdr sends these as the agent has asked for them. It has no name for some others, and drops Shift from some. */
const HERDR_KEYS = /^(enter|esc|tab|space|backspace|up|down|left|right|\d)$/;

interface FoundPane {
  pane: PaneInfo;
  occupant: Occupant;
  version: string;
}

/** Undefined if the pane has closed. Reading any other source can scroll the agent with wheel events. */
export async function readScreen(herdr: HerdrClient, id: string): Promise<string | undefined> {
  return (await herdr.callPane("pane.read", id, { source: "visible", format: "ansi" }))?.read.text;
}

export function herdrTerminal(herdr: HerdrClient, { pane, occupant, version }: FoundPane, machine: Machine): Terminal {
  const id = pane.pane_id;

  async function isReportedPresent(): Promise<boolean> {
    const [got, processes] = await Promise.all([
      herdr.callPane("pane.get", id),
      herdr.callPane("pane.process_info", id),
    ]);
    const now = got && processes && reportedOccupant(got.pane, processes.process_info, machine.env);
    return now?.pid !== undefined && now.instance === occupant.instance;
  }

  async function send(
    method: "pane.send_input" | "pane.send_text",
    input: { text: string } | { keys: string[] },
    lastCheck?: () => void,
  ): Promise<void> {
    if (isOlder(version, OLDEST_VERSION)) {
      throw new ApiError("pane_not_ready", `Typing needs Herdr ${OLDEST_VERSION} or later, and this is ${version}.`);
    }
    // Asking Herdr again would put 100 ms between the caller's last look at the screen and the key.
    if (occupant.status ? !(await isListening(machine.processes, occupant.status)) : !occupant.pid) throw agentGone();
    lastCheck?.();
    // Unlike `agent.prompt`, this adds no Enter of its own.
    if (!(await herdr.callPane(method, id, input).catch(rethrowFromWrite))) throw agentGone();
  }

  return {
    async read() {
      const [ansi, now, reportedPresent] = await Promise.all([
        readScreen(herdr, id),
        herdr.callPane("pane.get", id),
        occupant.status ? undefined : isReportedPresent(),
      ]).catch(rethrowFromRead);
      const present = occupant.status ? await isListening(machine.processes, occupant.status) : reportedPresent;
      if (!present || ansi === undefined || now?.pane.terminal_id !== pane.terminal_id) throw agentGone();
      return { ansi, title: now.pane.terminal_title ?? "" };
    },
    paste: async (text, lastCheck) => (text ? send("pane.send_input", { text }, lastCheck) : undefined),
    press: (key, times = 1, lastCheck) =>
      HERDR_KEYS.test(key)
        ? send("pane.send_input", { keys: Array(times).fill(key) }, lastCheck)
        : send("pane.send_text", { text: (bytesOf(key) ?? "").repeat(times) }, lastCheck),
  };
}
