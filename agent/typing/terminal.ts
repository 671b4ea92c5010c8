// A pane's terminal, where every key and paste follows a fresh look.

import { setTimeout as pause } from "node:timers/promises";
import { ApiError } from "../../shared/errors.ts";
import type { PaneStatus } from "../../shared/listing.ts";
import type { Launch } from "../files/launch.ts";
import { findKind } from "../kinds/registry.ts";
import { type KeyBindings, USUAL_KEYS } from "../kinds/tui.ts";
import { type Pane, terminalOf } from "../panes/pane.ts";
import { glanceAtRecord } from "../panes/status.ts";
import type { TerminalKey } from "../screen/keys.ts";
import { diskTask } from "../system/disk-threads.ts";
import { composerIn, type View, viewOf } from "./view.ts";

/** How long an agent on a loaded machine may take to show a key. */
export const REACTION_MS = 4_000;
const POLL_MS = 20;
/** An agent that has drawn nothing new for this long has finished reacting to a key. */
const QUIET_MS = 120;
const SETTLE_MS = 600;
/** How much older than it has to be a look may get before a key. The quickest look so far shows how old it has to be. */
export const FRESH_MS = 40;
/** An agent records that it asks before it has drawn the question, by up to this long on a loaded machine. */
const DRAWING_MS = 3_000;
/** A look that takes longer is slow, even if all are. Herdr can sleep for 100 ms before it reads the screen. */
const MAX_LOOK_MS = 200;
const FRESH_LOOK_PATIENCE_MS = 5_000;

/** Whether input may be sent to this screen. It may throw a refusal instead of saying no. */
export type Guard = (view: View) => boolean;

/** Checking sends nothing, so it can come before the hub is asked. */
export interface Typing<Result> {
  check(): Promise<unknown>;
  type(): Promise<Result>;
}

class StaleLook extends ApiError {
  constructor() {
    super("pane_not_ready", "The machine is too busy to type safely just now. Try again.");
  }
}

const boundKeys = diskTask("keys", (kind: string, launch: Launch) => findKind(kind)?.tui.keysOf?.(launch));

export class GuardedTerminal {
  readonly pane: Pane;
  /** Something may have reached the pane. */
  hasTyped = false;
  /** The usual ones, until `readKeys` has read the agent's own. */
  keys = USUAL_KEYS;
  /** The last look, unless something was sent since. */
  #last?: { view: View; askedAt: number };
  #quickestLookMs = MAX_LOOK_MS;

  constructor(pane: Pane) {
    this.pane = pane;
  }

  async readKeys(patienceMs?: number): Promise<KeyBindings> {
    const { id, kind, launch } = this.pane;
    this.keys = { ...USUAL_KEYS, ...(await boundKeys({ queue: `keys ${id}`, patienceMs }, kind, launch)) };
    return this.keys;
  }

  async look(): Promise<View> {
    const askedAt = performance.now();
    const view = viewOf(this.pane, await terminalOf(this.pane).read());
    this.#quickestLookMs = Math.min(this.#quickestLookMs, performance.now() - askedAt);
    this.#last = { view, askedAt };
    return view;
  }

  /** The last look, or a new one if something has been sent since. */
  async latest(): Promise<View> {
    return this.#last?.view ?? this.look();
  }

  /** The first view that `isAwaited` accepts, or the last one when the time is up. */
  async watch(limitMs: number, isAwaited: (view: View) => boolean): Promise<View> {
    const deadline = Date.now() + limitMs;
    for (;;) {
      const view = await this.look();
      if (isAwaited(view) || Date.now() >= deadline) return view;
      await pause(POLL_MS);
    }
  }

  /** The screen once it stands still or has `status`, or shortly if neither happens. */
  settled(status?: PaneStatus): Promise<View> {
    let last = { text: "", since: Date.now() };
    return this.watch(SETTLE_MS, ({ reply }) => {
      if (reply.text !== last.text) last = { text: reply.text, since: Date.now() };
      return reply.status === status || Date.now() - last.since >= QUIET_MS;
    });
  }

  /**
   * Waits until the open dialog takes keys. The record tells if it has long been open, but only of the first of several
   * in a row. A later one was `openedAt` a key of ours, and is waited for before the caller hears of it.
   */
  async outwaitDialog(openedAt?: number): Promise<void> {
    const delayMs = findKind(this.pane.kind)?.tui.dialogDelayMs;
    const view = await this.latest();
    if (!delayMs || view.reading.state !== "dialog") return;
    const seenAt = Date.now();
    const { blockedAt = seenAt } = openedAt ? {} : await glanceAtRecord(this.pane, view.screen);
    const leftMs = seenAt - blockedAt > DRAWING_MS ? 0 : (openedAt ?? seenAt) + delayMs - Date.now();
    if (leftMs > 0) await this.watch(leftMs, ({ reading }) => reading.state !== "dialog");
  }

  /** Backspace only moves the cursor in vim's normal mode. If the agent was not in it, the key's letter is removed. */
  async leaveNormalMode(): Promise<void> {
    const { insertKey } = this.keys;
    const before = await this.latest();
    const shownKey = composerIn(before.reading)?.insertKey;
    if (shownKey && !insertKey) {
      const isNormal: Guard = ({ reading }) => composerIn(reading)?.insertKey === shownKey;
      if (await this.press(shownKey, isNormal)) await this.watch(DRAWING_MS, (now) => !isNormal(now));
      return;
    }
    const length = ({ reading }: View): number => composerIn(reading)?.lines.join("").replace(/\s/g, "").length ?? 0;
    if (!insertKey || length(before) === 0 || before.reply.text.includes("-- INSERT --")) return;
    await this.press(insertKey, ({ reply }) => reply.revision === before.reply.revision);
    const hasLetter = (now: View): boolean => length(now) > 0 && now.reply.revision !== before.reply.revision;
    const after = await this.watch(SETTLE_MS, (now) => hasLetter(now) || now.reply.text.includes("-- INSERT --"));
    if (!hasLetter(after)) return;
    await this.press("backspace", hasLetter);
    await this.watch(SETTLE_MS, (now) => !hasLetter(now));
  }

  /** False if `guard` said no, and nothing was sent. */
  paste(text: string, guard: Guard): Promise<boolean> {
    return this.#send(guard, (lastCheck) => terminalOf(this.pane).paste(text, lastCheck));
  }

  press(key: TerminalKey, guard: Guard, times = 1): Promise<boolean> {
    return this.#send(guard, (lastCheck) => terminalOf(this.pane).press(key, times, lastCheck));
  }

  /** For what reaches the agent in another way than through its keyboard, such as a signal. */
  act(guard: Guard, action: () => Promise<void>): Promise<boolean> {
    return this.#send(guard, action);
  }

  async #send(guard: Guard, write: (lastCheck: () => void) => Promise<void>): Promise<boolean> {
    const deadline = Date.now() + FRESH_LOOK_PATIENCE_MS;
    for (;;) {
      if (!guard(await this.latest())) return false;
      try {
        this.#requireFresh();
        await write(() => this.#requireFresh());
        this.hasTyped = true;
        return true;
      } catch (error) {
        this.hasTyped ||= !(error instanceof ApiError);
        if (!(error instanceof StaleLook) || Date.now() > deadline) throw error;
      } finally {
        this.#last = undefined;
      }
    }
  }

  /** Counted from the asking, because an answer may have lain unread while this process stood still. */
  #requireFresh(): void {
    const age = performance.now() - (this.#last?.askedAt ?? Number.NEGATIVE_INFINITY);
    if (age > this.#quickestLookMs + FRESH_MS) throw new StaleLook();
  }
}
