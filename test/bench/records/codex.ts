// Codex's records, in the format of version 0.177, as its daemon leaves them.
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

const filler = (bytes) => "Lorem ipsum dolor sit amet. ".repeat(Math.ceil(bytes / 28));

/** A UUID of version 7. */
export function newId(time = Date.now()) {
  const hex = time.toString(16).padStart(12, "0");
  return `${hex.slice(0, 8)}-${hex.slice(8)}-7${randomUUID().slice(15)}`;
}

function touch(path) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "");
}

/**
 * Starts a rollout. `base` is the one that it forks from, as far as that has been written; with that one's `id` it is a
 * rewind. An unloaded thread is one that no Codex has open.
 */
export function startThread({ home, cwd, name, base, time = Date.now(), id = newId(time), isLoaded = true }) {
  const codexHome = join(home, ".codex");
  const fileId = id === base?.id ? newId(time) : id;
  const stamp = new Date(time).toJSON().slice(0, 19);
  const fileName = `rollout-${stamp.replaceAll(":", "-")}-${id}${fileId === id ? "" : `_${fileId}`}.jsonl`;
  const path = join(codexHome, "sessions", ...stamp.slice(0, 10).split("-"), fileName);
  touch(path);
  if (isLoaded) {
    touch(join(codexHome, "thread-writer-locks", `${id}.lock`));
    touch(join(codexHome, "tui-thread-reference-capabilities", id));
  }
  if (name) {
    const entry = { id, thread_name: name, updated_at: new Date(time).toJSON() };
    appendFileSync(join(codexHome, "session_index.jsonl"), `${JSON.stringify(entry)}\n`);
  }

  let ordinal = 0;
  // A file's time can be a little ahead of `Date.now()`, which drops the fraction.
  const timestamp = () => new Date(Date.now() + 1).toJSON();
  const line = (type, payload) => `${JSON.stringify({ timestamp: timestamp(), ordinal: ordinal++, type, payload })}\n`;
  const event = (type, fields) => line("event_msg", { type, ...fields });
  const response = (type, fields) => line("response_item", { type, id: `msg_${newId()}`, ...fields });
  const item = (type, fields) =>
    event("item_completed", { thread_id: id, turn_id: newId(), item: { type, id: newId(), ...fields } });
  const usage = () => line("token_usage_record", { note: filler(750) }) + event("token_count", { note: filler(600) });

  const thread = {
    id,
    fileId,
    path,
    line,
    event,
    item,
    response,
    write: (...lines) => appendFileSync(path, lines.join("")),
    prompt: (text, ...parts) =>
      event("thread_settings_applied", { thread_id: id, thread_settings: { cwd, note: filler(2_000) } }) +
      event("task_started", { turn_id: newId() }) +
      line("turn_context", { cwd, note: filler(1_500) }) +
      response("message", { role: "user", content: [{ type: "input_text", text }] }) +
      item("UserMessage", { content: [{ type: "text", text, text_elements: [] }, ...parts] }),
    call: (call_id, cmd) =>
      item("Reasoning", { summary_text: ["A private thought"] }) +
      response("reasoning", { encrypted_content: filler(1_200) }) +
      response("function_call", { name: "exec_command", arguments: JSON.stringify({ cmd }), call_id }),
    result: (call_id, output, status = "completed") =>
      item("CommandExecution", { id: call_id, source: "unified_exec_startup", status, aggregated_output: output }) +
      response("function_call_output", {
        call_id,
        output: `Process exited with code 0\nOutput:\n${output.slice(0, 40_000)}`,
      }) +
      usage(),
    answer: (text) =>
      item("AgentMessage", { content: [{ type: "Text", text }] }) +
      response("message", { role: "assistant", content: [{ type: "output_text", text }] }) +
      usage() +
      event("task_complete", { last_agent_message: text }),
    exchange: (prompt, answer) => thread.write(thread.prompt(prompt), thread.answer(answer)),
  };
  const history_base = base && { thread_id: base.fileId, end_byte_offset: base.end ?? statSync(base.path).size };
  const base_instructions = { text: filler(21_000) };
  thread.write(
    line("session_meta", {
      id,
      cwd,
      cli_version: "0.177.4",
      base_instructions,
      history_mode: "paginated",
      history_base,
    }),
  );
  return thread;
}

/** What a pane shows. */
export function paneShowing({ cwd, name, rows = [] }) {
  const rule = "─".repeat(80);
  const footer = ["mock default", cwd, name].filter(Boolean).join(" · ");
  return {
    title: [name, basename(cwd)].filter(Boolean).join(" | "),
    screen: [...rows, "", rule, "› Ask Codex to do anything", rule, `  ${footer}`, "  ? for shortcuts"].join("\n"),
  };
}

export async function writeRecord({ home, cwd, megabytes }) {
  const name = "Tidy the parser";
  const thread = startThread({ home, cwd, name });
  for (let turn = 1; statSync(thread.path).size < megabytes * 1024 * 1024; turn++) {
    const calls = Array.from({ length: turn % 4 }, (_, index) => {
      const id = `call_${randomUUID().replaceAll("-", "")}`;
      return thread.call(id, `npm test -- part-${index}`) + thread.result(id, filler(3_000));
    });
    thread.write(
      thread.prompt(`Step ${turn}: ${name}`),
      ...calls,
      thread.answer(`Step ${turn} is done. ${filler(600)}`),
    );
  }
  return paneShowing({ cwd, name });
}
