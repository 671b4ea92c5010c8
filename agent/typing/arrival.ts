// Waiting for an agent that has just been started.
import { setTimeout as pause } from "node:timers/promises";
import { stripVTControlCharacters } from "node:util";
import { ApiError } from "../../shared/errors.ts";
import type { ScreenReply } from "../../shared/screen.ts";
import { findKind } from "../kinds/registry.ts";
import type { Container, Pane, Panes } from "../panes/pane.ts";
import { AGENT_ENDED } from "../system/login-shell.ts";
import { screenReply } from "./view.ts";

export const POLL_MS = 150;
const LAST_LINES = 3;

export interface Arrival {
  pane: Pane;
  screen: ScreenReply;
}

export interface Expectation {
  isExpected(pane: Pane): boolean;
  /** Whether whatever was started is over. */
  hasEnded(): Promise<boolean>;
  /** Epoch milliseconds. */
  deadline: number;
}

/** The agent once it shows its prompt or a question, or as it is at the deadline. Throws `start_failed` if there is none. */
export async function awaitAgent(panes: Panes, container: Container, expected: Expectation): Promise<Arrival> {
  for (;;) {
    const isLate = Date.now() > expected.deadline;
    // Its launcher may be found first, and hand over in the middle of a look.
    const pane = await panes.find(container.id, "run").catch(() => undefined);
    const screen = pane && expected.isExpected(pane) ? await screenReply(pane).catch(() => undefined) : undefined;
    if (pane && screen && (isLate || isReady(pane, screen))) return { pane, screen };
    if (isLate || (!screen && (await expected.hasEnded()))) throw await startFailed(container);
    await pause(POLL_MS);
  }
}

function isReady({ kind }: Pane, { status, text }: ScreenReply): boolean {
  if (status === "blocked") return true;
  return status !== "unknown" && status !== "working" && !findKind(kind)?.launcher?.startingScreen?.test(text);
}

/** A device cannot look at a pane that has no agent, so it is told what that shows. */
async function startFailed(container: Container): Promise<ApiError> {
  const [text = ""] = stripVTControlCharacters(await container.text().catch(() => "")).split(AGENT_ENDED);
  const lines = text.split("\n").filter((line) => /\p{L}/u.test(line));
  const shown = lines.slice(-LAST_LINES).join(" ").replace(/\s+/g, " ").trim();
  return new ApiError("start_failed", `The agent did not start.${shown && ` Its pane showed: ${shown}`}`);
}
