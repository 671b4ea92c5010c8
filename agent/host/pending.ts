import { ApiError } from "../../shared/errors.ts";
import { VERDICT_WINDOW_MS, type Verdict } from "../../shared/frames.ts";

const expired = (): ApiError => new ApiError("deadline", "The request expired while it waited. Nothing was typed.");

/** A request that the host is working on, and what the hub has said about it. */
export class Pending {
  readonly #wanted = new AbortController();
  readonly #deadline: NodeJS.Timeout;
  readonly #askHub: () => void;
  #onVerdict?: (verdict: Verdict) => void;

  /** After `deadlineMs` the hub has given its place to another, so working on would let the backlog grow for ever. */
  constructor(deadlineMs: number, askHub: () => void) {
    this.#deadline = setTimeout(() => this.cancel(), deadlineMs);
    this.#askHub = askHub;
  }

  /** Aborts once nobody waits for the reply. */
  get signal(): AbortSignal {
    return this.#wanted.signal;
  }

  /** Throws unless the hub says to proceed, and promptly: a verdict held up on the way may no longer be true. */
  readonly confirm = async (): Promise<void> => {
    this.signal.throwIfAborted();
    const asked = { wall: Date.now(), steady: performance.now() };
    const verdict = await new Promise<Verdict>((resolve) => {
      this.#onVerdict = resolve;
      setTimeout(resolve, VERDICT_WINDOW_MS, "expired").unref();
      this.#askHub();
    });

    // The steady clock stops while the machine sleeps, and the wall clock can be set back, so both must agree.
    const waited = Math.max(Date.now() - asked.wall, performance.now() - asked.steady);
    if (verdict === "revoked") throw new ApiError("unauthorized", "This device was revoked. Nothing was typed.");
    if (verdict === "expired" || waited > VERDICT_WINDOW_MS) throw expired();
  };

  deliver(verdict: Verdict): void {
    this.#onVerdict?.(verdict);
  }

  cancel(): void {
    this.#wanted.abort(expired());
    this.deliver("expired");
    this.end();
  }

  end(): void {
    clearTimeout(this.#deadline);
  }
}
