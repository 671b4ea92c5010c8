// A tool call, or a shell command typed at the desk, together with what came of it.
import { basename, join } from "node:path";
import { withOpenFile } from "../../files/disk.ts";
import { MAX_KEPT_BYTES } from "../../files/json-lines.ts";
import { asFields, asList, asString, type Fields } from "../../files/values.ts";
import type { Content } from "../record.ts";
import { inputOf, summaryOf, unifiedDiff } from "../tool-call.ts";
import { blocksIn, blocksOf, type Row, rowsFrom, timeOf } from "./transcript.ts";

/** A result row holds its output twice. */
export const MAX_OUTPUT_BYTES = MAX_KEPT_BYTES / 2;
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

export interface Source {
  path: string;
  /** What an earlier process left unfinished will never finish. */
  startedAt: number;
  /** Inputs and outputs are wanted. */
  isWhole?: boolean;
}

export function toolCall(source: Source, row: Row, { id, name, input }: Fields): Content {
  const call: Content = { role: "tool", name: asString(name), text: summaryOf(input) };
  const resultIn = (fields: Fields): Fields | undefined => blocksOf(fields).find((block) => block.tool_use_id === id);
  const { fields = {}, state } = outcomeOf(source, row, resultIn);
  const result = resultIn(fields);
  const errorState = fields.toolDenialKind ? "refused" : "failed";
  call.state = state ?? (result?.is_error ? errorState : "done");
  if (!source.isWhole) return call;

  const details = asFields(fields.toolUseResult);
  const output = result && (savedOutput(source.path, details) ?? textIn(result.content));
  return { ...call, input: diffOf(name, asFields(input), details) ?? inputOf(input), output };
}

export function shellCall(source: Source, row: Row, command: string): Content {
  const textOf = (fields: Fields): string => textIn(asFields(fields.message).content);
  const { fields = {}, state } = outcomeOf(source, row, (later) => textOf(later).startsWith("<bash-stdout>"));
  const [out, error] = ["bash-stdout", "bash-stderr"].map((name) => tagged(textOf(fields), name) ?? "");
  const output = `${out}${error}`.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity);
  // There is no exit status, but all that a failed command printed is put under stderr.
  const ending = error && !out ? "failed" : "done";
  return { role: "tool", name: "Bash", text: command, state: state ?? ending, input: command, output };
}

export function textIn(content: unknown): string {
  const textOf = ({ type, text }: Fields): string | string[] =>
    type === "image" ? "[Image]" : type === "document" ? "[File]" : (asString(text) ?? []);
  return blocksIn(content).flatMap(textOf).join("\n");
}

export function tagged(text: string, name: string): string | undefined {
  const [start, end] = [text.indexOf(`<${name}>`), text.lastIndexOf(`</${name}>`)];
  return start < 0 ? undefined : text.slice(start + name.length + 2, end < 0 ? undefined : end);
}

/** The row with the call's result, or else the state of a call that has none. */
function outcomeOf(
  { path, startedAt, isWhole }: Source,
  call: Row,
  isResult: (fields: Fields) => unknown,
): { fields?: Fields; state?: "running" | "failed" } {
  for (const { fields } of rowsFrom(path, call.line.end, isWhole ? MAX_OUTPUT_BYTES : 100)) {
    if (isResult(fields)) return { fields };
    if (fields.turnOrigin || fields.subtype === "turn_duration") return { state: "failed" };
  }
  return { state: (timeOf(call.fields) ?? 0) < startedAt ? "failed" : "running" };
}

/** A long output is kept in a folder beside the transcript, and the row has only its beginning. */
function savedOutput(transcript: string, { persistedOutputPath }: Fields): string | undefined {
  if (typeof persistedOutputPath !== "string") return undefined;
  const path = join(transcript.replace(/\.jsonl$/, ""), "tool-results", basename(persistedOutputPath));
  try {
    const bytes = Buffer.allocUnsafe(MAX_OUTPUT_BYTES);
    const length = withOpenFile(path, (readAt) => readAt(bytes, 0));
    return `${bytes.toString("utf8", 0, length)}${length === bytes.length ? "…" : ""}`;
  } catch {
    return undefined;
  }
}

/** Once the change is made, its result has the true lines. Until then only the arguments tell. */
function diffOf(tool: unknown, input: Fields, { structuredPatch }: Fields): string | undefined {
  const path = asString(input.file_path);
  if (!path || (tool !== "Edit" && tool !== "Write")) return undefined;
  const hunks = asList(structuredPatch)
    .map(asFields)
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...asList(lines),
    ]);
  if (hunks.length > 0) return `--- ${path}\n+++ ${path}\n${hunks.join("\n")}\n`;
  return unifiedDiff(path, asString(input.old_string) ?? "", asString(input.new_string ?? input.content) ?? "");
}
