import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../shared/errors.ts";
import { CONNECT_PATH, HEARTBEAT } from "../../shared/frames.ts";
import type { NewsFrame } from "../../shared/notifications.ts";
import { log } from "../system/log.ts";
import { Connection, type Ending, type Responder } from "./connection.ts";
import { type Access, proxyAgentFor, relayUrl } from "./hub-client.ts";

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

  /** Lost if the link is down. */
  report(news: NewsFrame): void {
    this.#connection?.report(news);
  }

  async #connect(stop: AbortSignal): Promise<Ending> {
    this.#connection = undefined;
    const agent = await proxyAgentFor(this.#url);
    stop.throwIfAborted();
    this.#connection = Connection.open(this.#url, this.#token, agent, this.#responder);
    return this.#connection.ended;
  }
}

const FIRST_DELAY_MS = 100;
/** With the handshake, this still brings a host back within 2 s of its relay. */
const PROMPT_DELAY_MS = 1_500;
const LONGEST_DELAY_MS = 60_000;
/** About half a minute of prompt retries, which outlasts a deploy. */
const PROMPT_REFUSALS = 25;

/**
 * The wait before the next attempt. One that never reached the relay costs nothing, so those stay prompt.
 * One that was answered counts against the account's daily requests, so a long run of `refusals` slows down.
 */
export function retryDelay(failures: number, refusals: number): number {
  const longest = Math.min(PROMPT_DELAY_MS * 2 ** Math.max(0, refusals - PROMPT_REFUSALS), LONGEST_DELAY_MS);
  // Jitter keeps the hosts of a restarted relay from arriving together.
  return Math.min(FIRST_DELAY_MS * 2 ** failures, longest) * (0.5 + Math.random() / 2);
}
