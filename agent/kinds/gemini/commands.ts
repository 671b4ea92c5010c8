import { stripVTControlCharacters } from "node:util";
import { readBytes } from "../../files/read.ts";
import type { Scan } from "../../files/scan.ts";
import { asFields } from "../../files/values.ts";
import { type Item, walk } from "../../files/walk.ts";
import type { Claim, Origin } from "./collisions.ts";
import { parseCommandFile } from "./toml.ts";

const MAX_SEGMENT_LENGTH = 50;
const MAX_DESCRIPTION_LENGTH = 100;
const INVISIBLE = /[^\P{Cc}\t\n\r\x7f]|[\u200B\u200E\u200F\u202A-\u202E\u2066-\u2069\uFEFF]/gu;

/** Every `.toml` file under a folder, in Gemini's order: the shallowest first, and then by name, backwards. */
export function commandsIn(scan: Scan, folder: string, origin: Origin): Claim[] {
  return walk(scan, folder)
    .reverse()
    .sort((a, b) => a.depth - b.depth)
    .map((file) => readCommand(scan, file, origin))
    .filter((claim) => claim !== undefined);
}

function readCommand(scan: Scan, file: Item, { source, scope, extension, via }: Origin): Claim | undefined {
  const { path } = file;
  if (!path.endsWith(".toml")) return scan.skip(path, "ignored", "its name does not end in .toml");
  const bytes = readBytes(scan, file);
  if (!bytes) return undefined;
  const { value, fault } = parseCommandFile(bytes);
  if (fault) return scan.skip(path, "broken", fault.message, fault.line);
  const { prompt, description: written = "" } = asFields(value);
  if (typeof prompt !== "string") return scan.skip(path, "broken", "it needs a prompt that is a string");
  if (typeof written !== "string") return scan.skip(path, "broken", "its description is not a string");

  const name = file.relative.slice(0, -".toml".length).split("/").map(cleanSegment).join(":");
  const text = cleanDescription(written || `Custom command from ${file.name}`);
  return { name, description: extension ? `[${extension}] ${text}` : text, source, scope, extension, via, path };
}

function cleanSegment(segment: string): string {
  return shortened(segment.replace(/[^\w.-]/g, "_"), MAX_SEGMENT_LENGTH);
}

function cleanDescription(text: string): string {
  const isClean = !/[^ -~]| {2}/.test(text);
  const line = isClean ? text : stripVTControlCharacters(text).replace(INVISIBLE, "").replace(/\s+/g, " ");
  return shortened(line, MAX_DESCRIPTION_LENGTH);
}

/** Counts code points, each of which takes at most two units. */
function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const points = [...text.slice(0, 2 * length + 1)];
  return points.length > length ? `${points.slice(0, length - 3).join("")}...` : text;
}
