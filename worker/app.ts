import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { ApiError } from "../shared/errors.ts";
import { EVENTS_PATH } from "../shared/events.ts";
import { CONNECT_PATH } from "../shared/frames.ts";
import { HUB_ROUTES, type HubOperation } from "../shared/hub-routes.ts";
import { MAX_BODY_BYTES } from "../shared/limits.ts";
import { HOST_ROUTES, type Operation } from "../shared/routes.ts";
import { authenticate, type Caller, FIRST_HUB, requireTls } from "./auth.ts";
import type { Env } from "./env.ts";
import { type Hub, MEMBER_ID_HEADER } from "./hub/hub.ts";
import { collectInput } from "./input.ts";
import { openApiDocument } from "./openapi.ts";
import { page } from "./page.ts";
import { errorReply, jsonReply, toResponse } from "./response.ts";

type RequestContext = Context<{ Bindings: Env }>;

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
app.get("/openapi.json", () => toResponse(jsonReply(openApiDocument())));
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
  const hub = hubOf(c, caller);
  const id = crypto.randomUUID();
  // Calls on one stub arrive in order, so this cannot overtake the request. `waitUntil` lets it outlive the caller.
  signal.addEventListener("abort", () => c.executionCtx.waitUntil(hub.cancel(id)));
  const reply = await hub
    .relay({
      id,
      deviceId: caller.id,
      host: c.req.param("relayTo"),
      operation,
      input,
      acceptsGzip: ACCEPTS_GZIP.test(c.req.header("accept-encoding") ?? ""),
      idempotencyKey: c.req.header("idempotency-key"),
    })
    .catch(() => hubLost(route.method === "POST"));
  return toResponse(reply);
}

async function answer(c: RequestContext, operation: HubOperation): Promise<Response> {
  const route = HUB_ROUTES[operation];
  const caller = await authenticate(c.req.raw, c.env, route.needs);
  const reply = await hubOf(c, caller)
    .answer({ caller, origin: new URL(c.req.url).origin, operation, input: await collectInput(c, route) })
    .catch(() => hubLost(false));
  return toResponse(reply);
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
    .catch(() => hubLost(false));
}

function hubOf(c: RequestContext, { hub }: Caller): DurableObjectStub<Hub> {
  return c.env.HUB.getByName(hub);
}

/** The hub returns its refusals, so a call that throws means that it was restarted or is overloaded. */
function hubLost(mayHaveTyped: boolean): never {
  throw new ApiError(
    "link_lost",
    "The relay restarted during this request.",
    mayHaveTyped ? { may_have_typed: true } : {},
  );
}

function refuseLargeBody(): never {
  throw new ApiError("too_large", `A request's body may be at most ${MAX_BODY_BYTES / 1024} KiB.`);
}
