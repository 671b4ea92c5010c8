import { isDeepStrictEqual } from "node:util";
import { ApiError } from "../../../shared/errors.ts";
import { bytesOf } from "../../screen/keys.ts";
import type { Screen } from "../../screen/reading.ts";
import { isOlder } from "../../system/programs.ts";
import { isListening } from "../agent-process.ts";
import { agentGone, type Machine, rethrowFromRead, rethrowFromWrite } from "../multiplexer.ts";
import type { Terminal } from "../pane.ts";
import { type HerdrClient, soonest } from "./client.ts";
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

/**
 * `visible` is whatever the desk has scrolled to, and the last rows of `recent` are the live screen.
 * Only as `ansi` is that harmless: for plain text, Herdr may scroll the agent with wheel events.
 */
function liveScreen({ scroll }: PaneInfo): object {
  const rows = scroll?.offset_from_bottom ? { source: "recent", lines: scroll.viewport_rows } : { source: "visible" };
  return { ...rows, format: "ansi" };
}

/** What a pane shows now, given how it was last seen. Undefined if it has closed. */
export async function readScreen(herdr: HerdrClient, pane: PaneInfo): Promise<string | undefined> {
  return (await herdr.callPane("pane.read", pane.pane_id, liveScreen(pane)))?.read.text;
}

export function herdrTerminal(herdr: HerdrClient, { pane, occupant, version }: FoundPane, machine: Machine): Terminal {
  const id = pane.pane_id;
  let lastSeen = pane;

  async function isReportedPresent(): Promise<boolean> {
    const [got, processes] = await Promise.all([
      soonest(() => herdr.callPane("pane.get", id)),
      soonest(() => herdr.callPane("pane.process_info", id)),
    ]);
    const now = got && processes && reportedOccupant(got.pane, processes.process_info, machine.env);
    return now?.pid !== undefined && now.instance === occupant.instance;
  }

  async function read(): Promise<Screen> {
    const before = lastSeen;
    const [ansi, now, reportedPresent] = await Promise.all([
      soonest(() => readScreen(herdr, before)),
      soonest(() => herdr.callPane("pane.get", id)),
      occupant.path ? undefined : isReportedPresent(),
    ]).catch(rethrowFromRead);
    const present = occupant.path ? await isListening(machine.processes, occupant.path) : reportedPresent;
    if (!present || ansi === undefined || now?.pane.terminal_id !== pane.terminal_id) throw agentGone();
    lastSeen = now.pane;
    const askedRightly = isDeepStrictEqual(liveScreen(before), liveScreen(now.pane));
    return askedRightly ? { ansi, title: now.pane.terminal_title ?? "" } : read();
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
    if (occupant.path ? !(await isListening(machine.processes, occupant.path)) : !occupant.pid) throw agentGone();
    lastCheck?.();
    // Unlike `agent.prompt`, this adds no Enter of its own.
    if (!(await herdr.callPane(method, id, input).catch(rethrowFromWrite))) throw agentGone();
  }

  return {
    read,
    paste: async (text, lastCheck) => (text ? send("pane.send_input", { text }, lastCheck) : undefined),
    press: (key, times = 1, lastCheck) =>
      HERDR_KEYS.test(key)
        ? send("pane.send_input", { keys: Array(times).fill(key) }, lastCheck)
        : send("pane.send_text", { text: (bytesOf(key) ?? "").repeat(times) }, lastCheck),
  };
}
