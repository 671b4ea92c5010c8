import { spawn } from "node:child_process";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as disk from "../../../agent/files/disk.ts";
import { record } from "../../../agent/kinds/gemini/record.ts";
import { hasProc } from "../../../agent/system/processes/proc.ts";
import { projectFiles, SCREEN_BOTTOM, writeRecord } from "../../bench/records/gemini.ts";
import { tempFolder } from "../../support/files.ts";

vi.mock("../../../agent/files/disk.ts", { spy: true });

/** Ten seconds into a minute, an hour ago. */
const START = Math.floor(Date.now() / 60_000 - 60) * 60_000 + 10_000;
const BANNER = " ▝▜▄     Gemini CLI v0.72.0";
const LONG_OUTPUT = "  some long output\n".repeat(20);
const PROJECT = "/project";

function setUp(cwd = PROJECT) {
  const home = tempFolder(onTestFinished);
  const open = ({ args = [], startedAt = START, shows = LONG_OUTPUT, ...more } = {}) =>
    record.open({
      launch: { cwd, args, env: { HOME: home }, startedAt },
      title: "Gemini CLI (project)",
      screen: `${shows}\n${SCREEN_BOTTOM}`,
      ...more,
    });
  const project = projectFiles(home, cwd);
  /** A conversation with one exchange, in a process that began with `first`. */
  function talk(time, prompt, first) {
    const chat = project.begin(time);
    project.type(first ?? chat, prompt, time + 1);
    chat.exchange(prompt);
    return chat;
  }
  async function found(options) {
    const { conversation, doubt } = await open(options);
    return doubt ? "doubt" : conversation?.id;
  }
  return { ...project, home, open, talk, found };
}

function lone() {
  const { begin, open } = setUp();
  const chat = begin(START + 2_000);
  /** The messages, oldest first, once each cursor and id has been seen to lead to its own. */
  async function read() {
    const { conversation } = await open();
    const all = [...conversation.messages()];
    for (const [index, { id, cursor, text }] of all.entries()) {
      expect([...conversation.messages(cursor)]).toEqual(all.slice(index));
      expect(conversation.whole(id).text).toBe(text);
    }
    return all.reverse().map(({ id }) => conversation.whole(id));
  }
  const brief = async () => (await read()).map(({ role, state, text }) => `${state ?? role}: ${text}`);
  return { chat, open, read, brief };
}

const idOf = ({ path }) => basename(path);
const showing = (prompt) => ({ shows: ` > ${prompt}\n✦ About ${prompt}` });

describe("the pane's conversation", () => {
  test("is known from the times alone for one Gemini, through clear and resume and beside a headless run", async () => {
    const { talk, type, begin, found } = setUp();
    const old = talk(START - 5_000, "an old matter");
    expect(await found({ shows: BANNER })).toBeUndefined();
    const first = talk(START + 2_000, "the first matter");
    old.write({ $set: { summary: "Added by a starting Gemini" } });
    expect(await found()).toBe(idOf(first));

    type(first, "/clear", START + 100_000);
    expect(await found()).toBeUndefined();
    const second = talk(START + 100_030, "the second matter", first);
    begin(START + 110_000).exchange("a headless run");
    expect(await found()).toBe(idOf(second));

    type(first, "/resume", START + 200_000);
    expect(await found()).toBe(idOf(second));
    old.reopen();
    expect(await found()).toBe(idOf(old));
    old.time = START + 300_000;
    for (let turn = 0; turn < 300; turn++) old.exchange(`turn ${turn}`);
    expect(await found()).toBe(idOf(old));
  });

  test("is the one resumed at the start, by id or not", async () => {
    const { talk, found } = setUp();
    const [resumed, busy] = [talk(START - 900_000, "resumed"), talk(START - 800_000, "a neighbour's")];
    busy.time = START + 1_000;
    busy.exchange("more");
    resumed.reopen();
    for (const args of [["--resume"], ["-r", "2"], [`--resume=${resumed.id}`]]) {
      expect(await found({ args })).toBe(idOf(resumed));
    }
  });

  test("of two that started together is told by the screen, then by Herdr, and never by a draft", async () => {
    const { talk, found } = setUp();
    const [one, other] = [talk(START + 2_000, "the parser's tests"), talk(START + 2_100, "the release notes")];
    expect(await found(showing("the release notes"))).toBe(idOf(other));
    expect(await found({ ...showing("the parser's tests"), reportedSession: other.id })).toBe(idOf(one));
    expect(await found({ reportedSession: other.id })).toBe(idOf(other));
    expect(await found()).toBe("doubt");
    expect(await found({ screen: "▄▄▄\n > About the release notes\n▀▀▀\n workspace" })).toBe("doubt");
  });

  test("is not that of a neighbour who deleted its empty transcript", async () => {
    const { begin, talk, type, found } = setUp();
    const own = begin(START + 2_000);
    rmSync(own.path);
    talk(START + 15_000, "the neighbour's matter");
    for (const shows of [BANNER, "", LONG_OUTPUT]) expect(await found({ shows })).toBe("doubt");
    type(own, "a matter of its own", START + 40_000);
    own.exchange("a matter of its own");
    expect(await found(showing("a matter of its own"))).toBe(idOf(own));
    expect(await found()).toBe("doubt");
  });

  test("is not that of a neighbour who started at once, with the banner switched off", async () => {
    const { talk, found } = setUp();
    talk(START + 4_000, "the neighbour's matter");
    expect(await found({ shows: " ? for shortcuts" })).toBe("doubt");
  });

  test("is none in a new pane whose neighbour started much later", async () => {
    const { talk, type, found } = setUp();
    const neighbour = talk(START + 600_000, "the neighbour's matter");
    type(neighbour, "/clear", START + 700_000);
    talk(START + 700_030, "another matter", neighbour);
    for (const shows of [BANNER, ""]) expect(await found({ shows })).toBeUndefined();
  });

  test("is known after a slow start by any message, by its words or by a turn", async () => {
    const { talk, found } = setUp();
    const own = talk(START + 15_000, "a matter of its own");
    for (const seen of [{ shows: "✦ Yes" }, { shows: "  About a matter of its own" }, { title: "✋  Action" }]) {
      expect(await found(seen)).toBe(idOf(own));
    }
  });

  test.runIf(hasProc())("is known in a pane too short for a message, while no other Gemini runs there", async () => {
    const folder = tempFolder(onTestFinished);
    const { talk, found } = setUp(folder);
    const own = talk(START + 15_000, "a matter of its own");
    const process = { pid: globalThis.process.pid };
    expect(await found({ shows: "", process })).toBe(idOf(own));
    expect(await found({ shows: "\n".repeat(30), process })).toBe("doubt");

    const neighbour = spawn("sleep", ["60"], { argv0: "gemini", cwd: folder, detached: true });
    onTestFinished(() => void neighbour.kill());
    expect(await found({ shows: "", process })).toBe("doubt");
  });

  test.each([">", " >"])("is awaited at the start, under a composer without edges that begins '%s'", async (mark) => {
    const screen = `\nShift+Tab to accept edits\n${mark === ">" ? "" : "\n"}${mark}   Type your message or @path/to/file`;
    expect(await setUp().open({ screen, startedAt: Date.now() })).toMatchObject({ obstacle: expect.any(String) });
  });

  test("is in doubt if the screen has an answer and the folder no transcript", async () => {
    expect(await setUp().found(showing("a matter"))).toBe("doubt");
  });

  test("stays when the list of sessions is closed and a neighbour resumes another", async () => {
    const { talk, type, found } = setUp();
    const [old, neighbour] = [talk(START - 900_000, "an old matter"), talk(START - 800_000, "a neighbour's")];
    const own = talk(START + 2_000, "a matter of its own");
    type(own, "/resume", START + 50_000);
    type(neighbour, "/resume", START + 60_000);
    old.reopen();
    expect(await found(showing("a matter of its own"))).toBe(idOf(own));
    expect([await found(), await found({ shows: BANNER })]).toEqual(["doubt", "doubt"]);
  });

  test.each([2_000, 15_000])(
    "is not denied when Ctrl-L has wiped the screen, after a start of %i ms",
    async (delay) => {
      const { talk, found } = setUp();
      const own = talk(START + delay, "a matter");
      expect(await found({ shows: BANNER })).toBe("doubt");
      expect(await found({ shows: BANNER, reportedSession: own.id })).toBe(idOf(own));
    },
  );

  test("is in doubt while the log of what was typed is half written", async () => {
    const { talk, log, found } = setUp();
    talk(START + 2_000, "a matter");
    writeFileSync(log, '[\n  {\n    "sessionId"');
    expect(await found()).toBe("doubt");
  });
});

describe("messages", () => {
  test("parallel calls keep their places and ids as they end, each in its own way", async () => {
    const { chat, read, brief } = lone();
    chat.prompt("Review it in full", "/review it");
    const end = chat.call(
      ["run_shell_command", { command: "make" }],
      ["write_file", { file_path: "a.txt", content: "new" }],
      ["read_file", { file_path: "b.txt" }],
    );
    const running = await read();
    chat.add("info", "\x1b[31mMeanwhile\x1b[0m");
    end(
      ["success", { output: "<untrusted_context>\nOutput: no\nExit Code: 2\n</untrusted_context>" }],
      ["cancelled", { error: "[Operation Cancelled] Reason: User denied execution." }],
      ["success", { output: "text" }],
    );
    expect(await brief()).toEqual([
      "user: /review it",
      "failed: make",
      "refused: a.txt",
      "done: b.txt",
      "notice: Meanwhile",
    ]);
    const ended = await read();
    expect(running.map(({ id, state }) => [id, state])).toEqual(
      ended.slice(0, 4).map(({ id, state }) => [id, state && "running"]),
    );
    expect(ended.slice(0, 3)).toMatchObject([
      { command: "review" },
      { input: "make", output: "Output: no\nExit Code: 2" },
      { input: "--- a.txt\n+++ a.txt\n@@ -0,0 +1,1 @@\n+new\n" },
    ]);
  });

  test("a rewind drops messages, but a cancelled request does not", async () => {
    const { chat, brief } = lone();
    const cancelled = chat.prompt("cancelled");
    chat.add("info", "Request cancelled.");
    chat.write({ $rewindTo: cancelled.id }, chat.stamp());
    const [rewound] = chat.exchange("rewound");
    chat.write({ $rewindTo: chat.exchange("rewound first")[0].id });
    chat.exchange("rewound too");
    chat.write({ $rewindTo: rewound.id });
    chat.prompt("kept");
    expect(await brief()).toEqual(["user: cancelled", "notice: Request cancelled.", "user: kept"]);
  });

  test("a compression keeps the earlier messages once, and a rewind reaches past it", async () => {
    const { chat, brief } = lone();
    const [copy] = chat.compress([chat.exchange("one"), chat.exchange("two")][1]);
    const [one, notice] = [["user: one", "assistant: About one"], "notice: Chat history compressed"];
    expect(await brief()).toEqual([...one, "user: two", "assistant: About two", notice]);
    chat.exchange("three");
    chat.write({ $rewindTo: copy.id });
    expect(await brief()).toEqual([...one, notice]);
  });

  test("a checkpoint replaces all before it", async () => {
    const { chat, brief } = lone();
    const removeIds = [...chat.exchange("one"), ...chat.exchange("two")].map(({ id }) => id);
    chat.exchange("one", [{ text: "Loaded" }]);
    chat.patch({ removeIds });
    expect(await brief()).toEqual(["user: one", "assistant: Loaded"]);
  });

  test("odd lines cost only themselves, and odd cursors give nothing", async () => {
    const { chat, open, brief } = lone();
    const huge = "x".repeat(3_000_000);
    chat.add("user", [{ text: "Look" }, { inlineData: { mimeType: "image/png", data: huge } }]);
    chat.write({ $novelty: 1 }, chat.row("novelty", "text"), [], null);
    chat.call(["read_file", { file_path: "big" }])(["success", { output: huge }]);
    appendFileSync(chat.path, JSON.stringify(chat.row("gemini", "Half written")).slice(0, -9));
    expect(await brief()).toEqual(["user: Look\n[Image]", "done: big"]);

    const { conversation } = await open();
    const [{ id }] = conversation.messages();
    vi.clearAllMocks();
    expect([...conversation.messages(`${id}.999.`)]).toEqual([]);
    expect(disk.lstat).not.toHaveBeenCalled();
    for (const made of ["", "../x", "7.0", "999999999.0", "-1.0", "0.0.0."]) {
      expect([[...conversation.messages(made)], conversation.whole(made)]).toEqual([[], undefined]);
    }
    rmSync(chat.path);
    expect([...conversation.messages()]).toEqual([]);
  });
});

test("without a dynamic title, only an open turn of this process is working", async () => {
  const { chat, open, brief } = lone();
  const status = async (options) => (await open(options)).status;
  chat.prompt("Go");
  expect([await status(), await status({ title: "◇  Ready" }), await status({ title: "✋  Action" })]).toEqual([
    "working",
    "idle",
    "blocked",
  ]);
  chat.add("error", "The model failed");
  expect(await status()).toBeUndefined();
  chat.call(["run_shell_command", { command: "sleep 9" }]);
  expect(await status()).toBe("working");
  chat.reopen();
  expect(await status({ args: ["--resume"], startedAt: START + 9_000 })).toBeUndefined();
  expect((await brief()).at(-1)).toBe("failed: sleep 9");
});

test("the title is Gemini's summary", async () => {
  const { chat, open } = lone();
  chat.exchange("one");
  chat.write({ $set: { summary: "The parser" } });
  expect((await open()).conversation.title()).toBe("The parser");
});

test("a page takes as few reads in a large record, among many others, as in a small one", async () => {
  async function reads(megabytes, others) {
    const { home, chats, open } = setUp();
    for (let index = 0; index < others; index++)
      writeFileSync(join(chats, `session-2025-01-01T00-00-${index}.jsonl`), "");
    const startedAt = Date.now() - 1_000;
    const shown = await writeRecord({ home, cwd: PROJECT, megabytes });
    vi.clearAllMocks();
    const { conversation } = await open({ startedAt, ...shown });
    const { cursor } = conversation.messages().drop(50).next().value;
    expect(conversation.messages(cursor).take(50).toArray()).toHaveLength(50);
    return disk.withOpenFile.mock.calls.length + disk.lstat.mock.calls.length;
  }
  expect(await reads(10, 1_000)).toBeLessThanOrEqual((await reads(1, 0)) + 2);
});
