// How any kind's tool call is put to a reader.
import { asFields, asString } from "../files/values.ts";
import { diff } from "../system/libraries.ts";

/** The arguments that say most about a call, under the names that agents give them. */
const TELLING = [
  "command",
  "cmd",
  "pattern",
  "query",
  "url",
  "file_path",
  "filePath",
  "path",
  "dir_path",
  "description",
];
/** Comparing unrelated texts takes quadratic time. */
const DIFF_MS = 1_000;

export function summaryOf(args: unknown): string {
  const fields = asFields(args);
  const values = [...TELLING.map((key) => fields[key]), ...Object.values(fields), args];
  return values.map(asString).find(Boolean) ?? "";
}

/** A shell command as it is, and anything else as JSON. */
export function inputOf(args: unknown): string {
  const { command, cmd } = asFields(args);
  return asString(command ?? cmd ?? args) ?? JSON.stringify(args ?? {}, null, 2);
}

export function unifiedDiff(path: string, before: string, after: string): string {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = diff();
  const patch = (old: string, now: string): string | undefined =>
    createTwoFilesPatch(path, path, withLineEnd(old), withLineEnd(now), undefined, undefined, {
      headerOptions: FILE_HEADERS_ONLY,
      timeout: DIFF_MS,
    });
  return patch(before, after) ?? `--- ${path}\n+++ ${path}\n${replacing(before, after)}`;
}

function replacing(before: string, after: string): string {
  const [removed, added] = [before.split("\n"), after.split("\n")];
  const lines = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
  return `@@ -1,${removed.length} +1,${added.length} @@\n${lines.join("\n")}\n`;
}

/** An edit is usually a piece of a file, whose missing last line end means nothing. */
function withLineEnd(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}
