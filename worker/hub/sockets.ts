import { ApiError, messageOf } from "../../shared/errors.ts";
import {
  CLOSE,
  decodeFrame,
  decodeReply,
  encodeFrame,
  HEARTBEAT,
  HostFrame,
  type HubFrame,
  isUpdate,
} from "../../shared/frames.ts";
import { MAX_FRAME_BYTES } from "../../shared/limits.ts";
import type { Directory } from "./directory.ts";
import { InFlight } from "./in-flight.ts";
import type { Notifications } from "./push/notifications.ts";

const SILENT_AFTER_MS = 3 * HEARTBEAT.intervalMs;

/** Tells a device's socket from a host's, whose only tag is its id. */
export const DEVICE_TAG = "device";

/** Those who listen to the hosts. */
interface Audience {
  /** A host has gone, or has `greeted`. */
  review(greeted?: HostSocket): void;
  forward(host: HostSocket, streamId: string, payload: Uint8Array): void;
}

/** What must outlive hibernation. */
interface Attachment {
  hostId: string;
  /** Until it says hello, a socket gets no requests and replaces no other. */
  hello?: { at: number; version: string; canRun: boolean; canWatch?: boolean };
}

/** One host's socket. */
export interface HostSocket extends Attachment {
  socket: WebSocket;
  inFlight: InFlight;
  /** When a frame last arrived, if that was since the hub woke. */
  heardAt: number;
}

/** The hosts' sockets: accepting them, reading their frames, and their one way of ending. */
export class HostSockets {
  readonly #state: DurableObjectState;
  readonly #directory: Directory;
  readonly #notifications: Notifications;
  readonly #audience: () => Audience;
  readonly #known = new WeakMap<WebSocket, HostSocket>();

  constructor(state: DurableObjectState, directory: Directory, audience: () => Audience, notifications: Notifications) {
    this.#audience = audience;
    this.#state = state;
    this.#directory = directory;
    this.#notifications = notifications;
    state.setWebSocketAutoResponse(new WebSocketRequestResponsePair(HEARTBEAT.ping, HEARTBEAT.pong));
  }

  /** Returns the end for the host. */
  accept(hostId: string): WebSocket {
    for (const abandoned of this.#open(hostId).filter((host) => !host.hello)) this.end(abandoned.socket, CLOSE.silent);
    const { 0: client, 1: server } = new WebSocketPair();
    this.#state.acceptWebSocket(server, [hostId]);
    server.serializeAttachment({ hostId } satisfies Attachment);
    return client;
  }

  /** The host's socket, if it is online. */
  live(hostId: string): HostSocket | undefined {
    const host = this.#open(hostId).find((candidate) => candidate.hello);
    if (!host || !this.#isSilent(host)) return host;
    this.end(host.socket, CLOSE.silent);
    return undefined;
  }

  lastSeen(host: HostSocket): number {
    const heartbeat = this.#state.getWebSocketAutoResponseTimestamp(host.socket)?.getTime() ?? 0;
    return Math.max(host.hello?.at ?? 0, host.heardAt, heartbeat);
  }

  send({ socket }: HostSocket, frame: HubFrame): void {
    try {
      socket.send(encodeFrame(frame));
    } catch {
      this.end(socket);
    }
  }

  welcome(hostId: string): void {
    const host = this.live(hostId);
    if (host) this.send(host, { type: "welcome", wants_news: this.#notifications.greet(hostId) || undefined });
  }

  /** A frame that cannot be read is refused, and costs no other request anything. */
  receive(socket: WebSocket, message: string | ArrayBuffer): void {
    if (socket.readyState !== WebSocket.OPEN) return;
    const host = this.#wrap(socket);
    host.heardAt = Date.now();
    try {
      if (typeof message === "string") this.#onFrame(host, message);
      else this.#onReply(host, message);
    } catch (error) {
      this.send(host, { type: "refusal", detail: messageOf(error) });
    }
  }

  cancel(id: string): void {
    for (const host of this.#open()) {
      if (host.inFlight.cancel(id)) this.send(host, { type: "cancel", id });
    }
  }

  endAll(hostId: string, code: number): void {
    for (const host of this.#open(hostId)) this.end(host.socket, code);
  }

  /** Safe to call twice. The runtime reports no close for a silent peer, so this cannot wait for one. */
  end(socket: WebSocket, code = 1000): void {
    const host = this.#wrap(socket);
    if (host.hello) {
      this.#directory.recordSeen(
        host.hostId,
        this.#isSilent(host) ? this.lastSeen(host) : Date.now(),
        host.hello.version,
      );
      this.#attach(host, undefined);
      // Later, since it may be a review that has found this host silent.
      queueMicrotask(() => this.#audience().review());
    }
    host.inFlight.failAll();
    if (socket.readyState !== WebSocket.CLOSED) socket.close(code);
  }

  #onReply(host: HostSocket, message: ArrayBuffer): void {
    const { inFlight } = host;
    const frame = new Uint8Array(message);
    const { id, ...reply } = decodeReply(frame);
    if (message.byteLength > MAX_FRAME_BYTES) {
      inFlight.fail(id, "too_large", `The host's reply is over ${MAX_FRAME_BYTES / 2 ** 20} MiB.`);
    } else if (isUpdate(frame)) {
      if (host.hello) this.#audience().forward(host, id, reply.body);
    } else if (reply.status === 401) {
      // A device forgets its token on a 401, so one host could cut it off from all the others.
      inFlight.fail(id, "internal", "The host answered 401, which only the relay may do.");
    } else {
      inFlight.settle(id, reply);
    }
  }

  #onFrame(host: HostSocket, text: string): void {
    if (text.length > MAX_FRAME_BYTES) throw new ApiError("too_large", "The frame is too large.");
    const frame = decodeFrame(HostFrame, text);
    if (frame.type === "news") {
      this.#state.waitUntil(this.#notifications.tell(host.hostId, frame));
      return;
    }
    if (frame.type === "confirm") {
      const verdict = host.inFlight.confirm(frame.id, (deviceId) => this.#directory.member(deviceId) !== undefined);
      this.send(host, { type: "verdict", id: frame.id, verdict });
      return;
    }
    for (const other of this.#open(host.hostId)) {
      if (other !== host && other.hello) this.end(other.socket, CLOSE.replaced);
    }
    this.#attach(host, { at: Date.now(), version: frame.version, canRun: frame.can_run, canWatch: frame.can_watch });
    this.#directory.recordSeen(host.hostId, Date.now(), frame.version);
    this.welcome(host.hostId);
    this.#audience().review(host);
  }

  #attach(host: HostSocket, hello: Attachment["hello"]): void {
    host.hello = hello;
    host.socket.serializeAttachment({ hostId: host.hostId, hello } satisfies Attachment);
  }

  #isSilent(host: HostSocket): boolean {
    return Date.now() - this.lastSeen(host) > SILENT_AFTER_MS;
  }

  #open(hostId?: string): HostSocket[] {
    return this.#state
      .getWebSockets(hostId)
      .filter(
        (socket) =>
          socket.readyState === WebSocket.OPEN && (hostId || !this.#state.getTags(socket).includes(DEVICE_TAG)),
      )
      .map((socket) => this.#wrap(socket));
  }

  #wrap(socket: WebSocket): HostSocket {
    const known = this.#known.get(socket);
    if (known) return known;
    const host = { ...(socket.deserializeAttachment() as Attachment), socket, inFlight: new InFlight(), heardAt: 0 };
    this.#known.set(socket, host);
    return host;
  }
}
