import { appendFileSync, mkdirSync, renameSync, statSync } from "node:fs";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../system/log.ts";
import { statePath } from "../system/state.ts";

const MAX_AUDIT_BYTES = 1024 * 1024;

/** What a request came to concern. Filled in as it is resolved, so an unknown name, which is user text, stays out. */
export interface Subject {
  action: "command" | "prompt" | "key";
  pane: string;
  /** The resolved command, or the key. */
  name: string | null;
}

export interface AuditLine extends Subject {
  /** Null for `slashwire run`. */
  device: string | null;
  /** `ok`, or an error code. */
  outcome: string;
  may_have_typed?: true;
  replayed?: true;
}

/** Keeps the current file and the one before. Never throws: the caller must learn what was typed. */
export function audit({ device, pane, action, name, ...result }: AuditLine): void {
  const path = statePath("audit.log");
  const line = { format: 1, time: new Date().toISOString(), device, pane, action, name, ...result };
  try {
    mkdirSync(statePath(), { recursive: true, mode: 0o700 });
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= MAX_AUDIT_BYTES) renameSync(path, `${path}.1`);
    appendFileSync(path, `${JSON.stringify(line)}\n`, { mode: 0o600 });
  } catch (error) {
    log("audit_failed", { reason: messageOf(error) });
  }
}
