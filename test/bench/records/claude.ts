// Claude Code's status file and transcript, in its own format.
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { procReader } from "../../../agent/system/processes/proc.ts";
import { psReader } from "../../../agent/system/processes/ps.ts";

const filler = (bytes) => "Some words that stand for the rest.\n".repeat(Math.ceil(bytes / 36));

export function writeSession(home, session) {
  const folder = join(home, ".claude/sessions");
  mkdirSync(folder, { recursive: true });
  const usual = { version: "2.1.358", name: "project-5d", nameSource: "derived", status: "idle", startedAt: 0 };
  writeFileSync(join(folder, `${session.pid}.json`), JSON.stringify({ ...usual, ...session }));
}

/** Each method appends, and those that add a row return its uuid. A row's parent is `leaf`, the row before it. */
export function transcriptIn(home, cwd, sessionId = randomUUID()) {
  const path = join(home, ".claude/projects", cwd.replace(/[^a-zA-Z\d]/g, "-"), `${sessionId}.jsonl`);
  mkdirSync(dirname(path), { recursive: true });
  const stamp = () => new Date(transcript.time).toJSON();
  const transcript = {
    path,
    sessionId,
    leaf: null,
    time: Date.now() - 60_000,
    bytes: 0,
    line(fields) {
      const text = `${JSON.stringify({ ...fields, sessionId })}\n`;
      appendFileSync(path, text);
      transcript.bytes += text.length;
    },
    row(fields) {
      const uuid = randomUUID();
      transcript.line({ parentUuid: transcript.leaf, isSidechain: false, ...fields, uuid, timestamp: stamp(), cwd });
      transcript.leaf = uuid;
      return uuid;
    },
    user: (content, more) => transcript.row({ type: "user", message: { role: "user", content }, ...more }),
    prompt: (content, more) =>
      transcript.user(content, { origin: { kind: "human" }, promptSource: "typed", turnOrigin: "human", ...more }),
    assistant: (block) => transcript.row({ message: { role: "assistant", content: [block] }, type: "assistant" }),
    answer: (text) => transcript.assistant({ type: "text", text }),
    call: (id, name, input) => transcript.assistant({ type: "tool_use", id, name, input }),
    result: (id, content, more) => transcript.user([{ tool_use_id: id, type: "tool_result", content }], more),
    system: (subtype, more) => transcript.row({ type: "system", subtype, ...more }),
    context: (type, bytes) => transcript.row({ attachment: { type, content: filler(bytes) }, type: "attachment" }),
    queue: (operation, content) => transcript.line({ type: "queue-operation", operation, timestamp: stamp(), content }),

    /** Six messages, among the usual bulk. */
    exchange(number) {
      transcript.prompt(`Question ${number}`);
      transcript.context("environment", 1_500);
      if (number % 10 === 0) transcript.context("prompt_snapshot", 60_000);
      for (const name of ["test", "lint", "build", "check"]) {
        const [id, stdout] = [`toolu_${randomUUID()}`, filler(2_000)];
        transcript.line({ type: "api-request", params: filler(1_200) });
        transcript.assistant({ type: "thinking", thinking: filler(400) });
        transcript.call(id, "Bash", { command: `npm run ${name}`, description: "Run it" });
        transcript.result(id, stdout, { toolUseResult: { stdout } });
        transcript.line({ type: "api-request-blob", message: { role: "user", content: stdout } });
      }
      transcript.answer(`${filler(600)}Answer ${number}`);
      transcript.system("turn_duration");
      transcript.line({ type: "last-prompt", lastPrompt: `Question ${number}`, leafUuid: transcript.leaf });
    },
  };
  return transcript;
}

export async function writeRecord({ home, cwd, pid, megabytes }) {
  const transcript = transcriptIn(home, cwd);
  let count = 0;
  while (transcript.bytes < megabytes * 1024 * 1024) transcript.exchange(++count);
  const { start } = await (process.platform === "linux" ? procReader : psReader({ PATH: process.env.PATH })).status(
    pid,
  );
  writeSession(home, { pid, procStart: start, sessionId: transcript.sessionId, cwd });
  const rule = "─".repeat(80);
  return { title: "✳ Claude Code", screen: `❯ Question ${count}\n● Answer ${count}\n${rule}\n❯\u00a0\n${rule}\n` };
}
