// The devices' sockets: admitting them, telling the hosts what they listen to, and passing updates on unread.
import * as z from "zod/mini";
import { ApiError } from "../../shared/errors.ts";
import type { EventFrame, Follow, LiveHost } from "../../shared/events.ts";
import { CLOSE, HEARTBEAT } from "../../shared/frames.ts";
import { MAX_SOCKETS, MAX_SOCKETS_PER_DEVICE, MAX_SOCKETS_WITHOUT_TOKEN } from "../../shared/limits.ts";
import { PaneId } from "../../shared/listing.ts";
import { parseInput, parseJson } from "../../shared/validate.ts";
import type { Directory, Member } from "./directory.ts";
import { pickHost, reachableHosts } from "./hosts.ts";
import { describeDevice, describeHost } from "./membership.ts";
import { DEVICE_TAG, type HostSocket, type HostSockets } from "./sockets.ts";

const TOKEN_WITHIN_MS = 5_000;
/** A phone that has gone to sleep says no goodbye, and its hosts would go on watching for it. */
const SILENT_AFTER_MS = 15_000;
const LATE_AFTER_MS = 2.5 * HEARTBEAT.watchedIntervalMs;
const MAX_FRAME_LENGTH = 1_024;

const DeviceFrame = z.discriminatedUnion("type", [
  z.object({ type: z.literal("auth"), token: z.string() }),
  z.object({ type: z.literal("follow"), id: z.int(), host: z.string(), pane: PaneId, styled: z.optional(z.boolean()) }),
  z.object({ type: z.literal("unfollow") }),
  z.object({ type: z.literal("ack"), host: z.string(), id: z.string() }),
  z.object({ type: z.literal("check") }),
]);

/** What must outlive hibernation. */
interface Attachment {
  /** What the hosts call this socket's stream. */
  id: string;
  heardAt: number;
  /** Until it has shown a token, a socket is sent nothing. */
  admitted?: { deviceId: string; at: number };
  follow?: Follow;
  /** Of the list of hosts that it was last sent. */
  fingerprint?: number;
}

interface DeviceSocket extends Attachment {
  socket: WebSocket;
  deadline?: number;
}

interface Gate {
  /** The id in a device's token. Throws for any other. */
  identify(token: string): Promise<string>;
  /** Throws unless the device is enrolled, and within its rate. */
  admit(deviceId: string): Member;
}

export class DeviceSockets {
  readonly #state: DurableObjectState;
  readonly #directory: Directory;
  readonly #hosts: HostSockets;
  readonly #gate: Gate;
  readonly #known = new WeakMap<WebSocket, DeviceSocket>();

  constructor(state: DurableObjectState, directory: Directory, hosts: HostSockets, gate: Gate) {
    this.#state = state;
    this.#directory = directory;
    this.#hosts = hosts;
    this.#gate = gate;
  }

  owns(socket: WebSocket): boolean {
    return this.#state.getTags(socket).includes(DEVICE_TAG);
  }

  /** Whether that device, or a copy of it, follows the pane. */
  hasOpen(deviceId: string, host: string, pane: string): boolean {
    return this.#open().some(
      (device) =>
        device.follow?.host === host && device.follow.pane === pane && this.#memberOf(device)?.id === deviceId,
    );
  }

  /** Returns the end for the device. Without a `member`, its first frame must hold a token. */
  accept(member?: Member): WebSocket {
    if (member) this.#makeRoom(member);
    else {
      const waiting = this.#open().filter(({ admitted }) => !admitted);
      for (const { socket } of allButNewest(waiting, MAX_SOCKETS_WITHOUT_TOKEN - 1)) this.end(socket, CLOSE.silent);
    }
    const { 0: client, 1: server } = new WebSocketPair();
    const id = crypto.randomUUID();
    this.#state.acceptWebSocket(server, [DEVICE_TAG, id]);
    server.serializeAttachment({ id, heardAt: Date.now() } satisfies Attachment);
    const device = this.#wrap(server);
    if (member) this.#welcome(device, member);
    else device.deadline = setTimeout(() => this.end(server, CLOSE.silent), TOKEN_WITHIN_MS);
    return client;
  }

  async receive(socket: WebSocket, message: string | ArrayBuffer): Promise<void> {
    if (socket.readyState !== WebSocket.OPEN) return;
    const device = this.#wrap(socket);
    try {
      const member = device.admitted && this.#gate.admit(device.admitted.deviceId);
      if (typeof message !== "string" || message.length > MAX_FRAME_LENGTH) {
        throw new ApiError("bad_request", `A frame is JSON text of at most ${MAX_FRAME_LENGTH} characters.`);
      }
      const frame = parseInput(DeviceFrame, parseJson(message, "frame"));
      if (member) this.#onFrame(device, member, frame);
      else if (frame.type === "auth") await this.#onToken(device, frame.token);
      else throw new ApiError("unauthorized", 'Send {"type": "auth", "token": …} first, and wait for the hosts.');
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#send(device, { type: "refusal", ...error.body });
      if (error.code === "unauthorized" || error.code === "wrong_role") this.end(socket, CLOSE.revoked);
      // A refused acknowledgement would leave its stream stuck.
      else if (!device.admitted || error.code === "rate_limited") this.end(socket, CLOSE.refused);
    }
  }

  /** The host is named on a line of the hub's own, so no payload can pass for another host's. */
  forward(host: HostSocket, id: string, payload: Uint8Array): void {
    const [device] = this.#open(id);
    const member = device && this.#memberOf(device);
    const name = this.#directory.member(host.hostId)?.name;
    if (device && member && name && (member.host ?? name) === name) {
      this.#send(device, { type: "update", host: name }, `\n${new TextDecoder().decode(payload)}`);
    } else this.#hosts.send(host, { type: "unwatch", id });
  }

  /** After any change to the members or to who is online. A host that has `greeted` is told who listens. */
  review(greeted?: HostSocket): void {
    for (const device of this.#open()) {
      const member = this.#memberOf(device);
      if (!member) continue;
      this.#sendHosts(device, member);
      if (greeted) this.#watch(device, member, (host) => host.id === greeted.hostId);
    }
  }

  /** Safe to call twice. */
  end(socket: WebSocket, code = 1000): void {
    const device = this.#wrap(socket);
    clearTimeout(device.deadline ?? null);
    const wasAdmitted = device.admitted !== undefined;
    device.admitted = undefined;
    if (socket.readyState !== WebSocket.CLOSED) socket.close(code);
    // Its token may be gone, and with it the record of which hosts it reached.
    for (const host of wasAdmitted ? this.#directory.members("host") : []) {
      const link = this.#liveSocket(host);
      if (link) this.#hosts.send(link, { type: "unwatch", id: device.id });
    }
  }

  async #onToken(device: DeviceSocket, token: string): Promise<void> {
    const member = this.#gate.admit(await this.#gate.identify(token));
    if (device.admitted || device.socket.readyState !== WebSocket.OPEN) return;
    this.#makeRoom(member);
    clearTimeout(device.deadline ?? null);
    this.#welcome(device, member);
  }

  #onFrame(device: DeviceSocket, member: Member, frame: z.infer<typeof DeviceFrame>): void {
    this.#attach(device, { heardAt: Date.now() });
    if (frame.type === "auth") throw new ApiError("bad_request", "This socket has shown its token already.");
    if (frame.type === "check") {
      if (!this.#sendHosts(device, member)) device.socket.send(HEARTBEAT.pong);
    } else if (frame.type === "ack") {
      const link = this.#liveSocket(pickHost(this.#directory, member, frame.host));
      if (link) this.#hosts.send(link, { type: "ack", id: device.id, update: frame.id });
    } else {
      const follow = frame.type === "follow" ? frame : undefined;
      if (follow && member.list_only) throw new ApiError("list_only", "This device may only list.");
      if (follow) pickHost(this.#directory, member, follow.host);
      const concerned = [device.follow?.host, follow?.host];
      this.#attach(device, { follow });
      this.#watch(device, member, ({ name }) => concerned.includes(name));
    }
  }

  /** A device's newest sockets win, since its oldest are likely those of a network that it has left. */
  #makeRoom({ id }: Member): void {
    const admitted = this.#open().filter((device) => this.#memberOf(device));
    const own = admitted.filter((device) => device.admitted?.deviceId === id);
    const spare = allButNewest(own, MAX_SOCKETS_PER_DEVICE - 1);
    for (const { socket } of spare) this.end(socket, CLOSE.replaced);
    if (admitted.length - spare.length >= MAX_SOCKETS) {
      throw new ApiError("rate_limited", `This relay has ${MAX_SOCKETS} listeners already. Use the HTTP routes.`);
    }
  }

  #welcome(device: DeviceSocket, member: Member): void {
    this.#attach(device, { admitted: { deviceId: member.id, at: Date.now() } });
    this.#sendHosts(device, member);
    this.#watch(device, member, () => true);
  }

  #watch({ id, follow }: DeviceSocket, member: Member, isConcerned: (host: Member) => boolean): void {
    for (const host of reachableHosts(this.#directory, member).filter(isConcerned)) {
      const link = this.#liveSocket(host);
      const own = follow?.host === host.name ? follow : undefined;
      if (link) this.#hosts.send(link, { type: "watch", id, may_run: !member.list_only, follow: own });
    }
  }

  /** False if nothing has changed. */
  #sendHosts(device: DeviceSocket, member: Member): boolean {
    const hosts = reachableHosts(this.#directory, member).map((host): LiveHost => {
      const described = describeHost({ directory: this.#directory, sockets: this.#hosts }, host);
      const link = this.#liveSocket(host);
      // A host beats quickly only once somebody listens.
      const heardAt = link && Math.max(this.#hosts.lastSeen(link), device.admitted?.at ?? 0);
      const late = heardAt !== undefined && Date.now() - heardAt > LATE_AFTER_MS;
      return { ...described, can_run: described.can_run && !member.list_only, live: link !== undefined, late };
    });
    const fingerprint = hash(JSON.stringify(hosts.map((host) => ({ ...host, last_seen: null }))));
    if (fingerprint === device.fingerprint) return false;
    this.#attach(device, { fingerprint });
    this.#send(device, { type: "hosts", device: describeDevice(member), hosts });
    return true;
  }

  #liveSocket(host: Member): HostSocket | undefined {
    const link = this.#hosts.live(host.id);
    return link?.hello?.canWatch ? link : undefined;
  }

  /** Ends a socket whose device was revoked, or has fallen silent. */
  #memberOf({ socket, admitted, heardAt }: DeviceSocket): Member | undefined {
    if (!admitted) return undefined;
    const member = this.#directory.member(admitted.deviceId);
    const pingedAt = this.#state.getWebSocketAutoResponseTimestamp(socket)?.getTime() ?? 0;
    if (member && Date.now() - Math.max(heardAt, pingedAt) <= SILENT_AFTER_MS) return member;
    this.end(socket, member ? CLOSE.silent : CLOSE.revoked);
    return undefined;
  }

  #send({ socket }: DeviceSocket, frame: EventFrame, payload = ""): void {
    try {
      socket.send(JSON.stringify(frame) + payload);
    } catch {
      this.end(socket);
    }
  }

  #attach(device: DeviceSocket, changes: Partial<Attachment>): void {
    const { socket, deadline: _, ...attachment } = Object.assign(device, changes);
    socket.serializeAttachment(attachment satisfies Attachment);
  }

  #open(tag = DEVICE_TAG): DeviceSocket[] {
    return this.#state
      .getWebSockets(tag)
      .filter((socket) => socket.readyState === WebSocket.OPEN && this.owns(socket))
      .map((socket) => this.#wrap(socket));
  }

  #wrap(socket: WebSocket): DeviceSocket {
    const device = this.#known.get(socket) ?? { ...(socket.deserializeAttachment() as Attachment), socket };
    this.#known.set(socket, device);
    return device;
  }
}

function allButNewest(devices: DeviceSocket[], kept: number): DeviceSocket[] {
  const age = ({ admitted, heardAt }: DeviceSocket): number => admitted?.at ?? heardAt;
  return devices.toSorted((a, b) => age(b) - age(a)).slice(kept);
}

/** An attachment is too small for the list itself. */
function hash(text: string): number {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
}
