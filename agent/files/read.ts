import type { Parser } from "../system/parsers.ts";
import { withOpenFile } from "./disk.ts";
import type { Scan } from "./scan.ts";
import { type Fields, isFields } from "./values.ts";
import { type Item, itemAt } from "./walk.ts";

const HEAD_BYTES = 4096;
/** Claude Code keeps its history in one of its settings files, which reaches several megabytes. */
const MAX_READ_BYTES = 16 * 1024 * 1024;

/** Reads are synchronous, so they can share one buffer. */
const head = Buffer.allocUnsafe(HEAD_BYTES);
const spare = Buffer.allocUnsafe(1);

/** A whole file as UTF-8, with its BOM if it has one. Undefined if it is missing or skipped. */
export function readText(scan: Scan, file: Item | string, maxBytes = MAX_READ_BYTES): string | undefined {
  return readBytes(scan, file, maxBytes)?.toString();
}

/** The same undecoded, which is far cheaper unless it is ASCII. The next read may overwrite the bytes. */
export function readBytes(scan: Scan, file: Item | string, maxBytes = MAX_READ_BYTES): Buffer | undefined {
  return readBytesUntil(scan, file, (bytes, isWhole) => (isWhole ? bytes : undefined), maxBytes);
}

/**
 * Offers `take` ever longer beginnings of a file, until it returns a result or has seen the whole.
 * A file over `maxBytes` is skipped, however little of it is needed.
 */
export function readUntil<Result>(
  scan: Scan,
  source: Item | string,
  take: (text: string, isWhole: boolean) => Result | undefined,
  maxBytes?: number,
): Result | undefined {
  return readBytesUntil(scan, source, (bytes, isWhole) => take(bytes.toString(), isWhole), maxBytes);
}

function readBytesUntil<Result>(
  scan: Scan,
  source: Item | string,
  take: (bytes: Buffer, isWhole: boolean) => Result | undefined,
  maxBytes?: number,
): Result | undefined {
  const file = typeof source === "string" ? itemAt(scan, source) : source;
  if (!file || !scan.mayOpen(file, "reading")) return undefined;
  if (file.isFolder) return scan.skip(file.path, "broken", "it is a folder");
  const tooLarge = (limit: number): undefined => scan.skip(file.path, "ignored", `it is over ${limit} bytes`);

  try {
    return withOpenFile(file.path, (readAt) => {
      for (let buffer = head; ; buffer = Buffer.allocUnsafe(buffer.length * 8)) {
        const length = readAt(buffer, 0);
        const isWhole = length < buffer.length;
        // Reading one byte past the limit is cheaper than asking for the size.
        if (maxBytes !== undefined && (isWhole ? length > maxBytes : readAt(spare, maxBytes) > 0)) {
          return tooLarge(maxBytes);
        }
        const result = take(buffer.subarray(0, length), isWhole);
        if (result !== undefined || isWhole) {
          scan.countBytes(length);
          return result;
        }
        if (length >= MAX_READ_BYTES) return tooLarge(MAX_READ_BYTES);
      }
    });
  } catch (error) {
    return scan.failed(file.path, error);
  }
}

/** A file that holds one object. Undefined if it is missing, or broken, which is recorded. */
export function readSettings(scan: Scan, file: Item | string, parse: Parser): Fields | undefined {
  const text = readText(scan, file);
  if (text === undefined) return undefined;
  const { value, fault } = parse(text);
  if (isFields(value)) return value;
  const path = typeof file === "string" ? file : file.path;
  return scan.skip(path, "broken", fault?.message ?? "it does not hold an object", fault?.line);
}
