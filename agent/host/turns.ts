import { ApiError } from "../../shared/errors.ts";
import type { Panes } from "../panes/pane.ts";

/** A lookup opens three connections to Herdr, and macOS lets only 128 wait at a socket. */
export const MAX_LOOKUPS_PER_DEVICE = 16;

type Start = () => void;

/**
 * Shares the host between devices. Each may have only so many pane lookups under way. What follows a lookup is a
 * synchronous walk of the disk, so only one ends in each round of the event loop, and devices take rounds in turn.
 */
export class Turns {
  /** By device. */
  readonly #lookups = new Map<string, { running: number; queued: Start[] }>();
  /** By device. A Map keeps its order, so the first is the one that has waited longest. */
  readonly #walks = new Map<string, Start[]>();
  #isRoundTaken = false;

  /** `panes` for one request, which nobody is waiting for after `deadlineMs`. */
  pace(panes: Panes, device: string, deadlineMs: number): Panes {
    const expiresAt = performance.now() + deadlineMs;
    // The hub has given an expired request's place to another, so working on it would let the backlog grow for ever.
    function checkWanted(): void {
      if (performance.now() > expiresAt) throw new ApiError("deadline", "The host was too busy. Nothing was typed.");
    }
    const inTurn = <T>(lookUp: () => Promise<T>): Promise<T> =>
      this.#withPlace(device, async () => {
        checkWanted();
        const found = await lookUp();
        await this.#ownRound(device);
        checkWanted();
        return found;
      });
    return { find: (id, purpose) => inTurn(() => panes.find(id, purpose)), list: () => inTurn(() => panes.list()) };
  }

  async #withPlace<T>(device: string, lookUp: () => Promise<T>): Promise<T> {
    const lookups = this.#lookups.get(device) ?? { running: 0, queued: [] };
    this.#lookups.set(device, lookups);
    if (lookups.running < MAX_LOOKUPS_PER_DEVICE) lookups.running++;
    else await new Promise<void>((start) => lookups.queued.push(start));
    try {
      return await lookUp();
    } finally {
      const startNext = lookups.queued.shift();
      if (startNext) startNext();
      else if (--lookups.running === 0) this.#lookups.delete(device);
    }
  }

  #ownRound(device: string): Promise<void> {
    return new Promise((resolve) => {
      this.#walks.set(device, [...(this.#walks.get(device) ?? []), resolve]);
      if (!this.#isRoundTaken) this.#nextRound();
    });
  }

  #nextRound(): void {
    const [first] = this.#walks;
    this.#isRoundTaken = first !== undefined;
    if (!first) return;
    const [device, [start, ...rest]] = first;
    this.#walks.delete(device);
    if (rest.length > 0) this.#walks.set(device, rest);
    start?.();
    setImmediate(() => this.#nextRound());
  }
}
