// Copilot CLI's session folders, as it writes them.
import { randomUUID } from "node:crypto";
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../../support/files.ts";

export function sessionFolder({ home, cwd, pid, name = undefined }) {
  const id = randomUUID();
  const folder = join(home, ".copilot/session-state", id);
  const path = join(folder, "events.jsonl");
  writeFiles(folder, {
    "workspace.yaml": `id: ${id}\ncwd: ${cwd}\n${name ? `name: ${name}\n` : ""}`,
    [`inuse.${pid}.lock`]: `${pid}\n`,
  });
  const session = {
    id,
    folder,
    path,
    add(type, data = {}, more = {}) {
      const event = { type, data, id: randomUUID(), timestamp: new Date().toISOString(), ...more };
      appendFileSync(path, `${JSON.stringify(event)}\n`);
      return session;
    },
    user: (content, more = {}) => session.add("user.message", { content, ...more }).add("assistant.turn_start"),
    assistant: (content) => session.add("assistant.message", { content }).add("assistant.turn_end"),
    call: (toolCallId, toolName, args) =>
      session.add("tool.execution_start", { toolCallId, toolName, arguments: args }),
    result: (toolCallId, content) =>
      session.add("tool.execution_complete", { toolCallId, success: true, result: { content } }),
  };
  return session.add("session.start", { sessionId: id, copilotVersion: "1.0.102" });
}

export async function writeRecord({ home, cwd, pid, megabytes }) {
  const session = sessionFolder({ home, cwd, pid, name: "Fix the parser" });
  for (let turn = 1; statSync(session.path).size < megabytes * 2 ** 20; turn++) {
    session
      .user(`Look into failure ${turn} of the parser`)
      .call(`run${turn}`, "bash", { command: `npm test -- case-${turn}` })
      .result(`run${turn}`, "ok - parses a nested list\n".repeat(80))
      .call(`read${turn}`, "view", { path: "src/parser.ts" })
      .result(`read${turn}`, 'const token = next("name");\n'.repeat(300))
      .assistant(`${"The lexer hands over one token at a time.\n".repeat(8)}\nFailure ${turn} is fixed.`);
  }
  const rule = "─".repeat(80);
  const screen = [` ${cwd}`, rule, "❯", rule, " Interactive · Manual Approval · / commands"].join("\n");
  return { title: "Fix the parser - GitHub Copilot", screen };
}
