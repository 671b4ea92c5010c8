import { ApiError, dailyLimit, messageOf } from "../shared/errors.ts";

/** An answer as plain data, which crosses from the hub to the Worker faster than a Response. */
export interface Reply {
  status: number;
  body: string | Uint8Array;
  gzipped?: boolean;
}

export function jsonReply(value: unknown): Reply {
  return { status: 200, body: JSON.stringify(value) };
}

export function errorReply(error: unknown): Reply {
  if (error instanceof ApiError) return { status: error.status, body: JSON.stringify(error.body) };
  if (isPastFreeLimit(error)) return errorReply(dailyLimit());
  console.error(error);
  return errorReply(new ApiError("internal", "The relay failed. Try again."));
}

/** Cloudflare gives these errors no code, only words such as "Exceeded allowed duration in Durable Objects free tier". */
export function isPastFreeLimit(error: unknown): boolean {
  return /Exceeded allowed .* free tier/i.test(messageOf(error));
}

/** Any origin may call the API: a bearer is the only credential, and browsers never add one by themselves. */
const HEADERS = {
  "content-type": "application/json",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "access-control-allow-origin": "*",
};

const HEADERS_BY_STATUS: Record<number, Record<string, string>> = {
  401: { ...HEADERS, "www-authenticate": "Bearer" },
  429: { ...HEADERS, "retry-after": "1", "access-control-expose-headers": "Retry-After" },
};

export function toResponse({ status, body, gzipped }: Reply): Response {
  const headers = HEADERS_BY_STATUS[status] ?? HEADERS;
  if (!gzipped) return new Response(body, { status, headers });
  // Without `manual` the runtime would compress it a second time.
  return new Response(body, { status, headers: { ...headers, "content-encoding": "gzip" }, encodeBody: "manual" });
}
