import { DurableObject } from "cloudflare:workers";
import { ApiError } from "../../shared/errors.ts";
import { EVENTS_PATH } from "../../shared/events.ts";
import { deadlineOf } from "../../shared/frames.ts";
import { HUB_ROUTES, type HubOperation } from "../../shared/hub-routes.ts";
import { MAX_IDEMPOTENCY_KEY_LENGTH } from "../../shared/limits.ts";
import { HOST_ROUTES, type Operation } from "../../shared/routes.ts";
import { type Caller, checkToken } from "../auth.ts";
import type { Env } from "../env.ts";
import { type RawInput, readInput } from "../input.ts";
import { errorReply, jsonReply, type Reply, toResponse } from "../response.ts";
import { signToken } from "../tokens.ts";
import { DeviceSockets } from "./device-sockets.ts";
import { Directory, type Member } from "./directory.ts";
import { pickHost } from "./hosts.ts";
import { type Context, membership } from "./membership.ts";
import { Notifications } from "./push/notifications.ts";
import { RateLimit } from "./rate-limit.ts";
import { HostSockets } from "./sockets.ts";
import { migrate } from "./tables.ts";

/** How the Worker names a connecting host or device whose signature it has checked. */
export const MEMBER_ID_HEADER = "x-member-id";

interface HostRequest {
  /** Made by the Worker, which needs it to cancel the request. */
  id: string;
  deviceId: string;
  host?: string;
  operation: Operation;
  input: RawInput;
  acceptsGzip: boolean;
  idempotencyKey?: string;
}

interface HubRequest {
  caller: Caller;
  origin: string;
  operation: HubOperation;
  input: RawInput;
}

/** Holds the hosts' sockets and the credentials. It checks a caller and relays its request in one hop. */
export class Hub extends DurableObject<Env> {
  readonly #tablesAreReadable = migrate(this.ctx.storage);
  readonly #directory = new Directory(this.ctx.storage.sql);
  readonly #notifications: Notifications = new Notifications(
    this.ctx.storage.sql,
    this.#directory,
    {
      isOnline: (hostId) => this.#sockets.live(hostId) !== undefined,
      welcome: (hostId) => this.#sockets.welcome(hostId),
      hasOpen: (deviceId, host, pane) => this.#devices.hasOpen(deviceId, host.name, pane),
    },
    this.env.IS_LOCAL === "true",
  );
  readonly #sockets: HostSockets = new HostSockets(this.ctx, this.#directory, () => this.#devices, this.#notifications);
  readonly #devices: DeviceSockets = new DeviceSockets(this.ctx, this.#directory, this.#sockets, {
    identify: async (token) => (await checkToken(token, this.env, "list")).id,
    admit: (id) => this.#admit(id),
  });
  readonly #rateLimit = new RateLimit();

  relay(request: HostRequest): Promise<Reply> {
    return this.#relay(request).catch(errorReply);
  }

  /** The caller of a relayed request has disconnected. */
  cancel(id: string): void {
    this.#sockets.cancel(id);
  }

  answer(request: HubRequest): Promise<Reply> {
    return this.#answer(request).then(jsonReply, errorReply);
  }

  override fetch(request: Request): Response {
    try {
      const id = request.headers.get(MEMBER_ID_HEADER);
      const webSocket =
        new URL(request.url).pathname === EVENTS_PATH
          ? this.#devices.accept(id ? this.#admit(id) : undefined)
          : this.#sockets.accept(this.#admit(id ?? "").id);
      return new Response(null, { status: 101, webSocket });
    } catch (error) {
      return toResponse(errorReply(error));
    }
  }

  override webSocketMessage(socket: WebSocket, message: string | ArrayBuffer): void | Promise<void> {
    return this.#keeperOf(socket).receive(socket, message);
  }

  override webSocketClose(socket: WebSocket): void {
    this.#keeperOf(socket).end(socket);
  }

  override webSocketError(socket: WebSocket): void {
    this.#keeperOf(socket).end(socket);
  }

  #keeperOf(socket: WebSocket): HostSockets | DeviceSockets {
    return this.#devices.owns(socket) ? this.#devices : this.#sockets;
  }

  async #relay(request: HostRequest): Promise<Reply> {
    const { id, operation, idempotencyKey } = request;
    const route = HOST_ROUTES[operation];
    const device = this.#admit(request.deviceId);
    if (route.needs === "run" && device.list_only) {
      throw new ApiError("list_only", "This device may only list. Pair it again without --list-only.");
    }
    const input = readInput(route, request.input);
    if (
      idempotencyKey !== undefined &&
      !(idempotencyKey.length > 0 && idempotencyKey.length <= MAX_IDEMPOTENCY_KEY_LENGTH)
    ) {
      throw new ApiError("bad_request", `An Idempotency-Key has 1 to ${MAX_IDEMPOTENCY_KEY_LENGTH} characters.`);
    }
    const host = pickHost(this.#directory, device, request.host);
    const socket = this.#sockets.live(host.id);
    if (!socket)
      throw new ApiError("host_offline", `${host.name} is offline. Wake it, or run \`slashwire doctor\` there.`);

    const reply = socket.inFlight.wait(id, device.id, deadlineOf({ operation, input }));
    this.#sockets.send(socket, {
      type: "request",
      id,
      operation,
      input,
      device: device.name,
      may_run: !device.list_only,
      accepts_gzip: request.acceptsGzip,
      idempotency_key: idempotencyKey,
    });
    return reply;
  }

  async #answer({ caller, origin, operation, input }: HubRequest): Promise<unknown> {
    const route = HUB_ROUTES[operation];
    const isNewcomer = route.needs === "invitation" || route.needs === "owner code";
    if (isNewcomer) this.#checkTables();
    else this.#admit(caller.id);

    const context: Context = {
      directory: this.#directory,
      sockets: this.#sockets,
      notifications: this.#notifications,
      callerId: caller.id,
      caller: () => this.#member(caller.id),
      charge: (requests) => this.#rateLimit.charge(caller.id, requests),
      origin,
      sign: (role, id) => signToken(this.env.SIGNING_SECRET, { hub: caller.hub, role, id }),
      atomically: (steps) => this.ctx.storage.transactionSync(steps),
    };
    // The compiler cannot tell that the handler and the input belong to the same operation.
    const reply = membership[operation](context, readInput(route, input) as never);
    if (route.method !== "GET") this.#devices.review();
    return reply;
  }

  #admit(id: string): Member {
    this.#checkTables();
    const member = this.#member(id);
    this.#rateLimit.admit(id);
    return member;
  }

  #member(id: string): Member {
    const member = this.#directory.member(id);
    if (!member) throw new ApiError("unauthorized", "This token was revoked or replaced. Pair or join again.");
    return member;
  }

  #checkTables(): void {
    if (!this.#tablesAreReadable) {
      throw new ApiError("not_configured", "A newer slashwire wrote this relay's tables. Upgrade, and deploy again.");
    }
  }
}
