// Codex's tool calls. The model's call and its output are two lines, and for a shell command or an edit an item
// between them tells what came of it. What the model did not call directly has only the item.
import { resolve } from "node:path";
import { type Line, linesForward, MAX_KEPT_BYTES } from "../../files/json-lines.ts";
import { asFields, asList, asString, asStrings, type Fields } from "../../files/values.ts";
import type { RecordedMessage } from "../record.ts";
import { inputOf, summaryOf, unifiedDiff } from "../tool-call.ts";
import { diffOfPatch } from "./patch.ts";
import { headOf, type Rollout } from "./rollouts.ts";

export type Tool = Pick<RecordedMessage, "role" | "name" | "text" | "state" | "input" | "output">;

const TURN_EDGE = /"(task_started|task_complete|turn_aborted)"/;
const STILL_RUNNING = /^Process running with session ID/m;
const FAILED =
  /^(?:Process exited with code|Exit code:) (?!0$)|^unsupported (?:custom tool )?call|^(?:\w+ )+failed\b|^failed to |^aborted by user/m;
const REJECTED = /rejected by (?:the )?user/;
const PATCHED_FILE = /^\*\*\* (?:Add|Update|Delete) File: (.+)$/gm;
/** How far on the end of a command that was left running is looked for. */
const BACKGROUND_BYTES = 512 * 1024;
/** A page needs only the first lines of an output. */
const GLANCE_BYTES = 1_000;
const STATES: Record<string, Tool["state"]> = { failed: "failed", declined: "refused", in_progress: "running" };

export interface CallContext {
  file: Rollout;
  isWhole: boolean;
  /** Whether the Codex that made the call is still running. */
  isAlive: boolean;
  folder(): string;
}

export function toolOfCall(call: Fields, line: Line, context: CallContext): Tool {
  const args = call.input ?? parsed(asString(call.arguments) ?? "{}");
  const input = inputOf(args);
  const patched = Array.from(input.matchAll(PATCHED_FILE), ([, path]) => path).join(", ");
  const { item, output, isOpen } = outcomeOf(asString(call.call_id) ?? "", line, context);
  const name = patched ? "apply_patch" : asString(call.name);
  const folder = (): string => resolve(context.folder(), asString(asFields(args).workdir) ?? ".");
  const diff = context.isWhole ? diffOfPatch(input, folder) : undefined;
  const called: Tool = { role: "tool", name, text: patched || summaryOf(args), input: diff ?? input, output };

  const told = item && toolOfItem(item, context.isWhole);
  if (told) return { ...called, state: told.state, input: told.input || called.input, output: told.output || output };
  const preamble = output?.slice(0, GLANCE_BYTES).split(/^Output:$/m, 1)[0];
  if (isOpen) return { ...called, state: "running" };
  if (preamble === undefined) return { ...called, state: "failed" };
  return { ...called, state: REJECTED.test(preamble) ? "refused" : FAILED.test(preamble) ? "failed" : "done" };
}

export function toolOfItem(item: Fields, isWhole: boolean): Tool | undefined {
  const tool = { role: "tool", state: STATES[asString(item.status) ?? ""] ?? "done" } as const;
  switch (item.type) {
    case "CommandExecution": {
      const words = asStrings(item.command);
      const command = /^-l?c$/.test(words[1] ?? "") ? words.slice(2).join(" ") : words.join(" ");
      return { ...tool, name: "exec_command", text: command, input: command, output: asString(item.aggregated_output) };
    }
    case "FileChange": {
      const changes = Object.entries(asFields(item.changes));
      const input = isWhole ? changes.map(([path, change]) => diffOf(path, asFields(change))).join("") : undefined;
      const output = asString(item.stderr) || asString(item.stdout);
      return { ...tool, name: "apply_patch", text: changes.map(([path]) => path).join(", "), input, output };
    }
    case "McpToolCall": {
      const output = asString(asFields(item.error).message) ?? textOf(asFields(item.result).content);
      return {
        ...tool,
        name: asString(item.tool),
        text: summaryOf(item.arguments),
        input: inputOf(item.arguments),
        output,
      };
    }
    case "WebSearch":
      return { ...tool, name: "web_search", text: summaryOf(item), input: inputOf(item.action ?? item.query) };
    default:
      return undefined;
  }
}

/** A text, or a list of parts. */
export function textOf(content: unknown, separator = "\n"): string {
  const partOf = ({ type, text }: Fields): string | [] => asString(text) ?? (/image/i.test(`${type}`) ? "[Image]" : []);
  return asString(content) ?? asList(content).map(asFields).flatMap(partOf).join(separator);
}

interface Outcome {
  item?: Fields;
  output?: string;
  /** It may yet come. */
  isOpen?: boolean;
}

function outcomeOf(id: string, call: Line, { file, isWhole, isAlive }: CallContext): Outcome {
  const outcome: Outcome = {};
  for (const line of linesForward(file.path, call.end)) {
    const head = headOf(line);
    const isOver = outcome.output === undefined ? TURN_EDGE.test(head) : line.start - call.end > BACKGROUND_BYTES;
    if (isOver || line.end > file.end) return outcome;
    if (!/"item_completed"|_output"/.test(head) || !line.bytes.subarray(0, 2 * head.length).includes(id)) continue;

    const payload = asFields(line.parse(isWhole ? MAX_KEPT_BYTES : GLANCE_BYTES)?.payload);
    if (asFields(payload.item).id === id) outcome.item = asFields(payload.item);
    else if (payload.call_id === id) outcome.output = textOf(payload.output ?? "");
    if (outcome.output === undefined) continue;
    const isLeftRunning = !outcome.item && STILL_RUNNING.test(outcome.output.slice(0, GLANCE_BYTES));
    if (!isLeftRunning) return outcome;
  }
  return { ...outcome, isOpen: isAlive && file.end === Number.POSITIVE_INFINITY };
}

function diffOf(path: string, { type, content, unified_diff, move_path }: Fields): string {
  if (type === "add") return unifiedDiff(path, "", asString(content) ?? "");
  if (type === "delete") return unifiedDiff(path, asString(content) ?? "", "");
  return `--- ${path}\n+++ ${asString(move_path) ?? path}\n${asString(unified_diff) ?? ""}`;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}
