// When to look at one pane: whenever its agent writes to its record or its terminal, and otherwise hardly ever.
import { randomUUID } from "node:crypto";
import { ApiError, messageOf } from "../../shared/errors.ts";
import { type Watch, watchPath } from "../files/disk.ts";
import { type Pane, screenOf, withoutScreen } from "../panes/pane.ts";
import { type RecordedState, readingOf, recordOf, statusOf } from "../panes/status.ts";
import { GLANCE_MS } from "../system/disk-threads.ts";
import { log } from "../system/log.ts";
import { onRecordEvent, readAndWatch } from "./record-events.ts";
import { Throttle } from "./throttle.ts";

/** The least time between two looks for one cause. A spinner draws all the time, and a look starts a tmux client. */
const FOLLOWED_GAP_MS = { record: 50, drawing: 150 };
const GAP_MS = 1_000;
/** An agent that draws the same screen again and again is looked at ever less often, down to this. */
const LONGEST_GAP_MS = 16_000;
/** For a followed pane in a turn, where the system does not tell of drawing. */
const POLL_MS = 250;

/** What one look found. */
export interface Sighting {
  /** With its screen, unless its agent is suspended. */
  pane: Pane;
  recorded: RecordedState;
}

export class WatchedPane {
  /** Absent while no agent is in it. */
  sighting?: Sighting;
  hasLooked = false;
  /** A device has it open. */
  isFollowed = false;

  readonly #id: string;
  readonly #find: () => Promise<Pane>;
  readonly #onLook: () => void;
  readonly #channel = randomUUID();
  readonly #looks = new Throttle(() => this.#look());
  readonly #written = new Throttle(this.#looks.ask, () => (this.isFollowed ? FOLLOWED_GAP_MS.record : GAP_MS));
  readonly #drawn = new Throttle(this.#looks.ask, () => this.#drawingGapMs());
  #releaseRecord?: () => void;
  #terminal?: Watch;
  #hearsDrawing = false;
  #sameLooks = 0;
  #next?: NodeJS.Timeout;
  #isStopped = false;

  constructor(id: string, find: () => Promise<Pane>, onLook: () => void) {
    this.#id = id;
    this.#find = find;
    this.#onLook = onLook;
  }

  readonly lookNow = this.#looks.ask;
  /** Its multiplexer says that it may have changed. */
  readonly lookSoon = this.#drawn.ask;

  stop(): void {
    this.#isStopped = true;
    this.sighting = undefined;
    for (const throttle of [this.#looks, this.#written, this.#drawn]) throttle.stop();
    clearTimeout(this.#next);
    this.#release();
  }

  async #look(): Promise<void> {
    clearTimeout(this.#next);
    const before = this.sighting;
    let hasFailed = false;
    const now = await this.#see().catch((error: unknown) => {
      if (error instanceof ApiError && error.status === 404) return undefined;
      if (!(error instanceof ApiError)) log("look_failed", { pane: this.#id, reason: messageOf(error) });
      hasFailed = true;
      // A multiplexer that does not answer has not lost the pane, but its status is no longer known.
      return before && { ...before, pane: withoutScreen(before.pane) };
    });
    if (this.#isStopped) return;
    if (!now) this.#release();
    const isSame = now?.pane.screen?.ansi === before?.pane.screen?.ansi;
    this.#sameLooks = isSame && now?.recorded.status === before?.recorded.status ? this.#sameLooks + 1 : 0;
    this.sighting = now;
    this.hasLooked = true;
    const pauseMs = hasFailed ? 5 * GAP_MS : this.#pauseMs();
    if (pauseMs !== undefined) this.#next = setTimeout(this.#looks.ask, pauseMs);
    this.#onLook();
  }

  async #see(): Promise<Sighting> {
    const found = await this.#find();
    if (found.instance !== this.sighting?.pane.instance && !this.#isStopped) this.#watchTerminal(found);
    const screen = found.terminal && (await screenOf(found).catch(unlessAgentGone));
    const pane = { ...found, screen };
    if (!screen || this.#isStopped) return { pane, recorded: {} };
    this.#releaseRecord ??= onRecordEvent(this.#channel, this.#written.ask);
    const [disk, query] = recordOf(pane, screen);
    const recorded = await readAndWatch({ ...disk, patienceMs: GLANCE_MS }, query, this.#channel).catch(() => ({
      ...(pane.instance === this.sighting?.pane.instance && this.sighting.recorded),
      status: undefined,
    }));
    return { pane, recorded };
  }

  /** Linux reports each write to a terminal as it does one to a file, and nobody at the desk can tell. */
  #watchTerminal({ process }: Pane): void {
    this.#terminal?.close();
    this.#hearsDrawing = false;
    this.#terminal =
      process &&
      watchPath(`/proc/${process.pid}/fd/1`, () => {
        this.#hearsDrawing = true;
        this.#drawn.ask();
      });
  }

  #drawingGapMs(): number {
    if (this.isFollowed) return FOLLOWED_GAP_MS.drawing;
    return this.sighting ? Math.min(GAP_MS * 2 ** Math.max(0, this.#sameLooks - 4), LONGEST_GAP_MS) : GAP_MS;
  }

  /** Until the next look, if nothing asks for one sooner. Some statuses end by the clock alone. */
  #pauseMs(): number | undefined {
    const { pane, recorded = {} } = this.sighting ?? {};
    if (!pane?.screen) return undefined;
    const isWorking = statusOf(pane, recorded, readingOf(pane.kind, pane.screen)) === "working";
    const isSettling = this.#sameLooks === 0;
    if (this.isFollowed && !this.#hearsDrawing) return isWorking || isSettling ? POLL_MS : GAP_MS;
    return isWorking || isSettling ? GAP_MS : undefined;
  }

  #release(): void {
    this.#terminal?.close();
    this.#releaseRecord?.();
    this.#terminal = this.#releaseRecord = undefined;
  }
}

function unlessAgentGone(error: unknown): undefined {
  if (error instanceof ApiError && error.code === "agent_gone") return undefined;
  throw error;
}
