import { ApiError } from "../../shared/errors.ts";
import { REQUEST_BURST, REQUESTS_PER_SECOND } from "../../shared/limits.ts";

const REQUEST_COST_MS = 1000 / REQUESTS_PER_SECOND;

/** A leaky bucket for each token. It lives in memory: a hub that is being flooded does not hibernate. */
export class RateLimit {
  readonly #emptyAt = new Map<string, number>();

  admit(id: string): void {
    const now = Date.now();
    const emptyAt = Math.max(this.#emptyAt.get(id) ?? 0, now) + REQUEST_COST_MS;
    if (emptyAt - now > REQUEST_BURST * REQUEST_COST_MS) {
      throw new ApiError("rate_limited", `A token may keep up ${REQUESTS_PER_SECOND} requests a second. Slow down.`);
    }
    this.#emptyAt.set(id, emptyAt);
  }

  /** For a request that was admitted, and then took the work of several. */
  charge(id: string, requests: number): void {
    this.#emptyAt.set(id, (this.#emptyAt.get(id) ?? 0) + requests * REQUEST_COST_MS);
  }
}
