// The one routine that types a command or a prompt into a pane, whatever the multiplexer.
import type { ScreenReply } from "../../shared/running.ts";
import { isBuiltin } from "../kinds/entry.ts";
import { vetted } from "../kinds/hazards.ts";
import type { Submission, Tui } from "../kinds/tui.ts";
import type { Pane } from "../panes/pane.ts";
import { withKeyboard } from "./keyboard.ts";
import { refusalFor, requireKind } from "./refusals.ts";
import { isStale, reloadAndWriteName } from "./reload.ts";
import { Typist } from "./typist.ts";
import { settled, watch } from "./view.ts";

export type { Submission };

/** After this long no Enter is pressed, so that a request which did not wait is answered within its deadline. */
const TYPING_MS = 18_000;
/** A screen may be caught in the middle of a redraw. */
const REDRAW_MS = 1_000;

/** `beforeTyping` is awaited once, when the guards have passed and before the first key. */
export async function deliver(
  pane: Pane,
  request: Submission,
  beforeTyping: () => Promise<void>,
): Promise<ScreenReply> {
  const deadline = Date.now() + TYPING_MS;
  const kind = requireKind(pane);
  const { tui } = kind;
  const submission = vetted(kind, request);
  const needsReload = submission.type === "command" && isStale(pane, tui, submission.entry);
  const isQueued = !needsReload && queues(tui, submission);

  await requireReady(pane, isQueued);
  await beforeTyping();
  // That was a trip to the hub, and the screen may have changed meanwhile.
  await requireReady(pane, isQueued);

  return withKeyboard(pane, async (keyboard) => {
    const typist = new Typist(pane, tui, keyboard, deadline);
    if (submission.type === "prompt") {
      await typist.writeText(submission.text);
    } else {
      const { entry, args } = submission;
      if (needsReload || !(await typist.writeName(entry))) await reloadAndWriteName(pane, tui, typist, entry);
      await typist.writeArguments(entry, args);
    }
    await typist.submit(isQueued);
    // Once the turn has begun, its spinner never stands still.
    return (await settled(pane, "working")).reply;
  });
}

function queues(tui: Tui, submission: Submission): boolean {
  return submission.type === "prompt" || (tui.queuesCommands && !isBuiltin(submission.entry));
}

async function requireReady(pane: Pane, isQueued: boolean): Promise<void> {
  const { reading } = await watch(pane, REDRAW_MS, (view) => view.reading.state !== "unrecognized");
  const refusal = refusalFor(reading, isQueued);
  if (refusal) throw refusal;
}
