import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../shared/errors.ts";
import { CONNECT_PATH, HEARTBEAT } from "../../shared/frames.ts";
import { log } from "../log.ts";
import { retryDelay } from "./backoff.ts";
import { Connection, type Ending, type Responder } from "./connection.ts";
import { type Access, relayUrl } from "./hub-client.ts";
import { proxyAgentFor } from "./proxy.ts";

/** Keeps one connection to the hub, whatever the network does. */
export class Link {
  readonly #url: URL;
  readonly #token: string;
  readonly #responder: Responder;
  #connection?: Connection;

  constructor({ url, token }: Access, responder: Responder) {
    this.#url = relayUrl(url, CONNECT_PATH);
    this.#token = token;
    this.#responder = responder;
  }

  /** Resolves with the reason if the hub turns this host away for good, or with nothing once `stop` fires. */
  async run(stop: AbortSignal): Promise<string | undefined> {
    stop.addEventListener("abort", () => this.#connection?.end({ reason: "stopped" }));
    let failures = 0;
    let refusals = 0;
    let lastReason: string | undefined;

    while (!stop.aborted) {
      const { reason, final } = await this.#connect(stop).catch((error): Ending => ({ reason: messageOf(error) }));
      if (stop.aborted) break;
      if (final) return reason;

      const { answered, welcomedAt } = this.#connection ?? {};
      // A night without a network is one line, not thousands.
      if (welcomedAt !== undefined || reason !== lastReason) log("disconnected", { reason });
      lastReason = reason;

      const wasSteady = welcomedAt !== undefined && performance.now() - welcomedAt > HEARTBEAT.intervalMs;
      failures = wasSteady ? 0 : failures + 1;
      refusals = answered && !wasSteady ? refusals + 1 : 0;
      await sleep(retryDelay(failures, refusals), undefined, { signal: stop }).catch(() => {});
    }
    return undefined;
  }

  /** Tells the hub of a changed setting. */
  announce(): void {
    this.#connection?.hello();
  }

  async #connect(stop: AbortSignal): Promise<Ending> {
    this.#connection = undefined;
    const agent = await proxyAgentFor(this.#url);
    stop.throwIfAborted();
    this.#connection = Connection.open(this.#url, this.#token, agent, this.#responder);
    return this.#connection.ended;
  }
}
