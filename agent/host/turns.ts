import { ApiError } from "../../shared/errors.ts";
import type { Panes } from "../panes/pane.ts";

/**
 * Shares the host's one thread between devices. What follows a pane lookup is a synchronous walk of the disk,
 * so only one lookup ends in each round of the event loop, and devices take those rounds in turn.
 */
export class Turns {
  /** By device. A Map keeps its order, so the first is the one that has waited longest. */
  readonly #waiting = new Map<string, (() => void)[]>();
  #isTaken = false;

  /** `panes` for one request, which nobody is waiting for after `deadlineMs`. */
  pace(panes: Panes, device: string, deadlineMs: number): Panes {
    const expiresAt = performance.now() + deadlineMs;
    const inTurn = async <T>(found: T): Promise<T> => {
      await this.#take(device);
      // The hub has given its place to another request, so working on it would let the backlog grow without end.
      if (performance.now() > expiresAt) throw new ApiError("deadline", "The host was too busy. Nothing was done.");
      return found;
    };
    return { find: (id, purpose) => panes.find(id, purpose).then(inTurn), list: () => panes.list().then(inTurn) };
  }

  #take(device: string): Promise<void> {
    return new Promise((resolve) => {
      this.#waiting.set(device, [...(this.#waiting.get(device) ?? []), resolve]);
      if (!this.#isTaken) this.#passOn();
    });
  }

  #passOn(): void {
    const [first] = this.#waiting;
    this.#isTaken = first !== undefined;
    if (!first) return;
    const [device, [start, ...rest]] = first;
    this.#waiting.delete(device);
    if (rest.length > 0) this.#waiting.set(device, rest);
    start?.();
    setImmediate(() => this.#passOn());
  }
}
