// What one run holds and writes down: its locks, its idempotency record and its audit line.
import { ApiError, messageOf } from "../../shared/errors.ts";
import { MAX_IN_FLIGHT_PER_DEVICE, RUN_DEADLINE_MS } from "../../shared/limits.ts";
import { lock } from "../system/lock.ts";
import { log } from "../system/log.ts";
import { Queues } from "../system/queues.ts";
import { AuditLine } from "./audit.ts";
import { KeyRecord } from "./idempotency.ts";
import { type Action, type Caller, identityOf, isStop, nameOf } from "./requests.ts";
import type { RunResult } from "./result.ts";

/** More could not all be typed before their deadline. */
export const MAX_QUEUED_PER_PANE = 32;

const queues = new Queues(1);

export class Attempt {
  readonly audit: AuditLine;
  readonly #record?: KeyRecord;
  readonly #isStop: boolean;
  /** How to release each lock that is held. */
  readonly #locks = new Map<string, () => void>();

  constructor(request: Action, { device, idempotencyKey }: Caller) {
    this.audit = new AuditLine({ device, pane: request.pane, action: request.type, name: nameOf(request) });
    if (device && idempotencyKey) this.#record = new KeyRecord(device, idempotencyKey, identityOf(request));
    this.#isStop = isStop(request);
  }

  /** Ends as an earlier request with the same key did, if there was one. If that is still running, it waits for it. */
  async replay(): Promise<RunResult | undefined> {
    if (this.#record) await this.lock(this.#record.path, MAX_IN_FLIGHT_PER_DEVICE);
    return this.#record?.replay();
  }

  /** Runs take a lock in order within this process, and one at a time with other processes. */
  async lock(name: string, maxWaiting = MAX_QUEUED_PER_PANE): Promise<void> {
    if (queues.length(name) >= maxWaiting) {
      throw new ApiError("rate_limited", `${maxWaiting} requests are already waiting. Try again shortly.`);
    }
    const patience = AbortSignal.timeout(RUN_DEADLINE_MS);
    const leave = await queues.enter(name);
    this.#locks.set(name, leave);

    await this.#write(async () => {
      const release = await lock(name, patience);
      if (!release) throw new ApiError("deadline", "Earlier requests took too long, so this one was not typed.");
      this.#locks.set(name, () => {
        release();
        leave();
      });
    });
  }

  unlock(name: string): void {
    this.#locks.get(name)?.();
    this.#locks.delete(name);
  }

  /** Puts on disk that keys may follow. */
  async begin(): Promise<void> {
    await this.#write(() => this.audit.begin());
    await this.#write(() => this.#record?.begin());
  }

  end(ending: RunResult | ApiError): void {
    const isRefusal = ending instanceof ApiError;
    this.#record?.end(ending);
    this.audit.end({
      outcome: isRefusal ? ending.code : "ok",
      may_have_typed: isRefusal ? ending.extras.may_have_typed : undefined,
      replayed: this.#record?.wasReplayed,
    });
    for (const name of this.#locks.keys()) this.unlock(name);
  }

  /** On a full or read-only disk nothing is typed, except a stop: an agent must always be stoppable. */
  async #write(write: () => unknown): Promise<void> {
    try {
      await write();
    } catch (error) {
      if (error instanceof ApiError) throw error;
      log("state_not_written", { reason: messageOf(error) });
      if (!this.#isStop)
        throw new Error(`the host cannot write its records, so it typed nothing (${messageOf(error)})`);
    }
  }
}
