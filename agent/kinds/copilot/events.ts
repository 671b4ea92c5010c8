// A session's events.jsonl as messages. A rewind cuts the file short, so all that is in it is live.
import { type Line, lineAt, linesBackward, linesForward, MAX_KEPT_BYTES } from "../../files/json-lines.ts";
import { asFields, asString, asTime, type Fields } from "../../files/values.ts";
import { type Content, notice, type RecordedMessage } from "../record.ts";
import { inputOf, summaryOf, unifiedDiff } from "../tool-call.ts";

/** The type leads each line, so most need not be parsed. */
const TYPE = /^\{"type":"([\w.]+)"/;
const ID = /^(\d{1,15})-\w+$/;
const INVOKED = /The user explicitly invoked the "\/([^"]+)" skill/;
const [STARTED, COMPLETED] = ["tool.execution_start", "tool.execution_complete"];
/** A call that has no result by one of these never gets one. */
const ENDINGS = ["abort", "assistant.turn_end", "session.shutdown", "session.resume"];

type Outcome = Pick<Content, "state" | "output">;

const CONTENTS: Record<string, (data: Fields) => Content | undefined> = {
  "user.message": userMessage,
  "assistant.message": ({ content, parentToolCallId }) =>
    asString(content)?.trim() && !parentToolCallId ? { role: "assistant", text: `${content}` } : undefined,
  [STARTED]: ({ toolName, arguments: args, parentToolCallId }) =>
    parentToolCallId ? undefined : { role: "tool", name: asString(toolName), text: summaryOf(args), state: "running" },
  abort: () => notice("Interrupted"),
  "session.error": ({ message }) => notice(asString(message) ?? "An error"),
  "session.compaction_complete": ({ success }) => (success ? notice("Compacted") : undefined),
  "session.task_complete": ({ summary }) => (asString(summary) ? { role: "assistant", text: `${summary}` } : undefined),
};

export function typeOf({ bytes }: Line): string {
  return TYPE.exec(bytes.toString("latin1", 0, 64))?.[1] ?? "";
}

export function* messagesFrom(path: string, cursor?: string): Generator<RecordedMessage> {
  const first = cursor === undefined ? undefined : lineOf(path, cursor);
  if (cursor !== undefined && !first) return;
  for (const line of linesBackward(path, first?.end)) {
    const message = messageOf(line);
    if (message) yield message.role === "tool" ? { ...message, state: outcomeOf(path, line).state } : message;
  }
}

export function wholeMessage(path: string, id: string): RecordedMessage | undefined {
  const line = lineOf(path, id);
  const message = line && messageOf(line, MAX_KEPT_BYTES);
  if (!line || message?.role !== "tool") return message;
  const { toolName, arguments: args } = asFields(line.parse(MAX_KEPT_BYTES)?.data);
  return { ...message, input: callInput(toolName, args), ...outcomeOf(path, line, MAX_KEPT_BYTES) };
}

/** After a rewind another event can lie at the same offset, so an id has some of the event's own. */
function lineOf(path: string, id: string): Line | undefined {
  const start = ID.exec(id)?.[1];
  const line = start === undefined ? undefined : lineAt(path, Number(start));
  return line && messageOf(line)?.id === id ? line : undefined;
}

function messageOf(line: Line, maxStringBytes?: number): RecordedMessage | undefined {
  const type = typeOf(line);
  const event = Object.hasOwn(CONTENTS, type) ? line.parse(maxStringBytes) : undefined;
  // A subagent's events are in the same file.
  const content = event && !event.agentId ? CONTENTS[type]?.(asFields(event.data)) : undefined;
  if (!event || !content) return undefined;
  const id = `${line.start}-${asString(event.id)?.replace(/\W/g, "").slice(0, 8) || 0}`;
  return { ...content, id, cursor: id, time: asTime(event.timestamp) };
}

function userMessage({ content, transformedContent, source, isAutopilotContinuation }: Fields): Content | undefined {
  const text = asString(content);
  if (!text || isAutopilotContinuation || /^(skill-|agent-|system)/.test(asString(source) ?? "")) return undefined;
  const invoked = text.startsWith("/") ? INVOKED.exec(asString(transformedContent) ?? "")?.[1] : undefined;
  return { role: "user", text, command: invoked && text.slice(1).split(/\s/)[0] };
}

function outcomeOf(path: string, call: Line, maxStringBytes?: number): Outcome {
  const { toolCallId } = asFields(call.parse()?.data);
  for (const line of linesForward(path, call.end)) {
    const type = typeOf(line);
    if (ENDINGS.includes(type) && !line.parse()?.agentId) return { state: "failed" };
    const data = type === COMPLETED ? asFields(line.parse(maxStringBytes)?.data) : undefined;
    if (!data || data.toolCallId !== toolCallId) continue;
    if (data.success) return { state: "done", output: asString(asFields(data.result).content) };
    const { code, message } = asFields(data.error);
    return { state: code === "denied" || code === "rejected" ? "refused" : "failed", output: asString(message) };
  }
  return { state: "running" };
}

function callInput(tool: unknown, args: unknown): string {
  const { path, old_str, new_str, file_text } = asFields(args);
  if ((tool !== "edit" && tool !== "create") || typeof path !== "string") return inputOf(args);
  return unifiedDiff(path, asString(old_str) ?? "", asString(new_str ?? file_text) ?? "");
}
