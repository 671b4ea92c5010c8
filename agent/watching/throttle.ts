import { messageOf } from "../../shared/errors.ts";
import { log } from "../system/log.ts";

/** Runs a job as soon as it is asked for, but never twice at once, and merges the requests that come in between. */
export class Throttle {
  readonly #job: () => unknown;
  readonly #gapMs: () => number;
  #startedAt = Number.NEGATIVE_INFINITY;
  #timer?: NodeJS.Timeout;
  #isRunning = false;
  #isWanted = false;
  #isStopped = false;

  /** `gapMs` is the least time from one start to the next. */
  constructor(job: () => unknown, gapMs: () => number = () => 0) {
    this.#job = job;
    this.#gapMs = gapMs;
  }

  readonly ask = (): void => {
    this.#isWanted = true;
    if (this.#isRunning || this.#isStopped) return;
    clearTimeout(this.#timer);
    const waitMs = this.#startedAt + this.#gapMs() - performance.now();
    if (waitMs > 0) this.#timer = setTimeout(() => this.#run(), waitMs);
    else void this.#run();
  };

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  async #run(): Promise<void> {
    this.#isWanted = false;
    this.#isRunning = true;
    this.#startedAt = performance.now();
    try {
      await this.#job();
    } catch (error) {
      log("watch_failed", { reason: messageOf(error) });
    }
    this.#isRunning = false;
    if (this.#isWanted) this.ask();
  }
}
