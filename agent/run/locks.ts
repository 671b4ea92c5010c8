import { ApiError } from "../../shared/errors.ts";
import { RUN_DEADLINE_MS } from "../../shared/limits.ts";
import { lock } from "../system/lock.ts";
import { Queues } from "../system/queues.ts";

const queues = new Queues(1);

/** The locks of one run. Runs take a lock in order within this process, and one at a time with other processes. */
export class Locks {
  readonly #held = new Map<string, () => void>();

  /** It holds the lock within this process even if the state folder fails, and this throws. */
  async take(name: string, maxWaiting: number): Promise<void> {
    if (queues.length(name) >= maxWaiting) {
      throw new ApiError("rate_limited", `${maxWaiting} requests are already waiting. Try again shortly.`);
    }
    const patience = AbortSignal.timeout(RUN_DEADLINE_MS);
    const leave = await queues.enter(name);
    this.#held.set(name, leave);

    const unlock = await lock(name, patience);
    if (!unlock) throw new ApiError("deadline", "Earlier requests took too long, so this one was not typed.");
    this.#held.set(name, () => {
      leave();
      unlock();
    });
  }

  release(name: string): void {
    this.#held.get(name)?.();
    this.#held.delete(name);
  }

  releaseAll(): void {
    for (const name of this.#held.keys()) this.release(name);
  }
}
