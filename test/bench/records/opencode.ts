// OpenCode's database, with the tables, indexes and columns that matter to a reader.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = OFF;
  CREATE TABLE session (id text PRIMARY KEY, project_id text, parent_id text, slug text, directory text, title text,
    version text, revert text, model text, time_created integer, time_updated integer);
  CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
  CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_created integer, time_updated integer,
    data text);
  CREATE INDEX session_project_idx ON session (project_id);
  CREATE INDEX session_parent_idx ON session (parent_id);
  CREATE INDEX message_session_time_created_id_idx ON message (session_id, time_created, id);
  CREATE INDEX part_message_id_id_idx ON part (message_id, id);
  CREATE INDEX part_session_idx ON part (session_id);`;
const MODEL = { providerID: "anthropic", modelID: "claude-sonnet-4-5" };
const TOKENS = { total: 15, input: 10, output: 5, reasoning: 0, cache: { read: 0, write: 0 } };
const OTHER_SESSIONS = 2_000;

export const text = (text, more = {}) => ({ type: "text", text, ...more });
export const tool = (tool, input, state = {}) => ({
  type: "tool",
  tool,
  callID: "toolu_1",
  state: { status: "completed", input, ...state },
});

/** Each row is a millisecond later than the last. Set `clock.now` to jump. */
export function createDatabase(home, cwd) {
  const folder = join(home, ".local/share/opencode");
  mkdirSync(join(folder, "log"), { recursive: true });
  const path = join(folder, "opencode.db");
  const database = new DatabaseSync(path);
  database.exec(SCHEMA);
  const clock = { now: Date.now() - 3_600_000 };
  const newId = (prefix) => `${prefix}_${(++clock.now).toString(16)}001Z5EmdKfojLyQil`;
  const [sessions, messages, parts] = Object.entries({ session: 11, message: 5, part: 6 }).map(([table, columns]) =>
    database.prepare(`INSERT INTO ${table} VALUES (${Array(columns).fill("?")})`),
  );

  function session(title, parent = null) {
    const id = newId("ses");
    sessions.run(
      id,
      "global",
      parent,
      "calm-fox",
      cwd,
      title,
      "1.19.5",
      null,
      JSON.stringify(MODEL),
      clock.now,
      clock.now,
    );

    /** A part that is a string is stored as it is. */
    function add(data, contents) {
      const messageId = newId("msg");
      messages.run(messageId, id, clock.now, clock.now, JSON.stringify(data));
      for (const part of contents) {
        parts.run(
          newId("prt"),
          messageId,
          id,
          clock.now,
          clock.now,
          typeof part === "string" ? part : JSON.stringify(part),
        );
      }
      return messageId;
    }
    const prompt = (...contents) =>
      add({ role: "user", time: { created: clock.now + 1 }, agent: "build", model: MODEL }, contents);
    function reply(contents, more = {}) {
      const steps = [{ type: "step-start" }, ...contents, { type: "step-finish", reason: "stop", tokens: TOKENS }];
      const time = { created: clock.now + 1, completed: clock.now + 1 + steps.length };
      return add({ role: "assistant", time, ...MODEL, path: { cwd }, tokens: TOKENS, finish: "stop", ...more }, steps);
    }
    function exchange(question, answer) {
      prompt(text(question));
      reply([text(answer)]);
      return id;
    }
    return { id, prompt, reply, exchange };
  }
  return { database, path, log: join(folder, "log/opencode.log"), clock, session };
}

export async function writeRecord({ home, cwd, megabytes }) {
  const { database, session } = createDatabase(home, cwd);
  const bytes = () =>
    database.prepare("SELECT page_count * page_size AS n FROM pragma_page_count, pragma_page_size").get().n;
  database.exec("BEGIN");
  for (let index = 0; index < OTHER_SESSIONS; index++) session(`Task ${index}`).exchange(`Do ${index}`, "Done.");

  const { prompt, reply } = session("Review the parser");
  const output = "ok - the parser keeps its place in the input\n".repeat(50);
  const source = "00001| const token = tokens[position++];\n".repeat(300);
  for (let turn = 0, end = bytes() + megabytes * 1024 * 1024; bytes() < end; turn++) {
    prompt(text(`Look at case ${turn}`), text("<system-reminder>Plan first.</system-reminder>", { synthetic: true }));
    const calls = [
      { type: "reasoning", text: "The tests will show where to look. ".repeat(20) },
      tool("bash", { command: `npm test -- case-${turn}` }, { output, metadata: { output, exit: 0 } }),
      tool("read", { filePath: join(cwd, "parser.ts") }, { output: source }),
    ];
    reply(calls, { finish: "tool-calls" });
    reply([text(`Case ${turn} passes. ${"The position is restored after a failed match. ".repeat(12)}`)]);
  }
  database.exec("COMMIT");
  database.close();
  return { title: "OC | Review the parser", screen: "" };
}
