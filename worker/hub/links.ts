import { ApiError, messageOf } from "../../shared/errors.ts";
import {
  CLOSE,
  decodeFrame,
  decodeReply,
  encodeFrame,
  HEARTBEAT,
  HostFrame,
  type HubFrame,
} from "../../shared/frames.ts";
import { MAX_FRAME_BYTES } from "../../shared/limits.ts";
import type { Directory } from "./directory.ts";
import { InFlight } from "./in-flight.ts";

const SILENT_AFTER_MS = 3 * HEARTBEAT.intervalMs;

/** What must outlive hibernation. */
interface Attachment {
  hostId: string;
  /** Until it says hello, a socket gets no requests and replaces no other. */
  hello?: { at: number; version: string; canRun: boolean };
}

/** One host's socket. */
export interface Link extends Attachment {
  socket: WebSocket;
  inFlight: InFlight;
  /** When a frame last arrived, if that was since the hub woke. */
  heardAt: number;
}

/** The hosts' sockets: accepting them, reading their frames, and their one way of ending. */
export class Links {
  readonly #state: DurableObjectState;
  readonly #directory: Directory;
  readonly #links = new WeakMap<WebSocket, Link>();

  constructor(state: DurableObjectState, directory: Directory) {
    this.#state = state;
    this.#directory = directory;
    state.setWebSocketAutoResponse(new WebSocketRequestResponsePair(HEARTBEAT.ping, HEARTBEAT.pong));
  }

  /** Returns the end for the host. */
  accept(hostId: string): WebSocket {
    for (const abandoned of this.#open(hostId).filter((link) => !link.hello)) this.end(abandoned.socket, CLOSE.silent);
    const { 0: client, 1: server } = new WebSocketPair();
    this.#state.acceptWebSocket(server, [hostId]);
    server.serializeAttachment({ hostId } satisfies Attachment);
    return client;
  }

  /** The host's link, if it is online. */
  live(hostId: string): Link | undefined {
    const link = this.#open(hostId).find((candidate) => candidate.hello);
    if (!link || !this.#isSilent(link)) return link;
    this.end(link.socket, CLOSE.silent);
    return undefined;
  }

  lastSeen(link: Link): number {
    const heartbeat = this.#state.getWebSocketAutoResponseTimestamp(link.socket)?.getTime() ?? 0;
    return Math.max(link.hello?.at ?? 0, link.heardAt, heartbeat);
  }

  send({ socket }: Link, frame: HubFrame): void {
    try {
      socket.send(encodeFrame(frame));
    } catch {
      this.end(socket);
    }
  }

  /** A frame that cannot be read is refused, and costs no other request anything. */
  receive(socket: WebSocket, message: string | ArrayBuffer): void {
    if (socket.readyState !== WebSocket.OPEN) return;
    const link = this.#linkOf(socket);
    link.heardAt = Date.now();
    try {
      if (typeof message === "string") this.#onFrame(link, message);
      else this.#onReply(link, message);
    } catch (error) {
      this.send(link, { type: "refusal", detail: messageOf(error) });
    }
  }

  endAll(hostId: string, code: number): void {
    for (const link of this.#open(hostId)) this.end(link.socket, code);
  }

  /** Safe to call twice. The runtime reports no close for a silent peer, so this cannot wait for one. */
  end(socket: WebSocket, code = 1000): void {
    const link = this.#linkOf(socket);
    if (link.hello) {
      this.#directory.recordSeen(
        link.hostId,
        this.#isSilent(link) ? this.lastSeen(link) : Date.now(),
        link.hello.version,
      );
      this.#attach(link, undefined);
    }
    link.inFlight.failAll();
    if (socket.readyState !== WebSocket.CLOSED) socket.close(code);
  }

  #onReply({ inFlight }: Link, message: ArrayBuffer): void {
    const { id, ...reply } = decodeReply(new Uint8Array(message));
    if (message.byteLength > MAX_FRAME_BYTES) {
      inFlight.fail(id, "too_large", `The host's reply is over ${MAX_FRAME_BYTES / 2 ** 20} MiB.`);
    } else if (reply.status === 401) {
      // A device forgets its token on a 401, so one host could cut it off from all the others.
      inFlight.fail(id, "internal", "The host answered 401, which only the relay may do.");
    } else {
      inFlight.settle(id, reply);
    }
  }

  #onFrame(link: Link, text: string): void {
    if (text.length > MAX_FRAME_BYTES) throw new ApiError("too_large", "The frame is too large.");
    const frame = decodeFrame(HostFrame, text);
    if (frame.type === "confirm") {
      const verdict = link.inFlight.confirm(frame.id, (deviceId) => this.#directory.member(deviceId) !== undefined);
      this.send(link, { type: "verdict", id: frame.id, verdict });
      return;
    }
    for (const other of this.#open(link.hostId)) {
      if (other !== link && other.hello) this.end(other.socket, CLOSE.replaced);
    }
    this.#attach(link, { at: Date.now(), version: frame.version, canRun: frame.can_run });
    this.#directory.recordSeen(link.hostId, Date.now(), frame.version);
    this.send(link, { type: "welcome" });
  }

  #attach(link: Link, hello: Attachment["hello"]): void {
    link.hello = hello;
    link.socket.serializeAttachment({ hostId: link.hostId, hello } satisfies Attachment);
  }

  #isSilent(link: Link): boolean {
    return Date.now() - this.lastSeen(link) > SILENT_AFTER_MS;
  }

  #open(hostId: string): Link[] {
    return this.#state
      .getWebSockets(hostId)
      .filter((socket) => socket.readyState === WebSocket.OPEN)
      .map((socket) => this.#linkOf(socket));
  }

  #linkOf(socket: WebSocket): Link {
    const known = this.#links.get(socket);
    if (known) return known;
    const link = { ...(socket.deserializeAttachment() as Attachment), socket, inFlight: new InFlight(), heardAt: 0 };
    this.#links.set(socket, link);
    return link;
  }
}
