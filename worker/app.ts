import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { ApiError, dailyLimit, messageOf } from "../shared/errors.ts";
import { EVENTS_PATH } from "../shared/events.ts";
import { CONNECT_PATH } from "../shared/frames.ts";
import { HUB_ROUTES, type HubOperation } from "../shared/hub-routes.ts";
import { MAX_BODY_BYTES } from "../shared/limits.ts";
import { HOST_ROUTES, type Operation } from "../shared/routes.ts";
import { authenticate, type Caller, FIRST_HUB, requireTls } from "./auth.ts";
import type { Env } from "./env.ts";
import { type Hub, MEMBER_ID_HEADER } from "./hub/hub.ts";
import { collectInput } from "./input.ts";
import { page } from "./page.ts";
import { errorReply, isPastFreeLimit, toResponse } from "./response.ts";

type RequestContext = Context<{ Bindings: Env }>;

/** The text of worker/openapi.ts's document. The build defines it, since making it takes most of a request's CPU time. */
declare const OPENAPI_DOCUMENT: string;

const RETRY_DELAYS_MS = [50, 250];
const ACCEPTS_GZIP = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/i;

export const app = new Hono<{ Bindings: Env }>();

app.options("*", cors({ allowMethods: ["GET", "POST", "DELETE"], maxAge: 86_400 }));
app.post("*", bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody }));

for (const [operation, { method, path }] of Object.entries(HOST_ROUTES)) {
  app.on(method, [path, `/hosts/:relayTo${path}`], (c) => relay(c, operation as Operation));
}
for (const [operation, { method, path }] of Object.entries(HUB_ROUTES)) {
  app.on(method, path, (c) => answer(c, operation as HubOperation));
}
app.get(CONNECT_PATH, connect);
app.get(EVENTS_PATH, listen);
app.get("/openapi.json", () => toResponse({ status: 200, body: OPENAPI_DOCUMENT }));
app.route("/", page);

app.notFound(() =>
  toResponse(errorReply(new ApiError("not_found", "No such route. /openapi.json describes the API."))),
);
app.onError((error) => toResponse(errorReply(error)));

async function relay(c: RequestContext, operation: Operation): Promise<Response> {
  const route = HOST_ROUTES[operation];
  const caller = await authenticate(c.req.raw, c.env, route.needs);
  const { signal } = c.req.raw;
  const input = await collectInput(c, route);
  if (signal.aborted) throw new ApiError("link_lost", "The caller has gone.");
  const request = {
    deviceId: caller.id,
    host: c.req.param("relayTo"),
    operation,
    input,
    acceptsGzip: ACCEPTS_GZIP.test(c.req.header("accept-encoding") ?? ""),
    idempotencyKey: c.req.header("idempotency-key"),
  };
  const reply = await retryingReads(c, () => {
    signal.throwIfAborted();
    const hub = hubOf(c, caller);
    const id = crypto.randomUUID();
    // Calls on one stub arrive in order, so this cannot overtake the request. `waitUntil` lets it outlive the caller.
    signal.addEventListener("abort", () => c.executionCtx.waitUntil(hub.cancel(id)));
    return hub.relay({ id, ...request });
  }).catch((error) => hubLost(error, route.method === "POST"));
  return toResponse(reply);
}

async function answer(c: RequestContext, operation: HubOperation): Promise<Response> {
  const route = HUB_ROUTES[operation];
  const caller = await authenticate(c.req.raw, c.env, route.needs);
  const request = { caller, origin: new URL(c.req.url).origin, operation, input: await collectInput(c, route) };
  return toResponse(await retryingReads(c, () => hubOf(c, caller).answer(request)).catch(hubLost));
}

async function connect(c: RequestContext): Promise<Response> {
  return openSocket(c, await authenticate(c.req.raw, c.env, "host"), "Run `slashwire connect`.");
}

/** A browser cannot set a socket's headers, so it shows its token to the hub, in its first frame. */
async function listen(c: RequestContext): Promise<Response> {
  requireTls(c.req.raw);
  const caller = c.req.header("authorization")
    ? await authenticate(c.req.raw, c.env, "list")
    : { hub: FIRST_HUB, id: "" };
  return openSocket(c, caller, "Without one, ask the other routes.");
}

function openSocket(c: RequestContext, caller: Caller, advice: string): Promise<Response> {
  if (c.req.header("upgrade")?.toLowerCase() !== "websocket") {
    throw new ApiError("bad_request", `This route takes a WebSocket. ${advice}`);
  }
  return hubOf(c, caller)
    .fetch(new URL(c.req.path, c.req.url), { headers: { upgrade: "websocket", [MEMBER_ID_HEADER]: caller.id } })
    .catch(hubLost);
}

function hubOf(c: RequestContext, { hub }: Caller): DurableObjectStub<Hub> {
  return c.env.HUB.getByName(hub);
}

/** A stub that has thrown stays broken, so `call` must make its own. A write may have happened, and is never repeated. */
async function retryingReads<T>(c: RequestContext, call: () => Promise<T>): Promise<T> {
  for (const delay of c.req.method === "GET" ? RETRY_DELAYS_MS : []) {
    try {
      return await call();
    } catch (error) {
      const { retryable, overloaded } = error as { retryable?: boolean; overloaded?: boolean };
      if (!retryable || overloaded || isPastFreeLimit(error)) throw error;
      await scheduler.wait(delay * (1 + Math.random()));
    }
  }
  return call();
}

/** The hub returns its refusals, so a call that throws means that Cloudflare restarted it or turned the call away. */
function hubLost(error: unknown, types = false): never {
  const neverArrived = messageOf(error).includes("allowed volume of requests");
  const extras = types && !neverArrived ? { may_have_typed: true as const } : {};
  if (isPastFreeLimit(error)) throw dailyLimit(extras);
  throw new ApiError("link_lost", "The relay restarted during this request.", extras);
}

function refuseLargeBody(): never {
  throw new ApiError("too_large", `A request's body may be at most ${MAX_BODY_BYTES / 1024} KiB.`);
}
