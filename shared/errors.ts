import type { ErrorBody } from "./routes.ts";

/** Every error code of the API, with its HTTP status. */
export const ERROR_STATUS = {
  bad_request: 400,
  unsafe_text: 400,

  unauthorized: 401,
  invitation_expired: 401,

  wrong_role: 403,
  wrong_host: 403,
  list_only: 403,
  run_not_allowed: 403,
  tls_required: 403,

  not_found: 404,
  host_not_found: 404,
  host_too_old: 404,
  pane_not_found: 404,
  not_an_agent: 404,
  command_not_found: 404,

  host_required: 409,
  name_taken: 409,
  idempotency_conflict: 409,
  command_shadowed: 409,
  search_cut: 409,
  needs_reload: 409,
  stale_instance: 409,
  stale_revision: 409,
  stale_conversation: 409,
  refused_by_agent: 409,
  agent_gone: 409,
  agent_busy: 409,
  dialog_open: 409,
  no_dialog: 409,
  draft_present: 409,
  shell_mode: 409,
  screen_unrecognized: 409,
  pane_not_ready: 409,
  cannot_restart: 409,
  start_failed: 409,

  too_large: 413,
  rate_limited: 429,

  command_failed: 500,
  internal: 500,
  not_configured: 500,
  link_lost: 502,
  host_offline: 503,
  daily_limit: 503,
  deadline: 504,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export type ErrorExtras = Omit<ErrorBody, "error" | "detail">;

/** A refusal whose message says what to do next. Callers match on the code, never on the message. */
export class ApiError extends Error {
  readonly code: ErrorCode;
  readonly extras: ErrorExtras;

  constructor(code: ErrorCode, detail: string, extras: ErrorExtras = {}) {
    super(detail);
    this.code = code;
    this.extras = extras;
  }

  static fromBody({ error, detail, ...extras }: ErrorBody): ApiError {
    return new ApiError(error, detail, extras);
  }

  get status(): number {
    return ERROR_STATUS[this.code];
  }

  get body(): ErrorBody {
    return { error: this.code, detail: this.message, ...this.extras };
  }
}

export function dailyLimit(extras?: ErrorExtras): ApiError {
  const detail = "The Cloudflare account has used up its free plan for today. It starts again at midnight UTC.";
  return new ApiError("daily_limit", detail, extras);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
