import { gzipSync } from "node:zlib";
import { ApiError, messageOf } from "../../shared/errors.ts";
import { deadlineOf, REPLY_HEADER_BYTES, type ReplyFrame, type RequestFrame } from "../../shared/frames.ts";
import { MAX_FRAME_BYTES } from "../../shared/limits.ts";
import { HOST_ROUTES, type Operation } from "../../shared/routes.ts";
import { parseInput } from "../../shared/validate.ts";
import { VERSION } from "../../shared/version.ts";
import { log } from "../system/log.ts";
import { UserError } from "../system/user-error.ts";
import type { Responder } from "./connection.ts";
import type { Host } from "./handler.ts";
import { createHandlers } from "./handlers.ts";
import { Turns } from "./turns.ts";

/** A smaller reply fits TCP's first flight, so compressing it saves no round trip. */
const GZIP_FROM_BYTES = 14 * 1024;

/** Turns each request into a reply. The host decides what it allows, whatever the Worker sends. */
export function responder(host: Host): Responder["respond"] {
  const turns = new Turns();

  function checkMayRun(): void {
    if (!host.settings().allow_run) {
      throw new ApiError(
        "run_not_allowed",
        "This host only lists. To allow running, run `slashwire allow-run on` there.",
      );
    }
  }

  function handle(request: RequestFrame, confirm: () => Promise<void>): Promise<unknown> {
    if (!Object.hasOwn(HOST_ROUTES, request.operation)) {
      throw new ApiError("host_too_old", `This host runs slashwire ${VERSION}, which lacks that route. Upgrade it.`);
    }
    const operation = request.operation as Operation;
    const route = HOST_ROUTES[operation];
    if (route.needs === "run") checkMayRun();
    const handlers = createHandlers({ ...host, panes: turns.pace(host.panes, request.device, deadlineOf(route)) });
    // The compiler cannot tell that the handler and the input belong to the same operation.
    return handlers[operation](parseInput(route.input, request.input) as never, {
      device: request.device,
      idempotencyKey: request.idempotency_key,
      async confirm() {
        // Running may have been switched off while this request waited for its turn.
        checkMayRun();
        await confirm();
      },
    });
  }

  return async (request, confirm) => {
    try {
      return toReply(request, 200, await handle(request, confirm));
    } catch (error) {
      const refusal = toRefusal(request, error);
      return toReply(request, refusal.status, refusal.body);
    }
  };
}

function toReply({ id, accepts_gzip }: RequestFrame, status: number, value: unknown): ReplyFrame {
  const plain = Buffer.from(JSON.stringify(value));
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

function toRefusal({ operation }: RequestFrame, error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  log("request_failed", { operation, reason: messageOf(error) });
  if (error instanceof UserError) return new ApiError("not_configured", error.message);
  return new ApiError("internal", "The host failed. Its log has the reason.");
}
