import { gzipSync } from "node:zlib";
import { ApiError, messageOf } from "../../shared/errors.ts";
import { REPLY_HEADER_BYTES, type ReplyFrame, type RequestFrame } from "../../shared/frames.ts";
import { MAX_FRAME_BYTES } from "../../shared/limits.ts";
import { HOST_ROUTES, type Operation } from "../../shared/routes.ts";
import { parseInput } from "../../shared/validate.ts";
import { VERSION } from "../../shared/version.ts";
import type { Panes } from "../panes/pane.ts";
import type { Caller, HostContext } from "../run/requests.ts";
import { log } from "../system/log.ts";
import { Queues } from "../system/queues.ts";
import { UserError } from "../system/user-error.ts";
import { Stream, type StreamContext } from "../watching/stream.ts";
import type { Watcher } from "../watching/watcher.ts";
import type { Responder } from "./connection.ts";
import { HANDLERS } from "./handlers.ts";
import type { Pending } from "./pending.ts";

/** A smaller reply fits TCP's first flight, so compressing it saves no round trip. */
const GZIP_FROM_BYTES = 14 * 1024;

/** A lookup opens three connections to Herdr, and macOS lets only 128 wait at a socket. */
export const MAX_LOOKUPS_PER_DEVICE = 16;

/** Answers each request. The host decides what it allows, whatever the Worker sends. */
export function responder(host: HostContext): Responder["respond"] {
  const lookups = new Queues(MAX_LOOKUPS_PER_DEVICE);

  /** A device that floods the host waits for its own lookups, and holds up no other's. */
  function panesFor({ device, signal }: Caller): Panes {
    async function queued<T>(lookUp: () => Promise<T>): Promise<T> {
      const leave = await lookups.enter(`${device}`);
      try {
        signal?.throwIfAborted();
        return await lookUp();
      } finally {
        leave();
      }
    }
    return {
      ...host.panes,
      find: (...args) => queued(() => host.panes.find(...args)),
      list: (...args) => queued(() => host.panes.list(...args)),
    };
  }

  function checkMayRun(): void {
    if (!host.settings().allow_run) throw runNotAllowed();
  }

  function handle(request: RequestFrame, { signal, confirm }: Pending): Promise<unknown> {
    if (!Object.hasOwn(HOST_ROUTES, request.operation)) {
      throw new ApiError("host_too_old", `This host runs slashwire ${VERSION}, which lacks that route. Upgrade it.`);
    }
    const operation = request.operation as Operation;
    const route = HOST_ROUTES[operation];
    if (route.needs === "run") checkMayRun();
    const caller: Caller = {
      device: request.device,
      signal,
      mayRun: () => request.may_run === true && allowsRunning(host),
      idempotencyKey: request.idempotency_key,
      async confirm() {
        // Running may have been switched off while this request waited.
        checkMayRun();
        await confirm();
      },
    };
    // The compiler cannot tell that the handler and the input belong to the same operation.
    const input = parseInput(route.input, request.input) as never;
    return HANDLERS[operation]({ ...host, panes: panesFor(caller) }, input, caller);
  }

  return async (request, pending) => {
    try {
      return toReply(request, 200, await handle(request, pending));
    } catch (error) {
      const refusal = toRefusal(request, error);
      return toReply(request, refusal.status, refusal.body);
    }
  };
}

/** Opens the stream of each device that listens. It may see no more there than by its requests. */
export function streamer(host: HostContext, watcher: Watcher): Responder["openStream"] {
  const context: StreamContext = {
    watcher,
    panes: host.panes,
    forbidsContent: () => (allowsRunning(host) ? undefined : runNotAllowed()),
    toRefusal: (error) => toRefusal({ operation: "events" }, error),
  };
  return (send) => new Stream(context, send);
}

function runNotAllowed(): ApiError {
  return new ApiError("run_not_allowed", "This host only lists. To allow running, run `slashwire allow-run on` there.");
}

function toReply({ id, accepts_gzip }: RequestFrame, status: number, value: unknown): ReplyFrame {
  const plain = Buffer.from(typeof value === "string" ? value : JSON.stringify(value));
  const gzipped = accepts_gzip && plain.length >= GZIP_FROM_BYTES;
  const body = gzipped ? gzipSync(plain, { level: 1 }) : plain;
  if (REPLY_HEADER_BYTES + body.length > MAX_FRAME_BYTES) {
    throw new ApiError(
      "too_large",
      `The reply is over ${MAX_FRAME_BYTES / 2 ** 20} MiB. Accept gzip, or lower \`limit\`.`,
    );
  }
  return { id, status, gzipped, body };
}

function toRefusal({ operation }: Pick<RequestFrame, "operation">, error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  log("request_failed", { operation, reason: messageOf(error) });
  if (error instanceof UserError) return new ApiError("not_configured", error.message);
  return new ApiError("internal", "The host failed. Its log has the reason.");
}

/** A config that cannot be read allows nothing. */
export function allowsRunning(host: HostContext): boolean {
  try {
    return host.settings().allow_run;
  } catch (error) {
    log("config_unreadable", { reason: messageOf(error) });
    return false;
  }
}
