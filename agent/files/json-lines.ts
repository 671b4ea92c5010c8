// Files of one JSON object a line, which can be hundreds of megabytes long and are being written as they are read.
import { lstat, type ReadAt, realPath, withOpenFile } from "./disk.ts";
import { type Fields, isFields } from "./values.ts";

const CHUNK_BYTES = 64 * 1024;
/** A longer line holds an image or a tool's huge output, and is parsed with its strings cut short. */
const LONG_LINE_BYTES = 1024 * 1024;
const LONG_STRING_BYTES = 256 * 1024;
/** What is kept of one line, which must fit in a reply. */
export const MAX_KEPT_BYTES = 6 * 1024 * 1024;
const [NEWLINE, QUOTE, BACKSLASH, LETTER_U] = [0x0a, 0x22, 0x5c, 0x75];

export class Line {
  /** Offsets in the file: of its first byte, and of the next line's. */
  readonly start: number;
  readonly end: number;
  /** Its beginning, which is all of it unless it is very long. Searching this is far cheaper than parsing it. */
  readonly bytes: Buffer;
  readonly #path: string;

  constructor(path: string, start: number, end: number, bytes: Buffer) {
    this.#path = path;
    this.start = start;
    this.end = end;
    this.bytes = bytes;
  }

  /** Undefined for a broken or half-written line. In a very long one, each string is cut at `maxStringBytes`. */
  parse(maxStringBytes = LONG_STRING_BYTES): Fields | undefined {
    try {
      const isLong = this.end - this.start > LONG_LINE_BYTES;
      const bytes = isLong ? withOpenFile(this.#path, (readAt) => abridged(readAt, this, maxStringBytes)) : this.bytes;
      const value: unknown = JSON.parse(bytes.toString());
      return isFields(value) ? value : undefined;
    } catch {
      return undefined;
    }
  }
}

/** The lines that end at or before `end`, last first. A file that is missing, or goes missing, has no more lines. */
export function* linesBackward(path: string, end = Number.POSITIVE_INFINITY): Generator<Line> {
  let lineEnd = Math.min(end, sizeOf(path));
  // The bytes from `start` on, with no line end but perhaps their last.
  let [start, held]: [number, Buffer] = [lineEnd, Buffer.alloc(0)];
  while (start > 0) {
    const length = Math.min(start, Math.max(CHUNK_BYTES, Math.min(held.length, LONG_LINE_BYTES / 4)));
    const chunk = readChunk(path, start - length, length);
    if (chunk.length < length) return;
    start -= length;
    held = lineEnd - start > LONG_LINE_BYTES + length ? chunk : Buffer.concat([chunk, held]);
    for (;;) {
      const last = Math.min(lineEnd - start - 2, length - 1);
      const at = last < 0 ? -1 : held.lastIndexOf(NEWLINE, last);
      if (at < 0) break;
      yield new Line(path, start + at + 1, lineEnd, held.subarray(at + 1));
      lineEnd = start + at + 1;
      held = held.subarray(0, at + 1);
    }
  }
  if (lineEnd > 0) yield new Line(path, 0, lineEnd, held);
}

/** The lines from the one that begins at `from`. */
export function* linesForward(path: string, from = 0): Generator<Line> {
  let [start, position, held]: [number, number, Buffer[]] = [from, from, []];
  for (
    let chunk = readChunk(path, position, CHUNK_BYTES);
    chunk.length > 0;
    chunk = readChunk(path, position, CHUNK_BYTES)
  ) {
    while (chunk.length > 0) {
      const piece = chunk.subarray(0, chunk.indexOf(NEWLINE) + 1 || chunk.length);
      if (position - start < LONG_LINE_BYTES) held.push(piece);
      position += piece.length;
      chunk = chunk.subarray(piece.length);
      if (piece.at(-1) !== NEWLINE) continue;
      yield new Line(path, start, position, held.length === 1 ? piece : Buffer.concat(held));
      [start, held] = [position, []];
    }
  }
  if (position > start) yield new Line(path, start, position, Buffer.concat(held));
}

/** The line that begins at `start`. */
export function lineAt(path: string, start: number): Line | undefined {
  const [line] = linesForward(path, start);
  return line;
}

function sizeOf(path: string): number {
  try {
    return lstat(realPath(path))?.size ?? 0;
  } catch {
    return 0;
  }
}

/** The file is opened for each chunk, so a walk that is abandoned holds nothing open. */
function readChunk(path: string, position: number, length: number): Buffer {
  const chunk = Buffer.allocUnsafe(length);
  try {
    return chunk.subarray(
      0,
      withOpenFile(path, (readAt) => readAt(chunk, position)),
    );
  } catch {
    return chunk.subarray(0, 0);
  }
}

/** The line's JSON, with the rest of each long string replaced by an ellipsis. */
function abridged(readAt: ReadAt, { start, end }: Line, maxStringBytes: number): Buffer {
  const kept = Buffer.allocUnsafe(Math.min(end - start, MAX_KEPT_BYTES) + 8);
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let length = 0;
  /** Where the open string began in `kept`, or -1 outside one. */
  let stringStart = -1;
  let isSkipping = false;
  let isEscaped = false;
  let hexDigitsLeft = 0;

  for (let position = start; position < end; position += CHUNK_BYTES) {
    const count = Math.min(readAt(chunk, position), end - position);
    for (let index = 0; index < count; index++) {
      const byte = chunk[index] as number;
      if (isEscaped) {
        isEscaped = false;
        hexDigitsLeft = byte === LETTER_U ? 4 : 0;
      } else if (hexDigitsLeft > 0) hexDigitsLeft--;
      else if (byte === QUOTE) {
        if (isSkipping) length += kept.write("…", length);
        isSkipping = false;
        stringStart = stringStart < 0 ? length : -1;
      } else if (stringStart >= 0) {
        // Not within an escape, nor within a character. Near the limit only short strings, such as ids, are kept whole.
        const room = length < MAX_KEPT_BYTES - CHUNK_BYTES ? maxStringBytes : 100;
        isSkipping ||= length - stringStart > room && (byte & 0xc0) !== 0x80;
        isEscaped = byte === BACKSLASH;
      }
      if (!isSkipping) kept[length++] = byte;
    }
    if (length > kept.length) throw new Error("The line is too long.");
  }
  return kept.subarray(0, length);
}
