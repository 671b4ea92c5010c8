// Switching the agent's permission or plan mode.
import { ApiError } from "../../shared/errors.ts";
import type { ModeRequest, ScreenReply } from "../../shared/screen.ts";
import { busyRefusal, refusalFor, requireKind } from "./refusals.ts";
import { type GuardedTerminal, REACTION_MS, type Typing } from "./terminal.ts";
import { modesOf, screenReply, type View } from "./view.ts";

export function modeSwitch(terminal: GuardedTerminal, { mode }: ModeRequest): Typing<ScreenReply> {
  const { pane } = terminal;
  requireKind(pane);
  const modeIn = ({ reading }: View): string | undefined => (reading.state === "composer" ? reading.mode : undefined);

  async function check(): Promise<{ key: string; modes: string[] }> {
    const { nextMode: key } = await terminal.readKeys();
    const view = await terminal.look();
    const current = modeIn(view);
    if (view.reading.state !== "composer") throw refusalFor(view.reading, true);
    if (!key || current === undefined)
      throw new ApiError("pane_not_ready", "This agent shows no mode that a key switches.");
    const modes = await modesOf(pane, current);
    if (!modes.includes(mode)) throw new ApiError("bad_request", `mode: expected one of ${modes.join(", ")}`);
    // On the way, a working agent would act under modes that nobody chose.
    const isNear = mode === current || mode === modes[(modes.indexOf(current) + 1) % modes.length];
    if (!isNear && (await screenReply(pane, view)).status !== "idle") throw busyRefusal();
    return { key, modes };
  }

  async function type(): Promise<ScreenReply> {
    const { key, modes } = await check();
    let view = await terminal.latest();
    const first = modeIn(view);
    // A few more than are known, since plugins and accounts add modes.
    for (let presses = 0; modeIn(view) !== mode; presses++) {
      const from = modeIn(view);
      const hasMoved = (now: View): boolean => modeIn(now) !== from && modeIn(now) !== undefined;
      const isHopeless = from === undefined || (presses > 0 && from === first) || presses > 2 * modes.length;
      if (
        isHopeless ||
        !(await terminal.press(key, (now) => modeIn(now) === from)) ||
        !hasMoved(await terminal.watch(REACTION_MS, hasMoved))
      ) {
        throw new ApiError(
          "pane_not_ready",
          `The agent did not switch to ${mode}. It is in ${modeIn(await terminal.latest()) ?? "another screen"}.`,
        );
      }
      view = await terminal.latest();
    }
    return screenReply(pane, view);
  }

  return { check, type };
}
