// What every request that may type goes through: at most once, and audited.
import { ApiError, messageOf } from "../../shared/errors.ts";
import { MAX_IN_FLIGHT_PER_DEVICE } from "../../shared/limits.ts";
import type { Call } from "../host/handler.ts";
import { audit, type Subject } from "./audit.ts";
import { KeyRecord } from "./idempotency.ts";
import type { Outcome } from "./outcome.ts";
import { inTurn } from "./queue.ts";

export interface Attempt {
  subject: Subject;
  call?: Call;
  beforeTyping(): Promise<void>;
}

type Work = (attempt: Attempt) => Promise<Outcome>;

/** `request` is all that a repeat must match. There is no `call` for the user at this machine. */
export async function attempt(
  subject: Subject,
  request: unknown,
  call: Call | undefined,
  work: Work,
): Promise<Outcome> {
  const record = call?.idempotencyKey ? new KeyRecord(call.device, call.idempotencyKey, request) : undefined;
  let replayed: true | undefined;

  async function firstOrNew(): Promise<Outcome | ApiError> {
    const first = record?.first();
    if (first) replayed = true;
    return first ?? (await perform(subject, work, call, record));
  }

  // A concurrent repeat waits for the first request, and then finds its record.
  const result = await (record ? inTurn(record.path, MAX_IN_FLIGHT_PER_DEVICE, firstOrNew) : firstOrNew()).catch(
    (error: unknown) => asApiError(error, false),
  );
  const line = { ...subject, device: call?.device ?? null, replayed };
  if (result instanceof ApiError) {
    audit({ ...line, outcome: result.code, may_have_typed: result.extras.may_have_typed });
    throw result;
  }
  audit({ ...line, outcome: "ok" });
  return result;
}

async function perform(subject: Subject, work: Work, call?: Call, record?: KeyRecord): Promise<Outcome | ApiError> {
  let typing = false;
  async function beforeTyping(): Promise<void> {
    record?.begin();
    await call?.confirm();
    typing = true;
  }
  const result = await work({ subject, call, beforeTyping }).catch((error: unknown) => asApiError(error, typing));
  record?.end(result);
  return result;
}

/** An ApiError says by itself whether keys were sent. Of any other error, assume the worst. */
function asApiError(error: unknown, typing: boolean): ApiError {
  if (error instanceof ApiError) return error;
  return new ApiError("command_failed", `Command failed: ${messageOf(error)}`, typing ? { may_have_typed: true } : {});
}
