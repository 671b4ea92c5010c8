// pi's session files and screen, as it writes and draws them.
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const hex = (digits) => randomBytes(digits).toString("hex").slice(0, digits);
export const text = (words) => ({ type: "text", text: words });
export const call = (id, name, args) => ({ type: "toolCall", id, name, arguments: args });

/** `maker` stands for the process: its sessions' ids share those digits. Each answer takes 10 tokens and gives 5. */
export function sessionFile({ home, cwd, time = Date.now(), maker = `7${hex(3)}-${hex(4)}`, folder, parentSession }) {
  const id = `${hex(8)}-${hex(4)}-${maker}-${hex(12)}`;
  const timestamp = new Date(time).toISOString();
  const place = folder ?? join(home, ".pi/agent/sessions", `--${cwd.slice(1).replaceAll("/", "-")}--`);
  const path = join(place, `${timestamp.replace(/[:.]/g, "-")}_${id}.jsonl`);
  mkdirSync(place, { recursive: true });
  writeFileSync(path, `${JSON.stringify({ type: "session", version: 3, id, timestamp, cwd, parentSession })}\n`);

  let count = 0;
  const session = {
    id,
    path,
    maker,
    leaf: null,
    add(type, fields) {
      const entry = { type, id: (++count).toString(16).padStart(8, "0"), parentId: session.leaf, timestamp, ...fields };
      appendFileSync(path, `${JSON.stringify(entry)}\n`);
      session.leaf = entry.id;
      return session;
    },
    message: (role, fields) => session.add("message", { message: { role, ...fields, timestamp: time } }),
    user: (...content) => session.message("user", { content }),
    assistant(content, fields = {}) {
      const usage = { input: 10, output: 5, cacheRead: 0, cacheWrite: 0, totalTokens: 15, cost: { total: 0 } };
      const stopReason = content.some(({ type }) => type === "toolCall") ? "toolUse" : "stop";
      return session.message("assistant", { content, provider: "mock", model: "mock", usage, stopReason, ...fields });
    },
    result: (toolCallId, output, isError = false) =>
      session.message("toolResult", { toolCallId, toolName: "bash", content: [text(output)], isError }),
    turn: (prompt, answer) => session.user(text(prompt)).assistant([text(answer)]),
  };
  return session;
}

export function screenOf(cwd, paragraphs, { tokens = "", draft = "", isBusy = false } = {}) {
  const rule = "─".repeat(80);
  const top = isBusy ? `── ⠙ Working ${rule.slice(13)}` : rule;
  const footer = [`${cwd} (main)`, `${tokens} 0.0%/128k (auto)      mock`.trim()];
  return [...paragraphs.map((paragraph) => ` ${paragraph}\n`), top, draft, rule, ...footer].join("\n");
}

export async function writeRecord({ home, cwd, megabytes }) {
  const session = sessionFile({ home, cwd });
  session.add("model_change", { provider: "mock", modelId: "mock" });
  session.message("system", { content: "", sections: { preamble: "Work with care. ".repeat(600) } });
  let shown = [];
  for (let turn = 1; statSync(session.path).size < megabytes * 2 ** 20; turn++) {
    const [prompt, command] = [`Look into failure ${turn} of the parser`, `npm test -- case-${turn}`];
    const answer = `Failure ${turn} came from a missing token, and is fixed.`;
    session.user(text(prompt));
    session.assistant([
      { type: "thinking", thinking: "The tests will tell. ".repeat(30) },
      call(`run${turn}`, "bash", { command }),
      call(`read${turn}`, "read", { path: "src/parser.ts" }),
    ]);
    session.result(`run${turn}`, "ok - parses a nested list\n".repeat(80));
    session.result(`read${turn}`, 'const token = next("name");\n'.repeat(300));
    session.assistant([text(`${"The lexer hands over one token at a time.\n".repeat(8)}\n${answer}`)]);
    shown = [
      prompt,
      `$ ${command}`,
      "read src/parser.ts",
      ...Array(8).fill("The lexer hands over one token at a time."),
      answer,
    ];
  }
  return { title: `π - ${basename(cwd)}`, screen: screenOf(cwd, shown, { tokens: "↑1.2M ↓600k" }) };
}
