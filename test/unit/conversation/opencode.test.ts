import { appendFileSync, closeSync, openSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { record } from "../../../agent/kinds/opencode/record.ts";
import { createDatabase, text, tool, writeRecord } from "../../bench/records/opencode.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";

const UNTITLED = "New session - 2026-12-01T10:00:00.000Z";
const UNFINISHED = { time: {}, finish: undefined };
const brief = (messages) => [...messages].reverse().map(({ role, text, state }) => `${state ?? role}: ${text}`);
const screenOf = (rows, { draft = "", foot = "ctrl+p commands" } = {}) =>
  [
    ...rows.map((row) => `     ${row}`),
    "",
    "  ┃",
    `  ┃  ${draft}`,
    "  ┃",
    "  ┃  Build · Sonnet",
    `  ╹${"▀".repeat(70)}`,
    `   ${foot}`,
  ].join("\n");

/** This process stands in for OpenCode, and holds its log open. */
function desk() {
  const home = tempFolder(onTestFinished);
  const stored = createDatabase(home, home);
  const descriptor = openSync(stored.log, "a");
  const startedAt = stored.clock.now;
  onTestFinished(() => {
    closeSync(descriptor);
    stored.database.close();
  });
  const line = (run, rest) =>
    `timestamp=${new Date(stored.clock.now).toJSON()} level=INFO run=${run} message=${rest}\n`;

  async function open({ title = "OC | Parser", screen = "", launch = {}, executable = "", ...more } = {}) {
    const found = await record.open({
      launch: { cwd: home, args: [], env: { HOME: home }, startedAt, ...launch },
      process: { pid: process.pid, start: "0", executable },
      title,
      screen,
      ...more,
    });
    onTestFinished(() => found.close?.());
    return found;
  }
  return {
    ...stored,
    home,
    open,
    idOf: async (seen) => (await open(seen)).conversation?.id,
    logs: (event, id, rest = "") => writeSync(descriptor, line("0a0a0a0a", `${event} session.id=${id} ${rest}`)),
    anotherLogs: (event, id) => appendFileSync(stored.log, line("1b1b1b1b", `${event} session.id=${id}`)),
  };
}

describe("which session", () => {
  const [FIRST, SECOND] = [
    ["Where is the lexer?", "It is in the source folder."],
    ["Why is it so slow?", "It copies every token twice."],
  ];

  test.each([
    ["Fix [a]* and b?", "Fix [a]* and b?"],
    ["A title that is too long for any terminal's tab", "A title that is too long for any term…"],
    [`${"a".repeat(36)}🙂 and more`, `${"a".repeat(36)}\uFFFD…`],
  ])("the terminal's title names it: %s", async (title, shown) => {
    const { session, idOf } = desk();
    const { id } = session(title);
    session("Fix a and bc");
    expect(await idOf({ title: `OC | ${shown}` })).toBe(id);
  });

  test.each(["OpenCode", "", "a-host-name"])("the home page has none, under the title '%s'", async (title) => {
    const { session, open, logs } = desk();
    logs("loop", session(UNTITLED).exchange(...FIRST));
    const found = await open({ title, screen: screenOf(["█▀▀█ █▀▀█"], { draft: FIRST[1] }) });
    expect([found.conversation, found.doubt]).toEqual([undefined, undefined]);
  });

  test.each([
    ["repeats", "Parser", { title: "OC | Parser" }],
    ["is not there yet", UNTITLED, { title: "OpenCode" }],
    ["is off", "Parser", { title: "" }],
  ])("where the title %s, the screen outranks the log and Herdr", async (_, name, seen) => {
    const { session, idOf, open, logs } = desk();
    const [left, shown] = [session(name).exchange(...FIRST), session(name).exchange(...SECOND)];
    logs("loop", left);
    expect(await idOf({ ...seen, screen: screenOf(SECOND), reportedSession: left })).toBe(shown);
    expect((await open({ ...seen, screen: screenOf(["Some tool's output"]) })).doubt).toMatch(/which OpenCode session/);
  });

  test("a title that an earlier program left is ignored when titles are off", async () => {
    const { session, idOf, home } = desk();
    session("Parser").exchange(...FIRST);
    const shown = session("Speed").exchange(...SECOND);
    const launch = { env: { HOME: home, OPENCODE_DISABLE_TERMINAL_TITLE: "1" } };
    expect(await idOf({ launch, screen: screenOf(SECOND) })).toBe(shown);
  });

  test("of two that read alike, it is the one that Herdr names, since the pane may have left the one it prompted", async () => {
    const { session, idOf, logs, anotherLogs } = desk();
    const [own, other] = [session("Parser").exchange(...FIRST), session("Parser").exchange(...FIRST)];
    const screen = screenOf(FIRST);
    expect(await idOf({ screen })).toBeUndefined();
    expect(await idOf({ screen, reportedSession: other })).toBe(other);
    logs("loop", own);
    anotherLogs("loop", other);
    expect(await idOf({ screen })).toBeUndefined();
    expect(await idOf({ screen, reportedSession: own })).toBe(own);
  });

  test("a streaming answer that repeats another session's is not taken for it", async () => {
    const { session, idOf, logs } = desk();
    session("Parser").exchange(...FIRST);
    const { id, prompt, reply } = session("Parser");
    prompt(text(FIRST[0]));
    reply([text("")], UNFINISHED);
    logs("loop", id);
    expect(await idOf({ screen: screenOf(FIRST, { foot: "esc interrupt" }) })).toBe(id);
  });

  test("a short first prompt finds its session before the log does", async () => {
    const { session, idOf, clock } = desk();
    session(UNTITLED).prompt(text("hi"));
    clock.now = Date.now() + 60_000;
    const { id, prompt } = session(UNTITLED);
    prompt(text("hi"));
    expect(await idOf({ title: "OpenCode", screen: screenOf(["hi"]) })).toBe(id);
  });

  test("a composer that fills the pane is no home page, and hides no turn", async () => {
    const { session, open, logs, clock } = desk();
    clock.now = Date.now() - 5_000;
    const { id, prompt } = session(UNTITLED);
    logs("created", id);
    prompt(text("hi"));
    const seen = { title: "OpenCode", screen: screenOf([], { foot: "" }), launch: { startedAt: 0 } };
    expect(await open(seen)).toMatchObject({ conversation: { id }, status: "working" });
    const home = await open({ ...seen, screen: screenOf([], { draft: 'Ask anything… "Fix the tests"' }) });
    expect([home.conversation, home.status]).toEqual([undefined, undefined]);

    session(UNTITLED).exchange(...FIRST);
    expect(await open(seen)).toMatchObject({ doubt: expect.any(String), status: "working" });
    logs("cancel", id);
    expect((await open(seen)).status).toBeUndefined();
  });

  test("a database that is gone is a doubt", async () => {
    const { session, open, path } = desk();
    session("Parser");
    rmSync(path);
    expect((await open()).doubt).toContain(path);
    writeFileSync(path, "");
    expect((await open()).doubt).toContain(path);
  });
});

describe("messages", () => {
  test("odd rows cost only themselves", async () => {
    const { session, open } = desk();
    const { prompt, reply } = session("Parser");
    const image = { type: "file", mime: "image/png", url: `data:image/png;base64,${"A".repeat(3e6)}` };
    prompt(text("Look"), text("Injected", { synthetic: true }), image);
    reply([
      '{"type":"text","te',
      `{"type":"text","text":"${"cut".repeat(9_000)}`,
      { type: "hologram", text: "New" },
      { type: "reasoning", text: "Private" },
      tool("bash", { command: "yes" }, { output: "y\n".repeat(2e6), metadata: { exit: 1 } }),
      tool("bash", { command: "rm x" }, { status: "error", error: "The user rejected permission to use this." }),
      text("Seen"),
    ]);
    reply([], { error: { name: "APIError", data: { message: "Overloaded" } } });
    const { conversation } = await open();
    const messages = [...conversation.messages()];
    expect(brief(messages)).toEqual([
      "user: Look\n[Image]",
      "failed: yes",
      "refused: rm x",
      "assistant: Seen",
      "notice: Overloaded",
    ]);
    expect(conversation.whole(messages[3].id).output).toMatch(/^y\n[y\n]{999000,1000000}…$/);
  });

  test("a cursor outlasts new rows, and reaches neither another session nor what is undone", async () => {
    const { session, open, database } = desk();
    const foreign = session("Other").prompt(text("Secret"));
    const { id, exchange, prompt } = session("Parser");
    exchange("One", "Two");
    const { conversation } = await open();
    const [{ cursor }] = conversation.messages();
    const messageID = prompt(text("Three"));
    expect(brief(conversation.messages(cursor))).toEqual(["user: One", "assistant: Two"]);

    database.prepare("UPDATE session SET revert = ? WHERE id = ?").run(JSON.stringify({ messageID }), id);
    const undone = (await open()).conversation;
    expect(brief(undone.messages())).toEqual(["user: One", "assistant: Two"]);
    for (const made of ["", "/", "' OR 1 --", `${foreign}/`, `${messageID}/`, `${cursor}x`]) {
      expect([[...undone.messages(made)], undone.whole(made)]).toEqual([[], undefined]);
    }
  });

  test("the log names the command behind a prompt, and no later one", async () => {
    const { session, open, logs } = desk();
    const { id, exchange, prompt } = session("Parser");
    logs("command", id, "command=review agent=build");
    exchange("Review this", "Fine");
    prompt(text("Thanks"));
    const messages = [...(await open()).conversation.messages()];
    expect(messages.map(({ command }) => command)).toEqual([undefined, undefined, "review"]);
  });

  test("a page takes the same few queries in any record, and only the title's is a scan", async () => {
    async function queriesFor(megabytes) {
      const home = tempFolder(onTestFinished);
      const seen = await writeRecord({ home, cwd: home, megabytes });
      const { prepare } = DatabaseSync.prototype;
      const [plans, counts] = [[], []];
      const spy = vi.spyOn(DatabaseSync.prototype, "prepare").mockImplementation(function (sql) {
        plans.push(...prepare.call(this, `EXPLAIN QUERY PLAN ${sql}`).all());
        const statement = prepare.call(this, sql);
        return {
          all(...parameters) {
            const rows = statement.all(...parameters);
            counts.push(rows.length);
            return rows;
          },
        };
      });
      const { conversation, close } = await record.open({
        ...seen,
        launch: { cwd: home, args: [], env: { HOME: home } },
      });
      const page = (cursor) => conversation.messages(cursor).take(51).toArray();
      expect(page(page().at(-1).cursor)).toHaveLength(51);
      close();
      spy.mockRestore();
      const slow = plans.map(({ detail }) => detail).filter((detail) => !detail.startsWith("SEARCH"));
      expect(slow).toEqual(["SCAN session", "USE TEMP B-TREE FOR ORDER BY"]);
      return counts;
    }
    expect(await queriesFor(20)).toEqual(await queriesFor(2));
  });
});

describe("status", () => {
  test("an unfinished reply is work only in the process that began it", async () => {
    const { session, open, logs, anotherLogs } = desk();
    const { id, prompt, reply } = session("Parser");
    prompt(text("Test it"));
    reply([tool("bash", { command: "npm test" }, { status: "running" })], UNFINISHED);
    prompt(text("Then lint"));
    anotherLogs("loop", id);
    expect((await open()).status).toBeUndefined();

    logs("loop", id);
    const live = await open();
    expect(live.status).toBe("working");
    expect([...live.conversation.messages()]).toMatchObject([
      { isQueued: true },
      { state: "running" },
      { isQueued: false },
    ]);
    const resumed = await open({ launch: { startedAt: Date.now() } });
    expect(resumed.status).toBe("idle");
    expect([...resumed.conversation.messages()]).toMatchObject([{ isQueued: false }, { state: "failed" }, {}]);
  });

  test.each([
    ["working", "a tool call", [tool("read", {})], { finish: "tool-calls" }],
    ["idle", "a refusal", [tool("bash", {}, { error: "The user rejected permission" })], { finish: "tool-calls" }],
    ["idle", "an error", [], { finish: undefined, error: { name: "APIError" } }],
    ["idle", "an answer", [text("Done")], {}],
  ])("it is %s just after %s", async (status, _, parts, more) => {
    const { session, open, clock } = desk();
    clock.now = Date.now() + 60_000;
    session("Parser").reply(parts, more);
    expect((await open()).status).toBe(status);
  });

  test("a subagent that works on is background work", async () => {
    const { session, open, logs } = desk();
    const subagent = session("Search (@explore subagent)", session("Parser").exchange("Search", "Started"));
    subagent.reply([], UNFINISHED);
    logs("loop", subagent.id);
    expect((await open()).status).toBe("background");
  });
});

test("a native install's version is at the end of its executable", async () => {
  const { home, open } = desk();
  writeFiles(home, {
    "package.json": { json: { name: "something-else", version: "9.9.9" } },
    "bin/opencode": `${"\0".repeat(300_000)}--user-agent=opencode/1.2.3 --use-system-ca`,
  });
  expect((await open({ executable: join(home, "bin/opencode") })).version()).toBe("1.2.3");
});
