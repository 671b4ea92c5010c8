// The limits that the relay and the host both know. docs/reference/api.md states them.

export const DEFAULT_COMMANDS = 500;
export const MAX_COMMANDS = 5_000;

export const DEFAULT_MESSAGES = 50;
export const MAX_MESSAGES = 500;

export const MAX_BODY_BYTES = 256 * 1024;
export const MAX_IDEMPOTENCY_KEY_LENGTH = 255;
/** 5,000 commands with 1,500 characters each still fit. Cloudflare's own limit is 32 MiB. */
export const MAX_FRAME_BYTES = 8 * 1024 * 1024;

export const LIST_DEADLINE_MS = 10_000;
/** A run may queue behind others, reload the agent and wait for an MCP server. */
export const RUN_DEADLINE_MS = 30_000;
/** How long `wait` waits for the answer, on top of the run. */
export const WAIT_MS = 10 * 60_000;

/** A hub manages about 1,000 requests a second, so one token may keep up a tenth of that. */
export const REQUESTS_PER_SECOND = 100;
export const REQUEST_BURST = 2_000;
export const MAX_IN_FLIGHT_PER_HOST = 256;
/** Half of a host's places, so that one flooding device leaves room for the rest. */
export const MAX_IN_FLIGHT_PER_DEVICE = MAX_IN_FLIGHT_PER_HOST / 2;

/** Of `GET /events`. Each socket costs a stream on every host that it reaches. */
export const MAX_SOCKETS = 256;
export const MAX_SOCKETS_PER_DEVICE = 8;
export const MAX_SOCKETS_WITHOUT_TOKEN = 16;
/** From one host to one socket. The hub cannot see how much a socket has buffered, so the host counts. */
export const MAX_UNACKNOWLEDGED_UPDATES = 4;

export const INVITATION_LIFETIME_MS = 10 * 60_000;

/** Cloudflare's own page for an account that has used up its Worker requests. The Worker is not run at all. */
export function isDailyLimitPage(status: number | undefined, body: string): boolean {
  return status === 429 && /\b1027\b/.test(body);
}
