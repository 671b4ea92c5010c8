// Reads one Codex thread. What was said comes from `item_completed` events, since the `response_item` lines that
// repeat it cannot be told from injected context.
import { type Line, lineAt, linesBackward, MAX_KEPT_BYTES } from "../../files/json-lines.ts";
import { asFields, asList, asString, asTime, type Fields } from "../../files/values.ts";
import { type Content, type Conversation, notice, type RecordedMessage } from "../record.ts";
import { headOf, type Rollout, type Rollouts } from "./rollouts.ts";
import { textOf, toolOfCall, toolOfItem } from "./tools.ts";

const TELLS_MESSAGE = /"(item_completed|function_call|custom_tool_call|turn_aborted|task_complete)"/;
const LOADED_SKILL = /"text":"<skill>\\n<name>([^<]+)</;
const TURN_ENDED = /"(task_complete|turn_aborted)"/;
/** Not a command's item, which comes after the turn if the command was left running. */
const TURN_UNDER_WAY = /"(task_started|function_call|custom_tool_call|reasoning|UserMessage|EnteredReviewMode)"/;
/** Every turn begins by noting its folder. One that is longer than this is not searched to its start. */
const FOLDER_LINES = 200;

export class Transcript implements Pick<Conversation, "messages" | "whole"> {
  readonly #rollouts: Rollouts;
  readonly #latest: Rollout;
  readonly #loadedAt: number;

  /** What was under way before `loadedAt` ended with the Codex that was doing it. */
  constructor(rollouts: Rollouts, latest: Rollout, loadedAt: number) {
    this.#rollouts = rollouts;
    this.#latest = latest;
    this.#loadedAt = loadedAt;
  }

  get header(): Fields {
    return this.#rollouts.header(this.#latest);
  }

  *messages(cursor?: string): Generator<RecordedMessage> {
    const start = cursor === undefined ? undefined : this.#locate(cursor);
    if (cursor !== undefined && !start) return;
    let skill: string | undefined;
    for (const file of this.#rollouts.chain(start?.file ?? this.#latest)) {
      for (const line of linesBackward(file.path, file.id === start?.file.id ? start.line.end : file.end)) {
        const head = headOf(line);
        skill = LOADED_SKILL.exec(head)?.[1] ?? skill;
        const message = TELLS_MESSAGE.test(head) ? this.#read(file, line, false) : undefined;
        if (!message) continue;
        // A skill that the terminal did not know yet is loaded all the same, on the line after its mention.
        yield message.role === "user" ? { ...message, command: message.command ?? skill } : message;
        skill = undefined;
      }
    }
  }

  whole(id: string): RecordedMessage | undefined {
    const place = this.#locate(id);
    return place && this.#read(place.file, place.line, true);
  }

  isWorking(): boolean {
    for (const line of linesBackward(this.#latest.path)) {
      const head = headOf(line);
      if (TURN_ENDED.test(head)) return false;
      if (TURN_UNDER_WAY.test(head)) return Date.parse(/"timestamp":"([^"]+)/.exec(head)?.[1] ?? "") >= this.#loadedAt;
    }
    return false;
  }

  /** The plan that the last turn proposed. */
  plan(): string | undefined {
    for (const line of linesBackward(this.#latest.path)) {
      const head = headOf(line);
      if (head.includes('"task_started"')) break;
      if (head.includes('"type":"Plan"')) return this.#read(this.#latest, line, true)?.text;
    }
    return undefined;
  }

  folder(): string | undefined {
    let count = 0;
    for (const line of linesBackward(this.#latest.path)) {
      if (headOf(line).includes('"turn_context"')) return asString(asFields(line.parse()?.payload).cwd);
      if (++count > FOLDER_LINES) break;
    }
    return asString(this.header.cwd);
  }

  /** A message's id and cursor are its file's id and its line's offset. */
  #locate(id: string): { file: Rollout; line: Line } | undefined {
    const [, fileId, offset] = /^([\da-f-]{36}):(\d{1,15})$/.exec(id) ?? [];
    for (const file of fileId ? this.#rollouts.chain(this.#latest) : []) {
      if (file.id !== fileId) continue;
      const line = lineAt(file.path, Number(offset));
      return line && line.end <= file.end && line.parse() ? { file, line } : undefined;
    }
    return undefined;
  }

  #read(file: Rollout, line: Line, isWhole: boolean): RecordedMessage | undefined {
    if (isPartOfCall(line, file)) return undefined;
    const { timestamp, payload } = line.parse(isWhole ? MAX_KEPT_BYTES : undefined) ?? {};
    const time = asTime(timestamp);
    const event = asFields(payload);
    const content =
      event.type === "function_call" || event.type === "custom_tool_call"
        ? toolOfCall(event, line, {
            file,
            isWhole,
            isAlive: (time ?? 0) >= this.#loadedAt,
            folder: () => this.folder() ?? "/",
          })
        : contentOfEvent(event, file, isWhole);
    const id = `${file.id}:${line.start}`;
    return content && { ...content, id, cursor: id, time };
  }
}

/**
 * The item of a call that has a line of its own. Those without are a reviewer's, a script's (`exec-…`) and the user's
 * shell commands.
 */
function isPartOfCall(line: Line, { thread }: Rollout): boolean {
  const head = headOf(line);
  const isOwnTool =
    /"type":"(CommandExecution|FileChange|McpToolCall)","id":"(?!exec-)/.test(head) && head.includes(thread);
  return isOwnTool && !line.bytes.includes('"source":"user_shell"');
}

function contentOfEvent(event: Fields, file: Rollout, isWhole: boolean): Content | undefined {
  const error = asString(asFields(event.error).message);
  if (event.type === "task_complete") return error ? notice(error) : undefined;
  if (event.type === "turn_aborted") return notice("Interrupted");
  if (event.type !== "item_completed") return undefined;

  const item = asFields(event.item);
  switch (item.type) {
    case "UserMessage": {
      // A reviewer's instructions are copied here under its own thread's id.
      if (event.thread_id !== file.thread) return undefined;
      const skill = asList(item.content)
        .map(asFields)
        .find(({ type }) => type === "skill");
      return { role: "user", text: textOf(item.content), command: asString(skill?.name) };
    }
    case "AgentMessage":
    case "Plan": {
      const text = textOf(item.content ?? item.text, "");
      return text.trim() ? { role: "assistant", text } : undefined;
    }
    case "EnteredReviewMode":
      return { role: "user", text: `/review ${asString(item.user_facing_hint) ?? ""}`.trim(), command: "review" };
    case "ContextCompaction":
      return notice("Context compacted");
    default:
      return toolOfItem(item, isWhole);
  }
}
