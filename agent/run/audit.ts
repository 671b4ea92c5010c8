// One line in audit.log for each attempt. It is written before the first key, and its outcome is filled in afterwards.

import {
  appendFileSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  statSync,
  truncateSync,
  writeSync,
} from "node:fs";
import { messageOf } from "../../shared/errors.ts";
import { log } from "../system/log.ts";
import { statePath } from "../system/state.ts";
import type { Action } from "./requests.ts";

const MAX_AUDIT_BYTES = 1024 * 1024;
/** Spaces after the first form of a line, which make room for any outcome. */
const ROOM = " ".repeat(40);
/** A start learns its pane only afterwards. */
const ROOM_FOR_PANE = " ".repeat(200);

export interface Subject {
  /** Null for `slashwire run`. */
  device: string | null;
  pane: string;
  action: Action["type"];
  /** The resolved command, the key, or the kind to start. An unknown name is user text, and stays out. */
  name: string | null;
}

interface Ending {
  /** `ok`, or an error code. */
  outcome: string;
  may_have_typed?: true;
  replayed?: true;
}

export class AuditLine {
  /** Filled in as the request is resolved. */
  readonly subject: Subject;
  readonly #time = new Date().toISOString();
  #written?: { descriptor: number; offset: number; length: number };

  constructor(subject: Subject) {
    this.subject = subject;
  }

  /** Throws if the line cannot be written. */
  begin(): void {
    const line = Buffer.from(this.#text({ outcome: "typing" }) + ROOM + (this.subject.pane ? "" : ROOM_FOR_PANE));
    const { path, sizeBefore } = append(`${line}\n`);
    const descriptor = openSync(path, "r+");
    // Another process may have appended first.
    const added = Buffer.alloc(Math.max(fstatSync(descriptor).size - sizeBefore, 0));
    readSync(descriptor, added, { position: sizeBefore });
    const at = added.indexOf(line);
    if (at >= 0) this.#written = { descriptor, offset: sizeBefore + at, length: line.length };
    else closeSync(descriptor);
  }

  /** Overwrites the line, which needs no free space. Never throws: the caller must learn what was typed. */
  end(ending: Ending): void {
    const written = this.#written;
    try {
      if (!written) return void append(`${this.#text(ending)}\n`);
      const line = Buffer.alloc(written.length, " ");
      line.write(this.#text(ending));
      writeSync(written.descriptor, line, 0, line.length, written.offset);
    } catch (error) {
      log("audit_failed", { reason: messageOf(error) });
    } finally {
      if (written) closeSync(written.descriptor);
    }
  }

  #text(ending: Ending): string {
    const { device, pane, action, name } = this.subject;
    return JSON.stringify({ format: 1, time: this.#time, device, pane, action, name, ...ending });
  }
}

/** Keeps the current file and the one before. */
function append(text: string): { path: string; sizeBefore: number } {
  const path = statePath("audit.log");
  const size = (): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  mkdirSync(statePath(), { recursive: true, mode: 0o700 });
  if (size() >= MAX_AUDIT_BYTES) renameSync(path, `${path}.1`);
  const sizeBefore = size();
  try {
    appendFileSync(path, text, { mode: 0o600 });
  } catch (error) {
    // Half a line would spoil the next one too.
    if (size() > sizeBefore) truncateSync(path, sizeBefore);
    throw error;
  }
  return { path, sizeBefore };
}
