// The three wire formats that the real agents speak. A reply is `{text}` or `{tool, input}`, perhaps with `thinking`.
import { randomUUID } from "node:crypto";

/** What the model says in every turn, followed by the turn's number, unless it is told to call the shell. */
export const MOCK_REPLY = "The mock model has answered.";

const newId = (prefix) => `${prefix}_${randomUUID().replaceAll("-", "")}`;
const linesOf = (text) => text.split(/(?<=\n)/);
const named = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

const anthropic = {
  path: /\/v1\/messages$/,
  messages: (body) => body.messages,
  isFromModel: (message) => message.role === "assistant",
  shellCall: (body, command) => ({
    tool: body.tools.find(({ name }) => name.toLowerCase() === "bash").name,
    input: { command, description: "Run a command" },
  }),
  stream(body, { text, tool, input, thinking }) {
    const usage = { input_tokens: 10, output_tokens: 5 };
    const message = { id: newId("msg"), type: "message", role: "assistant", model: body.model, content: [], usage };
    const block = tool ? { type: "tool_use", id: newId("toolu"), name: tool, input: {} } : { type: "text", text: "" };
    const deltas = tool
      ? [{ type: "input_json_delta", partial_json: JSON.stringify(input) }]
      : linesOf(text).map((line) => ({ type: "text_delta", text: line }));
    const thought = [
      { type: "thinking", thinking: "" },
      [
        { type: "thinking_delta", thinking },
        { type: "signature_delta", signature: "bW9jaw==" },
      ],
    ];
    return [
      { type: "message_start", message },
      ...[...(thinking ? [thought] : []), [block, deltas]].flatMap(([content_block, pieces], index) => [
        { type: "content_block_start", index, content_block },
        ...pieces.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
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
  stream(_body, { text, tool, namespace, input, thinking }) {
    const id = newId("resp");
    const item = tool
      ? { type: "function_call", call_id: newId("call"), name: tool, namespace, arguments: JSON.stringify(input) }
      : { type: "message", id: newId("msg"), role: "assistant", content: [{ type: "output_text", text }] };
    const thought = { type: "reasoning", id: newId("rs"), summary: [{ type: "summary_text", text: thinking }] };
    const output_index = thinking ? 1 : 0;
    const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
    return [
      { type: "response.created", response: { id } },
      ...(thinking ? [{ type: "response.output_item.done", output_index: 0, item: thought }] : []),
      ...(tool ? [] : [{ type: "response.output_item.added", output_index, item: { ...item, content: [] } }]),
      ...linesOf(text ?? "")
        .filter(Boolean)
        .map((delta) => ({ type: "response.output_text.delta", item_id: item.id, output_index, delta })),
      { type: "response.output_item.done", output_index, item },
      { type: "response.completed", response: { id, usage } },
    ].map(named);
  },
};

const gemini = {
  path: /:(streamG|g)enerateContent$/,
  messages: (body) => body.contents,
  // To run a skill, the agent makes up model turns of its own.
  isFromModel: ({ role, parts }) =>
    role === "model" &&
    parts.some(
      ({ text, functionCall }) =>
        text?.includes(MOCK_REPLY) || (functionCall && functionCall.name !== "activate_skill"),
    ),
  shellCall: (_body, command) => ({ tool: "run_shell_command", input: { command } }),
  stream(body, { text, tool, input, thinking, promptTokens = 10 }) {
    const said = tool ? [{ functionCall: { name: tool, args: input } }] : linesOf(text).map((line) => ({ text: line }));
    const parts = [...(thinking ? [{ text: thinking, thought: true }] : []), ...said];
    return parts.map((part) => {
      const finishReason = part === parts.at(-1) ? "STOP" : undefined;
      const chunk = {
        candidates: [{ index: 0, content: { role: "model", parts: [part] }, finishReason }],
        usageMetadata: { promptTokenCount: promptTokens, candidatesTokenCount: 5, totalTokenCount: 15 },
      };
      // Side requests, such as the one for a summary, are not streamed.
      return body.tools?.length > 0 ? `data: ${JSON.stringify(chunk)}\n\n` : JSON.stringify(chunk);
    });
  },
};

export const PROTOCOLS = [anthropic, openai, gemini];
