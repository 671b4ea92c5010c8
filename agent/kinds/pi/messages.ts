import { type Line, lineAt, linesBackward, linesForward, MAX_KEPT_BYTES } from "../../files/json-lines.ts";
import { asFields, asList, asString, asTime, type Fields } from "../../files/values.ts";
import { type Content, type Conversation, notice, type RecordedMessage } from "../record.ts";
import { inputOf, summaryOf, unifiedDiff } from "../tool-call.ts";

/** The line's offset, the entry's id, and the message's place in the entry. It is both id and cursor. */
const ADDRESS = /^(\d{1,15}):(.+):(\d+)$/;
const SKILL = /^<skill name="([^"]+)" location="[^"]+">\n.*?\n<\/skill>(?:\n\n(.+))?$/s;
const REFUSED = /^(Tool execution was blocked|Operation aborted)$/;

export interface Transcript {
  path: string;
  /** The offset at which the live branch ends, if that is not the file's end. */
  end?: number;
  /** A call from before this time that has no result will never get one. */
  liveSince: number;
}

interface Entry {
  line: Line;
  fields: Fields;
}

/** What is known of the calls in an entry, from the entries after it. */
interface Outcomes {
  results: Map<unknown, Fields>;
  isOver: boolean;
}

export function messagesOf(transcript: Transcript): Pick<Conversation, "messages" | "whole"> {
  return { messages: (cursor) => walk(transcript, cursor), whole: (id) => whole(transcript, id) };
}

function* walk(transcript: Transcript, cursor?: string): Generator<RecordedMessage> {
  const first = cursor === undefined ? undefined : locate(transcript, cursor);
  if (cursor !== undefined && !first) return;
  let outcomes = first ? outcomesAfter(transcript, first) : { results: new Map(), isOver: false };
  for (const entry of branch(transcript.path, first?.line.end ?? transcript.end)) {
    const messages = messagesIn(entry, outcomes, transcript);
    yield* (entry.line.start === first?.line.start ? messages.slice(0, first.index + 1) : messages).reverse();
    const { role, toolCallId, isError, content } = asFields(entry.fields.message);
    // Only what tells its state is kept, since a result can be large.
    if (role === "toolResult") outcomes.results.set(toolCallId, { isError, content: textIn(content).slice(0, 100) });
    else if (endsCalls(role)) outcomes = { results: new Map(), isOver: true };
  }
}

function whole(transcript: Transcript, id: string): RecordedMessage | undefined {
  const entry = locate(transcript, id, MAX_KEPT_BYTES / 2);
  return (
    entry && messagesIn(entry, outcomesAfter(transcript, entry, MAX_KEPT_BYTES / 2), transcript, true)[entry.index]
  );
}

/** The last entry before `end`, and its ancestors. */
function* branch(path: string, end?: number): Generator<Entry> {
  let parent: string | undefined;
  for (const line of linesBackward(path, end)) {
    const isWhole = line.bytes.length === line.end - line.start;
    if (parent && isWhole && !line.bytes.includes(`"id":"${parent}"`)) continue;
    const fields = line.parse();
    // If the parent's line is broken, the line before it is the best guess at the next.
    if (!fields && line.bytes.includes(`"id":"${parent}"`)) parent = undefined;
    if (fields?.parentId === undefined || (parent && fields.id !== parent)) continue;
    yield { line, fields };
    parent = asString(fields.parentId);
    if (!parent) return;
  }
}

function locate(
  { path }: Transcript,
  address: string,
  maxStringBytes?: number,
): (Entry & { index: number }) | undefined {
  const [, offset, id, index] = ADDRESS.exec(address) ?? [];
  const line = offset ? lineAt(path, Number(offset)) : undefined;
  const fields = line?.parse(maxStringBytes);
  return line && fields && fields.id === id ? { line, fields, index: Number(index) } : undefined;
}

function outcomesAfter({ path, end }: Transcript, entry: Entry, maxStringBytes?: number): Outcomes {
  const results = new Map<unknown, Fields>();
  const calls = asList(asFields(entry.fields.message).content).filter((block) => asFields(block).type === "toolCall");
  for (const line of linesForward(path, entry.line.end)) {
    if (end !== undefined && line.start >= end) break;
    const message = asFields(line.parse(maxStringBytes)?.message);
    if (endsCalls(message.role)) return { results, isOver: true };
    if (message.role === "toolResult") results.set(message.toolCallId, message);
    if (calls.length > 0 && results.size === calls.length) break;
  }
  return { results, isOver: false };
}

const endsCalls = (role: unknown): boolean => role === "user" || role === "assistant";

/** Oldest first. */
function messagesIn(
  { line, fields }: Entry,
  { results, isOver }: Outcomes,
  { liveSince }: Transcript,
  isWhole = false,
): RecordedMessage[] {
  const time = asTime(fields.timestamp);
  return contentsOf(fields, { results, isOver: isOver || (time ?? 0) < liveSince }, isWhole)
    .filter(({ role, text }) => role === "tool" || text.trim())
    .map((said, index) => {
      const id = `${line.start}:${fields.id}:${index}`;
      return { ...said, id, cursor: id, time };
    });
}

function contentsOf(entry: Fields, outcomes: Outcomes, isWhole: boolean): Content[] {
  const message = asFields(entry.message);
  switch (entry.type === "message" ? message.role : entry.type) {
    case "user":
      return [prompt(textIn(message.content))];
    case "assistant":
      return reply(message, outcomes, isWhole);
    case "bashExecution":
      return [shellCommand(message, isWhole)];
    case "compaction":
      return [notice("Conversation compacted")];
    case "branch_summary":
      return [notice(`Summary of the branch that was left:\n\n${asString(entry.summary) ?? ""}`)];
    case "custom_message":
      return entry.display ? [notice(textIn(entry.content))] : [];
    default:
      return [];
  }
}

/** A skill can be told from its wrapping. Nothing marks a template. */
function prompt(text: string): Content {
  const [, skill, args] = SKILL.exec(text) ?? [];
  if (!skill) return { role: "user", text };
  return { role: "user", text: `/skill:${skill} ${args ?? ""}`.trim(), command: `skill:${skill}` };
}

function reply({ content, stopReason, errorMessage }: Fields, outcomes: Outcomes, isWhole: boolean): Content[] {
  const isCutShort = stopReason === "aborted" || stopReason === "error";
  const said = asList(content)
    .map(asFields)
    .flatMap((block): Content[] => {
      if (block.type === "text") return [{ role: "assistant", text: asString(block.text) ?? "" }];
      if (block.type !== "toolCall") return [];
      return [toolCall(block, outcomes.results.get(block.id), outcomes.isOver || isCutShort, isWhole)];
    });
  if (stopReason === "aborted") said.push(notice("Interrupted"));
  if (stopReason === "error") said.push(notice(`Error: ${asString(errorMessage) ?? "unknown"}`));
  if (stopReason === "length") said.push(notice("The answer reached the model's length limit"));
  return said;
}

function toolCall(call: Fields, result: Fields | undefined, isOver: boolean, isWhole: boolean): Content {
  const output = result && textIn(result.content);
  const state = result?.isError ? (REFUSED.test(output ?? "") ? "refused" : "failed") : "done";
  const said: Content = {
    role: "tool",
    name: asString(call.name),
    text: summaryOf(call.arguments),
    state: result ? state : isOver ? "failed" : "running",
  };
  if (!isWhole) return said;
  const input = asString(asFields(result?.details).patch) ?? diffOf(call) ?? inputOf(call.arguments);
  return { ...said, input, output };
}

function diffOf({ name, arguments: args }: Fields): string | undefined {
  const { path, content, edits } = asFields(args);
  if (typeof path !== "string") return undefined;
  if (name === "write") return unifiedDiff(path, "", asString(content) ?? "");
  if (name !== "edit") return undefined;
  const changes = (Array.isArray(edits) ? edits : [args]).map(asFields);
  const joined = (key: string): string => changes.map((change) => asString(change[key]) ?? "").join("\n");
  return unifiedDiff(path, joined("oldText"), joined("newText")) || undefined;
}

/** Typed at the desk after `!`. It is written only once it has ended. */
function shellCommand({ command, output, exitCode }: Fields, isWhole: boolean): Content {
  const text = asString(command) ?? "";
  const said: Content = { role: "tool", name: "bash", text, state: exitCode === 0 ? "done" : "failed" };
  return isWhole ? { ...said, input: text, output: asString(output) ?? "" } : said;
}

export function textIn(content: unknown): string {
  const parts = asList(content)
    .map(asFields)
    .map(({ type, text }) => (type === "image" ? "[Image]" : asString(text)));
  return asString(content) ?? parts.filter(Boolean).join("\n");
}
