// The lines of a transcript, which is a log of changes to a list of messages. Each is told by how it begins, since
// some are megabytes long.
import { type Line, lineAt, linesBackward, linesForward } from "../../files/json-lines.ts";

export type Change =
  /** A message, or a newer version of one. */
  | { type: "row"; id: string; author: string; time: number; hasParts: boolean }
  /** It follows each new message and each patch, but no newer version and no copy. */
  | { type: "stamp"; time: number }
  /** The transcript was opened again, to resume or to compress it. */
  | { type: "reopen" }
  | { type: "rewind"; id: string }
  /** It brings the list into line with what the model is sent. */
  | { type: "patch" }
  | { type: "other" };

const HEAD_BYTES = 200;
const ROW = /^\{"id":"([^"]+)","timestamp":"([^"]+)","type":"(\w+)"(,"content":\[)?/;
const STAMP = /^\{"\$set":\{"lastUpdated":"([^"]+)"/;
const REWIND = /^\{"\$rewindTo":"([^"]+)"\}/;
/** A summary, or a tool's result, can come between the last stamp and the next opening. */
const LINES_BEFORE_REOPEN = 8;

export function changeIn({ bytes, start, end }: Line): Change {
  const head = bytes.toString("latin1", 0, Math.min(HEAD_BYTES, end - start));
  const [, id, timestamp = "", author = "", parts] = ROW.exec(head) ?? [];
  if (id) return { type: "row", id, author, time: Date.parse(timestamp), hasParts: parts !== undefined };
  const stamp = STAMP.exec(head)?.[1];
  if (stamp) return { type: "stamp", time: Date.parse(stamp) };
  const target = REWIND.exec(head)?.[1];
  if (target) return { type: "rewind", id: target };
  if (head.startsWith('{"$set":{"sessionId"')) return { type: "reopen" };
  return { type: head.startsWith('{"$patch"') ? "patch" : "other" };
}

/** Whether the first thing to happen to it from `time` on was that a Gemini opened it. */
export function wasReopened(path: string, size: number, time: number): boolean {
  let count = 0;
  for (const line of linesForward(path, endOfStampsBefore(path, size, time))) {
    const { type } = changeIn(line);
    if (type === "reopen") return true;
    if (type === "stamp" || ++count > LINES_BEFORE_REOPEN) break;
  }
  return false;
}

/** A binary search, as the stamps are in order. */
function endOfStampsBefore(path: string, size: number, time: number): number {
  let [found, low, high] = [0, 0, size];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    const stamp = stampBefore(path, middle, found);
    if (stamp && stamp.time >= time) high = stamp.start;
    else [found, low] = [stamp?.start ?? found, middle];
  }
  return lineAt(path, found)?.end ?? 0;
}

function stampBefore(path: string, end: number, floor: number): { start: number; time: number } | undefined {
  for (const line of linesBackward(path, end)) {
    if (line.start <= floor) break;
    const change = changeIn(line);
    if (change.type === "stamp") return { start: line.start, time: change.time };
  }
  return undefined;
}
