import { ApiError } from "../../shared/errors.ts";
import { VERDICT_WINDOW_MS, type Verdict } from "../../shared/frames.ts";

/** The requests that wait for the hub's word that they may still be typed. */
export class Verdicts {
  readonly #waiting = new Map<string, (verdict: Verdict) => void>();

  /** Throws unless the hub says to proceed, and promptly: a verdict held up on the way may no longer be true. */
  async require(id: string): Promise<void> {
    const asked = { wall: Date.now(), steady: performance.now() };
    const verdict = await new Promise<Verdict>((resolve) => {
      this.#waiting.set(id, resolve);
      setTimeout(resolve, VERDICT_WINDOW_MS, "expired").unref();
    });
    this.#waiting.delete(id);

    // The steady clock stops while the machine sleeps, and the wall clock can be set back, so both must agree.
    const waited = Math.max(Date.now() - asked.wall, performance.now() - asked.steady);
    if (verdict === "revoked") throw new ApiError("unauthorized", "This device was revoked. Nothing was typed.");
    if (verdict === "expired" || waited > VERDICT_WINDOW_MS) {
      throw new ApiError("deadline", "The request expired before its turn. Nothing was typed.");
    }
  }

  deliver(id: string, verdict: Verdict): void {
    this.#waiting.get(id)?.(verdict);
  }

  expireAll(): void {
    for (const resolve of this.#waiting.values()) resolve("expired");
  }
}
