import { ApiError, type ErrorCode } from "../../shared/errors.ts";
import { VERDICT_WINDOW_MS, type Verdict } from "../../shared/frames.ts";
import { MAX_IN_FLIGHT_PER_DEVICE, MAX_IN_FLIGHT_PER_HOST } from "../../shared/limits.ts";
import { errorReply, type Reply } from "../response.ts";

interface Pending {
  deviceId: string;
  /** The host was told to go ahead and type. */
  confirmed: boolean;
  resolve(reply: Reply): void;
  expiresAt: number;
  timer: ReturnType<typeof setTimeout>;
}

/** The requests that wait on one socket. A hub with any does not hibernate, so memory is enough. */
export class InFlight {
  readonly #pending = new Map<string, Pending>();

  /** Resolves with the host's reply, or with a refusal by the deadline. */
  wait(id: string, deviceId: string, deadlineMs: number): Promise<Reply> {
    this.#checkRoom(deviceId);
    return new Promise((resolve) => {
      const expire = (): void => this.fail(id, "deadline", `The host did not answer within ${deadlineMs / 1000} s.`);
      this.#pending.set(id, {
        deviceId,
        confirmed: false,
        resolve,
        expiresAt: Date.now() + deadlineMs,
        timer: setTimeout(expire, deadlineMs),
      });
    });
  }

  /** A reply that comes after its deadline is dropped. */
  settle(id: string, reply: Reply): void {
    const pending = this.#pending.get(id);
    if (!pending) return;
    this.#pending.delete(id);
    clearTimeout(pending.timer);
    pending.resolve(reply);
  }

  confirm(id: string, isEnrolled: (deviceId: string) => boolean): Verdict {
    const pending = this.#pending.get(id);
    if (!pending || pending.expiresAt - Date.now() < 2 * VERDICT_WINDOW_MS) return "expired";
    if (!isEnrolled(pending.deviceId)) {
      this.fail(id, "unauthorized", "This device was revoked. Nothing was typed.");
      return "revoked";
    }
    pending.confirmed = true;
    return "proceed";
  }

  /** True if the request was pending. One that is being typed keeps its place: the host finishes it, and only stops waiting. */
  cancel(id: string): boolean {
    const pending = this.#pending.get(id);
    if (pending && !pending.confirmed) this.fail(id, "link_lost", "The caller has gone.");
    return pending !== undefined;
  }

  fail(id: string, code: ErrorCode, detail: string): void {
    const extras = this.#pending.get(id)?.confirmed ? { may_have_typed: true as const } : {};
    this.settle(id, errorReply(new ApiError(code, detail, extras)));
  }

  failAll(): void {
    for (const id of this.#pending.keys()) this.fail(id, "link_lost", "The host's link dropped during this request.");
  }

  #checkRoom(deviceId: string): void {
    if (this.#pending.size < MAX_IN_FLIGHT_PER_DEVICE) return;
    const own = [...this.#pending.values()].filter((pending) => pending.deviceId === deviceId).length;
    if (own >= MAX_IN_FLIGHT_PER_DEVICE || this.#pending.size >= MAX_IN_FLIGHT_PER_HOST) {
      throw new ApiError(
        "rate_limited",
        `A host takes ${MAX_IN_FLIGHT_PER_HOST} requests at once, ${MAX_IN_FLIGHT_PER_DEVICE} of them from one device. Wait for replies.`,
      );
    }
  }
}
