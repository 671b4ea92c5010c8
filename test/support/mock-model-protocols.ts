// The three wire formats that the real agents speak. A reply is `{text}` or `{tool, input}`.
import { randomUUID } from "node:crypto";

/** What the model says in every turn, followed by the turn's number, unless it is told to call the shell. */
export const MOCK_REPLY = "The mock model has answered.";

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
const named = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

const anthropic = {
  path: /\/v1\/messages$/,
  messages: (body) => body.messages,
  isFromModel: (message) => message.role === "assistant",
  shellCall: (body, command) => ({
    tool: body.tools.find(({ name }) => name.toLowerCase() === "bash").name,
    input: { command, description: "Run a command" },
  }),
  stream(body, { text, tool, input }) {
    const usage = { input_tokens: 10, output_tokens: 5 };
    const message = { id: newId("msg"), type: "message", role: "assistant", model: body.model, content: [], usage };
    const block = tool ? { type: "tool_use", id: newId("toolu"), name: tool, input: {} } : { type: "text", text: "" };
    const delta = tool
      ? { type: "input_json_delta", partial_json: JSON.stringify(input) }
      : { type: "text_delta", text };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ].map(named);
  },
};

const openai = {
  path: /\/v1\/responses$/,
  messages: (body) => body.input,
  isFromModel: (item) => item.role === "assistant" || item.type === "function_call",
  shellCall: (_body, cmd) => ({
    tool: "exec_command",
    input: { cmd, sandbox_permissions: "require_escalated", justification: "May I run this?" },
  }),
  stream(_body, { text, tool, input }) {
    const id = newId("resp");
    const item = tool
      ? { type: "function_call", call_id: newId("call"), name: tool, arguments: JSON.stringify(input) }
      : { type: "message", id: newId("msg"), role: "assistant", content: [{ type: "output_text", text }] };
    const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id, usage } },
    ].map(named);
  },
};

const gemini = {
  path: /:streamGenerateContent$/,
  messages: (body) => body.contents,
  // To run a skill, the agent makes up model turns of its own.
  isFromModel: ({ role, parts }) =>
    role === "model" &&
    parts.some(({ text, functionCall }) => text?.startsWith(MOCK_REPLY) || functionCall?.name === "run_shell_command"),
  shellCall: (_body, command) => ({ tool: "run_shell_command", input: { command } }),
  stream(_body, { text, tool, input }) {
    const part = tool ? { functionCall: { name: tool, args: input } } : { text };
    const chunk = {
      candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason: "STOP" }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
    };
    return [`data: ${JSON.stringify(chunk)}\n\n`];
  },
};

export const PROTOCOLS = [anthropic, openai, gemini];
