// logs.json: every line typed into any Gemini in a folder. A process logs under the id of its first conversation for
// as long as it runs, which makes this the only file that tells one process from another.
import { setTimeout as pause } from "node:timers/promises";
import { exists } from "../../files/disk.ts";
import { linesBackward } from "../../files/json-lines.ts";

export interface Typed {
  /** The id of the process's first conversation. */
  typist: string;
  /** Nothing has been typed under that id before. */
  isFirst: boolean;
  /** Its beginning, with JSON's escapes. */
  text: string;
  time: number;
}

/** The list is indented, so each field has a line of its own. */
const FIELD = /^ {4}"(\w+)": "?([^"\n]*)/;
const FIELD_BYTES = 100;
const ATTEMPTS = 10;
const RETRY_MS = 10;

/** Oldest first. Gemini empties the file and writes it again for each line, so it may take several attempts. */
export async function typedSince(path: string, since: number): Promise<Typed[] | undefined> {
  if (!exists(path)) return [];
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const typed = readBack(path, since);
    if (typed) return typed.reverse();
    await pause(RETRY_MS);
  }
  return undefined;
}

function readBack(path: string, since: number): Typed[] | undefined {
  const typed: Typed[] = [];
  let fields: Record<string, string> | undefined;
  for (const { bytes, start, end } of linesBackward(path)) {
    const line = bytes.toString("utf8", 0, Math.min(FIELD_BYTES, end - start));
    if (!fields && !/^\[?\]/.test(line)) return undefined;
    if (start === 0) return typed;
    fields ??= {};
    const [, name, value = ""] = FIELD.exec(line) ?? [];
    if (name) fields[name] = value;
    if (!line.startsWith("  {")) continue;

    const { sessionId = "", messageId, message = "", timestamp = "" } = fields;
    const time = Date.parse(timestamp);
    if (time < since) return typed;
    typed.push({ typist: sessionId, isFirst: Number.parseInt(messageId ?? "", 10) === 0, text: message, time });
  }
  return undefined;
}
