// One small file for each Idempotency-Key under which something was typed.

import { createHmac } from "node:crypto";
import { closeSync, existsSync, fsyncSync, openSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { ApiError, messageOf } from "../../shared/errors.ts";
import { ErrorBody } from "../../shared/routes.ts";
import { log } from "../system/log.ts";
import { formatVersion, readJsonFile, statePath, writeJsonFile } from "../system/state.ts";
import { type RunResult, StoredResult } from "./result.ts";

export const KEY_LIFETIME_MS = 24 * 60 * 60_000;
export const MAX_KEYS_PER_DEVICE = 5_000;

const Failure = z.pick(ErrorBody, { error: true, detail: true });

/** With neither a result nor a failure, the host stopped while typing. */
const KeyFile = z.object({
  format: formatVersion(1),
  request: z.string(),
  receipt: z.optional(StoredResult),
  failure: z.optional(Failure),
});

const INTERRUPTED: z.infer<typeof Failure> = {
  error: "command_failed",
  detail: "Command failed: the host stopped while typing it. Look at the screen before sending it under a new key.",
};

/** An agent's words may quote the prompt, and a failed start quotes the screen. */
function storable({ code, message }: ApiError): z.infer<typeof Failure> {
  if (code === "start_failed") return { error: code, detail: "The agent did not start." };
  return { error: code, detail: code === "refused_by_agent" ? "The agent turned it down." : message };
}

const digest = (key: string, text: string): string => createHmac("sha256", key).update(text).digest("hex");

/** Only one of a path may be in use at a time, so a record without an outcome is never a run in progress. */
export class KeyRecord {
  readonly path: string;
  readonly #device: string;
  readonly #request: string;
  wasReplayed?: true;
  #hasBegun = false;

  constructor(device: string, key: string, request: unknown) {
    this.#device = digest(device, "device").slice(0, 16);
    this.path = statePath("runs", `${this.#device}-${digest(key, "key")}.json`);
    // The key itself is not stored, so a short prompt cannot be guessed from this digest.
    this.#request = digest(key, JSON.stringify(request));
  }

  /** Ends as the first request with this key did. Undefined if there was none, or if it typed nothing. */
  replay(): RunResult | undefined {
    const file = readJsonFile(this.path, KeyFile);
    if (!file) return undefined;
    if (file.request !== this.#request) {
      throw new ApiError("idempotency_conflict", "This Idempotency-Key belongs to another request. Use a new key.");
    }
    this.wasReplayed = true;
    if (file.receipt) return { ...file.receipt, text: "", replayed: true };
    throw ApiError.fromBody({ ...(file.failure ?? INTERRUPTED), may_have_typed: true });
  }

  /** Returns once the record would survive a power cut. */
  begin(): void {
    const folder = statePath("runs");
    // Forgetting a live key to make room could type its request twice.
    if (liveRecords(folder).filter((name) => name.startsWith(this.#device)).length >= MAX_KEYS_PER_DEVICE) {
      throw new ApiError("rate_limited", `This device has used ${MAX_KEYS_PER_DEVICE} keys in a day. Try again later.`);
    }
    this.#hasBegun = true;
    this.#write({});
    const descriptor = openSync(folder, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  }

  /** Frees the key if nothing was typed. Never throws: an unfinished record errs on the safe side. */
  end(result: RunResult | ApiError): void {
    if (this.wasReplayed) return;
    try {
      if (!(result instanceof ApiError)) this.#write({ receipt: StoredResult.parse(result) });
      else if (result.extras.may_have_typed) this.#write({ failure: storable(result) });
      else if (this.#hasBegun) rmSync(this.path, { force: true });
    } catch (error) {
      log("outcome_not_recorded", { reason: messageOf(error) });
    }
  }

  #write(result: Pick<z.infer<typeof KeyFile>, "receipt" | "failure">): void {
    writeJsonFile(this.path, { format: 1, request: this.#request, ...result });
  }
}

/** Removes the expired ones on the way. */
function liveRecords(folder: string): string[] {
  const oldest = Date.now() - KEY_LIFETIME_MS;
  return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < oldest) rmSync(join(folder, name), { force: true });
    return stats && stats.mtimeMs >= oldest;
  });
}
