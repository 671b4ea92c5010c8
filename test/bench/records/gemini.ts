// Gemini's transcripts and its log of what was typed, in their real format.
import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const iso = (time) => new Date(time).toISOString();

export const SCREEN_BOTTOM = `${"▄".repeat(60)}\n >   Type your message or @path/to/file\n${"▀".repeat(60)}\n workspace (/directory)`;

/** Gemini's files for the project in `cwd`. */
export function projectFiles(home, cwd) {
  const folder = join(home, ".gemini/tmp/project");
  const chats = join(folder, "chats");
  const log = join(folder, "logs.json");
  mkdirSync(chats, { recursive: true });
  writeFileSync(join(home, ".gemini/projects.json"), JSON.stringify({ projects: { [cwd]: "project" } }));
  const typed = [];
  return {
    chats,
    log,
    /** Logs a line, as typed at `time` into the process whose first conversation was `first`. */
    type({ id: sessionId }, message, time) {
      const messageId = typed.filter((line) => line.sessionId === sessionId).length;
      typed.push({ sessionId, messageId, type: "user", message, timestamp: iso(time) });
      writeFileSync(log, JSON.stringify(typed, null, 2));
    },
    begin: (time) => transcript(chats, time),
  };
}

function transcript(chats, began) {
  const id = randomUUID();
  const path = join(chats, `session-${iso(began).slice(0, 16).replace(":", "-")}-${id.slice(0, 8)}.jsonl`);
  const chat = {
    id,
    path,
    /** When the next lines are written. */
    time: began,
    write: (...lines) => appendFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join("")),
    stamp: () => ({ $set: { lastUpdated: iso(chat.time) } }),
    row: (type, content, more = {}) => ({ id: randomUUID(), timestamp: iso(chat.time), type, content, ...more }),
    add(type, content, more) {
      const row = chat.row(type, content, more);
      chat.write(row, chat.stamp());
      return row;
    },
    prompt: (text, typed) => chat.add("user", [{ text }], typed && { displayContent: [{ text: typed }] }),
    answer: (text) => chat.add("gemini", text, { thoughts: [{ subject: "", description: "A private thought" }] }),
    exchange: (prompt, answer = `About ${prompt}`) => [chat.prompt(prompt), chat.answer(answer)],
    /** Schedules `[name, args]` calls. The returned function ends them, each with `[status, response]`. */
    call(...calls) {
      const row = chat.answer("");
      const toolCalls = calls.map(([name, args]) => ({
        id: `${name}__${randomUUID()}`,
        name,
        args,
        status: "scheduled",
      }));
      chat.write({ ...row, toolCalls });
      return (...outcomes) => {
        const ended = toolCalls.map((call, index) => {
          const [status, response] = outcomes[index];
          return { ...call, status, result: [{ functionResponse: { id: call.id, name: call.name, response } }] };
        });
        chat.write({ ...row, toolCalls: ended });
        const results = ended.flatMap(({ result }) => result);
        chat.add("user", results);
      };
    },
    reopen: () => chat.write({ $set: { sessionId: id } }),
    patch: ($patch) => chat.write({ $patch }, chat.stamp()),
    /** Returns the copies of the rows that it keeps. */
    compress(kept) {
      const copy = ({ type, content }) => chat.row(type, Array.isArray(content) ? content : [{ text: content }]);
      const summary = { type: "user", content: "<state_snapshot>So far</state_snapshot>" };
      const copies = [summary, { type: "gemini", content: "Got it. Thanks for the additional context!" }, ...kept].map(
        copy,
      );
      chat.reopen();
      chat.write(...copies);
      chat.patch({ updates: [], removeIds: kept.map((row) => row.id) });
      chat.add("info", "");
      return copies.slice(2);
    },
  };
  chat.write({
    sessionId: id,
    projectHash: "0".repeat(64),
    startTime: iso(began),
    lastUpdated: iso(began),
    kind: "main",
  });
  chat.prompt(`<session_context>\n${"A folder's contents\n".repeat(100)}</session_context>`);
  return chat;
}

export async function writeRecord({ home, cwd, megabytes }) {
  const project = projectFiles(home, cwd);
  const chat = project.begin(Date.now());
  project.type(chat, "Run the tests", chat.time);
  const output = "✓ test/parser.test.ts (12 tests) 31ms\n".repeat(60);
  for (let turn = 1; statSync(chat.path).size < megabytes * 1024 * 1024; turn++) {
    chat.prompt(`Run the tests, round ${turn}`);
    chat.call(["run_shell_command", { command: "npm test" }])(["success", { output }]);
    chat.answer(`Round ${turn} passed.\n\n${"Nothing in the parser needs to change. ".repeat(20)}`);
  }
  return { title: "◇  Ready (project)", screen: `✦ Nothing in the parser needs to change.\n${SCREEN_BOTTOM}` };
}
