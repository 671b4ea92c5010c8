// What travels on a host's socket. Replies are binary, so that the hub passes them on unread; the rest is JSON text.
import * as z from "zod/mini";
import { ApiError } from "./errors.ts";
import { LIST_DEADLINE_MS, RUN_DEADLINE_MS, WAIT_MS } from "./limits.ts";
import { NewsFrame } from "./notifications.ts";
import { HOST_ROUTES, type Operation } from "./routes.ts";
import { parseInput, parseJson } from "./validate.ts";

export const PROTOCOL = 1;
export const CONNECT_PATH = "/connect";

/** The runtime answers this text itself, so an idle host never wakes its hub. */
export const HEARTBEAT = { ping: "ping", pong: "pong", intervalMs: 10_000, watchedIntervalMs: 1_000 } as const;

/** Why the hub closed a socket. After `replaced` and `revoked` the host stops retrying. */
export const CLOSE = { replaced: 4001, revoked: 4002, silent: 4003, refused: 4004 } as const;

/** A host acts on a verdict only if it came this soon, and the hub gives one only with twice as long left. */
export const VERDICT_WINDOW_MS = 3_000;

/** How long the hub waits for a host's reply. */
export function deadlineOf({ operation, input }: Pick<RequestFrame, "operation" | "input">): number {
  if (HOST_ROUTES[operation as Operation]?.method !== "POST") return LIST_DEADLINE_MS;
  return RUN_DEADLINE_MS + ((input as { wait?: boolean } | undefined)?.wait ? WAIT_MS : 0);
}

const id = z.string().check(z.regex(/^[0-9a-f-]{36}$/));

export const HostFrame = z.discriminatedUnion("type", [
  /** Sent first, and again whenever a setting changes. */
  z.object({
    type: z.literal("hello"),
    version: z.string().check(z.maxLength(64)),
    can_run: z.boolean(),
    /** It knows `watch`. An older host does not say. */
    can_watch: z.optional(z.boolean()),
  }),
  /** Asks, just before typing, whether a request is still pending and authorised. */
  z.object({ type: z.literal("confirm"), id }),
  /** Only after a welcome that asks for it, so an older hub never gets one. */
  NewsFrame,
]);
export type HostFrame = z.infer<typeof HostFrame>;

const RequestFrame = z.object({
  type: z.literal("request"),
  /** Random, because a counter would restart after hibernation and match a late reply to the wrong request. */
  id,
  /** Any text: a newer hub may know operations that this host does not. */
  operation: z.string(),
  input: z.unknown(),
  device: z.string(),
  /** The device is not list-only. An older hub does not say. */
  may_run: z.optional(z.boolean()),
  accepts_gzip: z.boolean(),
  idempotency_key: z.optional(z.string()),
});
export type RequestFrame = z.infer<typeof RequestFrame>;

/** A device listens, or now follows something else. The id is its socket's. */
const WatchFrame = z.object({
  type: z.literal("watch"),
  id,
  may_run: z.boolean(),
  follow: z.optional(z.object({ id: z.number(), pane: z.string(), styled: z.optional(z.boolean()) })),
});
export type WatchFrame = z.infer<typeof WatchFrame>;

export const Verdict = z.enum(["proceed", "expired", "revoked"]);
export type Verdict = z.infer<typeof Verdict>;

export const HubFrame = z.discriminatedUnion("type", [
  /** Sent again when `wants_news` changes: whether some device wants notifications from this host. */
  z.object({ type: z.literal("welcome"), wants_news: z.optional(z.boolean()) }),
  RequestFrame,
  z.object({ type: z.literal("verdict"), id, verdict: Verdict }),
  /** The caller has gone, so no reply will be read. A request that was told to proceed is still typed, and only stops waiting. */
  z.object({ type: z.literal("cancel"), id }),
  WatchFrame,
  z.object({ type: z.literal("unwatch"), id }),
  /** The device has read that update. */
  z.object({ type: z.literal("ack"), id, update: z.string() }),
  /** The answer to a frame that the hub could not read. */
  z.object({ type: z.literal("refusal"), detail: z.string() }),
]);
export type HubFrame = z.infer<typeof HubFrame>;

export function encodeFrame(frame: HostFrame | HubFrame): string {
  return JSON.stringify({ protocol: PROTOCOL, ...frame });
}

export function decodeFrame<S extends z.ZodMiniType>(schema: S, text: string): z.infer<S> {
  const frame = parseJson(text, "frame");
  checkProtocol(frame.protocol);
  return parseInput(schema, frame);
}

export interface ReplyFrame {
  id: string;
  status: number;
  gzipped: boolean;
  body: Uint8Array;
}

// Protocol (1 byte), gzipped (1), status (2), request id (36), then the body.
const ID_OFFSET = 4;
export const REPLY_HEADER_BYTES = 40;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export function encodeReply({ id, status, gzipped, body }: ReplyFrame): Uint8Array {
  const frame = new Uint8Array(REPLY_HEADER_BYTES + body.length);
  frame.set([PROTOCOL, Number(gzipped), status >> 8, status & 0xff]);
  encoder.encodeInto(id, frame.subarray(ID_OFFSET, REPLY_HEADER_BYTES));
  frame.set(body, REPLY_HEADER_BYTES);
  return frame;
}

export function decodeReply(frame: Uint8Array): ReplyFrame {
  if (frame.length < REPLY_HEADER_BYTES) throw new ApiError("bad_request", "The reply is shorter than its header.");
  const [protocol, gzipped, high = 0, low = 0] = frame;
  checkProtocol(protocol);
  const status = (high << 8) | low;
  if (status !== 200 && (status < 400 || status > 599)) {
    throw new ApiError("bad_request", `A reply cannot have the status ${status}.`);
  }
  const id = decoder.decode(frame.subarray(ID_OFFSET, REPLY_HEADER_BYTES));
  return { id, status, gzipped: gzipped === 1, body: frame.subarray(REPLY_HEADER_BYTES) };
}

/** In place of `gzipped`. An update is otherwise framed as a reply to its `watch`. */
const UPDATE = 2;

export function encodeUpdate(id: string, update: string): Uint8Array {
  return encodeReply({ id, status: 200, gzipped: false, body: encoder.encode(update) }).fill(UPDATE, 1, 2);
}

export const isUpdate = (frame: Uint8Array): boolean => frame[1] === UPDATE;

function checkProtocol(protocol: unknown): void {
  if (protocol !== PROTOCOL) {
    throw new ApiError(
      "bad_request",
      `Expected protocol ${PROTOCOL}. Run the same slashwire on the relay and the host.`,
    );
  }
}
