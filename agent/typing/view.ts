// Looking at a pane.
import { createHash } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { PaneStatus } from "../../shared/listing.ts";
import type { ScreenReply } from "../../shared/running.ts";
import type { Pane, Terminal } from "../panes/pane.ts";
import { readingOf, statusFrom } from "../panes/status.ts";
import { hasDraft, shownIn } from "../screen/echo.ts";
import { textOf } from "../screen/frame.ts";
import type { Reading } from "../screen/reading.ts";
import { parseRows, type Row } from "../screen/rows.ts";

const POLL_MS = 20;
/** An agent that has drawn nothing new for this long has finished reacting to a key. */
const QUIET_MS = 120;
const SETTLE_MS = 600;
const SPINNER_OR_TIMER = /[\u2800-\u28ff]|\(\d+s\)/g;

export interface View {
  reading: Reading;
  reply: ScreenReply;
}

export function terminalOf({ id, terminal }: Pane): Terminal {
  if (terminal) return terminal;
  throw new ApiError(
    "pane_not_ready",
    `The pane ${id} has no terminal, so it is list-only. Pick a tmux or Herdr pane.`,
  );
}

export async function look(pane: Pane): Promise<View> {
  const screen = await terminalOf(pane).read();
  const reading = readingOf(pane.kind, screen);
  const revision = createHash("sha256")
    .update([pane.instance, ...affectedByKeys(reading)].join("\n"))
    .digest("hex")
    .slice(0, 16);
  return { reading, reply: { text: textOf(parseRows(screen.ansi)), status: statusFrom(reading), revision } };
}

/** The first view that `isAwaited` accepts, or the last one when the time is up. */
export async function watch(pane: Pane, limitMs: number, isAwaited: (view: View) => boolean): Promise<View> {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const view = await look(pane);
    if (isAwaited(view) || Date.now() >= deadline) return view;
    await pause(POLL_MS);
  }
}

/** The screen once it stands still or has `status`, or shortly if neither happens. */
export function settled(pane: Pane, status?: PaneStatus): Promise<View> {
  let last = { text: "", since: Date.now() };
  return watch(pane, SETTLE_MS, ({ reply }) => {
    if (reply.text !== last.text) last = { text: reply.text, since: Date.now() };
    return reply.status === status || Date.now() - last.since >= QUIET_MS;
  });
}

/** What a key could answer or destroy. */
function affectedByKeys(reading: Reading): string[] {
  if (reading.state === "dialog") return reading.rows.map(fingerprint);
  if (reading.state === "shell") return [textOf(reading.rows)];
  return reading.state === "composer" && hasDraft(reading) ? [shownIn(reading), `${reading.busy}`] : [];
}

/** Some dialogs show which option is selected by its background alone. */
function fingerprint({ text, cells }: Row): string {
  const highlights = cells.map(({ background, inverse }) => `${background}${inverse ? "!" : ""}`);
  const changes = highlights.flatMap((highlight, at) => (highlight === highlights[at - 1] ? [] : [at, highlight]));
  return `${text.replace(SPINNER_OR_TIMER, "").trimEnd()}\t${changes}`;
}
