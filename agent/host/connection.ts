import type { Agent } from "node:http";
import WebSocket from "ws";
import { messageOf } from "../../shared/errors.ts";
import {
  CLOSE,
  deadlineOf,
  decodeFrame,
  encodeFrame,
  encodeReply,
  encodeUpdate,
  HEARTBEAT,
  HubFrame,
  type ReplyFrame,
  type RequestFrame,
  type WatchFrame,
} from "../../shared/frames.ts";
import { MAX_FRAME_BYTES } from "../../shared/limits.ts";
import type { NewsFrame } from "../../shared/notifications.ts";
import { USER_AGENT, VERSION } from "../../shared/version.ts";
import { log } from "../system/log.ts";
import type { Stream } from "../watching/stream.ts";
import { describeFailure, isDeadToken, readRefusal } from "./hub-client.ts";
import { Pending } from "./pending.ts";

/** The host's side of a link. */
export interface Responder {
  canRun(): boolean;
  /** Never rejects. */
  respond(request: RequestFrame, pending: Pending): Promise<ReplyFrame>;
  /** For a device that has begun to listen. */
  openStream?(send: (update: string) => void): Stream;
  /** The hub has taken this host's hello. */
  onWelcome(): void;
  /** Whether some device wants notifications, said with each welcome. */
  onWantsNews?(isWanted: boolean): void;
}

export interface Ending {
  reason: string;
  /** Retrying would not help, or would fight another connection. */
  final?: boolean;
}

const REVOKED: Ending = {
  reason: "This host's token was revoked or replaced. To come back, run `slashwire join` with a new invitation.",
  final: true,
};
const REPLACED: Ending = {
  reason: "Another connection under this host's name replaced this one. Run one host agent for each name.",
  final: true,
};
const ENDINGS: Record<number, Ending> = { [CLOSE.revoked]: REVOKED, [CLOSE.replaced]: REPLACED };

/** One socket to the hub, from its handshake to its end. */
export class Connection {
  readonly ended: Promise<Ending>;
  /** Something answered the handshake, so the attempt probably cost a request. */
  answered = false;
  welcomedAt?: number;

  readonly #socket: WebSocket;
  readonly #responder: Responder;
  readonly #pending = new Map<string, Pending>();
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT.intervalMs);
  readonly #streams = new Map<string, Stream>();
  /** While a device listens, so that the hub can soon tell it of a stall. */
  #quickBeat?: NodeJS.Timeout;
  #heard = false;
  #ending?: Ending;

  constructor(socket: WebSocket, responder: Responder) {
    this.#socket = socket;
    this.#responder = responder;
    socket.on("open", () => {
      this.answered = true;
      this.hello();
    });
    socket.on("message", (data) => this.#receive(data.toString()));
    socket.on("error", (error) => this.end({ reason: describeFailure(error) }));
    socket.on("unexpected-response", async (_request, response) => {
      this.answered = true;
      const refusal = await readRefusal(response);
      this.end(isDeadToken(refusal) ? REVOKED : { reason: refusal.message });
    });
    this.ended = new Promise((resolve) => {
      socket.on("close", (code) => {
        clearInterval(this.#heartbeat);
        for (const pending of this.#pending.values()) pending.cancel();
        for (const id of this.#streams.keys()) this.#unwatch(id);
        resolve(ENDINGS[code] ?? this.#ending ?? { reason: `the socket closed with code ${code}` });
      });
    });
  }

  static open(url: URL, token: string, agent: Agent | undefined, responder: Responder): Connection {
    const headers = { authorization: `Bearer ${token}`, "user-agent": USER_AGENT };
    // Compressing every frame costs several times the relay itself. Large replies are gzipped instead.
    return new Connection(
      new WebSocket(url, { agent, headers, perMessageDeflate: false, maxPayload: MAX_FRAME_BYTES }),
      responder,
    );
  }

  hello(): void {
    this.#send(
      encodeFrame({
        type: "hello",
        version: VERSION,
        can_run: this.#responder.canRun(),
        can_watch: this.#responder.openStream !== undefined,
      }),
    );
  }

  report(news: NewsFrame): void {
    if (this.welcomedAt !== undefined) this.#send(encodeFrame(news));
  }

  /** Keeps the first reason. */
  end(ending: Ending): void {
    this.#ending ??= ending;
    this.#socket.terminate();
  }

  /** Counts beats and reads no clock, so sleep and clock jumps cannot confuse it. It also bounds the handshake. */
  #beat(): void {
    if (this.#heard) this.#send(HEARTBEAT.ping);
    else this.end({ reason: "the relay went silent" });
    this.#heard = false;
  }

  #receive(text: string): void {
    this.#heard = true;
    if (text === HEARTBEAT.pong) return;
    try {
      this.#onFrame(decodeFrame(HubFrame, text));
    } catch (error) {
      log("frame_unreadable", { reason: messageOf(error) });
    }
  }

  #onFrame(frame: HubFrame): void {
    switch (frame.type) {
      case "request":
        void this.#answer(frame);
        break;
      case "cancel":
        this.#pending.get(frame.id)?.cancel();
        break;
      case "verdict":
        this.#pending.get(frame.id)?.deliver(frame.verdict);
        break;
      case "watch":
        this.#watch(frame);
        break;
      case "unwatch":
        this.#unwatch(frame.id);
        break;
      case "ack":
        this.#streams.get(frame.id)?.acknowledge(frame.update);
        break;
      case "welcome":
        if (this.welcomedAt === undefined) this.#responder.onWelcome();
        this.welcomedAt ??= performance.now();
        this.#responder.onWantsNews?.(frame.wants_news === true);
        break;
      case "refusal":
        log("frame_refused", { reason: frame.detail });
    }
  }

  async #answer(request: RequestFrame): Promise<void> {
    const { id } = request;
    const pending = new Pending(deadlineOf(request), () => this.#send(encodeFrame({ type: "confirm", id })));
    this.#pending.set(id, pending);
    const reply = await this.#responder.respond(request, pending);
    this.#pending.delete(id);
    pending.end();
    this.#send(encodeReply(reply));
  }

  #watch(frame: WatchFrame): void {
    const { id } = frame;
    const stream =
      this.#streams.get(id) ?? this.#responder.openStream?.((update) => this.#send(encodeUpdate(id, update)));
    if (!stream) return;
    this.#streams.set(id, stream);
    this.#quickBeat ??= setInterval(() => this.#send(HEARTBEAT.ping), HEARTBEAT.watchedIntervalMs);
    stream.watch(frame);
  }

  #unwatch(id: string): void {
    this.#streams.get(id)?.end();
    this.#streams.delete(id);
    if (this.#streams.size > 0) return;
    clearInterval(this.#quickBeat);
    this.#quickBeat = undefined;
  }

  #send(data: string | Uint8Array): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(data);
  }
}
