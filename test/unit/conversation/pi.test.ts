import { appendFileSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import * as disk from "../../../agent/files/disk.ts";
import { record } from "../../../agent/kinds/pi/record.ts";
import { call, screenOf, sessionFile, text, writeRecord } from "../../bench/records/pi.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";

vi.mock("../../../agent/files/disk.ts", { spy: true });

const cwd = "/projects/shop";
const BANNER = "▀▀█  v1.11.0";
const TURN = ["Explain the parser", "It builds a tree from the tokens."];
const ONE_ANSWER = "↑10 ↓5";
let [home, startedAt] = ["", 0];
beforeEach(() => {
  home = tempFolder(onTestFinished);
  startedAt = Date.now() - 600_000;
});

/** Begun this many seconds after the pane's process, and by default as its first. */
const begun = (seconds = 2, more = {}) => sessionFile({ home, cwd, time: startedAt + seconds * 1_000, ...more });

function open(paragraphs, { env, reportedSession, title = "π - shop", screen, ...footer } = {}) {
  const launch = { cwd, args: [], env: { HOME: home, ...env }, startedAt };
  return record.open({ launch, title, screen: screen ?? screenOf(cwd, paragraphs, footer), reportedSession });
}
const opened = (session) => {
  session.turn(...TURN);
  return open(TURN, { tokens: "↑1 ↓1" }).conversation;
};
const brief = (messages) => [...messages].reverse().map(({ role, text, state }) => `${state ?? role}: ${text}`);

describe("which session is the pane's", () => {
  it("is none in a new pane, whatever its draft and its neighbours", () => {
    begun().turn(...TURN);
    begun(-50).user(text(TURN[0]));
    const { conversation, doubt } = open([BANNER], { draft: TURN[0] });
    expect([conversation, doubt]).toEqual([undefined, undefined]);
  });

  it("is known from a short prompt that has no answer yet", () => {
    begun(-50).turn("hi", "Hello");
    const { id } = begun().user(text("hi"));
    expect(open([BANNER, "hi"])).toMatchObject({ conversation: { id }, status: "working" });
  });

  it("is known while a first answer fills the screen, but is not a neighbour's", () => {
    const streaming = () => open(["Words that are not recorded yet"], { isBusy: true });
    begun(90).user(text("A neighbour's question"));
    expect(streaming().doubt).toBeDefined();
    const { id } = begun().user(text(TURN[0]));
    expect(streaming().conversation.id).toBe(id);
  });

  it("is told by the footer's sums and the name when no message is in sight", () => {
    const { id } = begun(-900)
      .turn(...TURN)
      .add("session_info", { name: "Parser" });
    begun(-800).turn("One", "Two");
    begun(-700).turn("One", "Two").turn("Three", "Four");
    expect(open(["Keys"], { tokens: ONE_ANSWER, title: "π - Parser - shop" }).conversation.id).toBe(id);
    expect(open(["Keys"], { tokens: "↑70 ↓35" }).doubt).toContain("--no-session");
  });

  it("is told from its twin by the process's start or by Herdr, or not at all", () => {
    const twins = [begun(-50).turn(...TURN), begun(90).turn(...TURN)];
    const seen = (more) => open(TURN, { tokens: ONE_ANSWER, ...more });
    expect(seen().doubt).toContain("Several");
    expect(seen({ reportedSession: twins[0].id }).conversation.id).toBe(twins[0].id);
    // An older process's /new, which is no first session.
    begun(1, { maker: twins[0].maker }).turn(...TURN);
    const { id } = begun().turn(...TURN);
    expect(seen().conversation.id).toBe(id);
  });

  it("is a resumed fork that goes on from the process's own session", () => {
    const own = begun().turn(...TURN);
    const more = ["And the lexer?", "It cuts the text into tokens."];
    const { id } = begun(90, { parentSession: own.path })
      .turn(...TURN)
      .turn(...more);
    expect(open([...TURN, ...more], { tokens: "↑20 ↓10" }).conversation.id).toBe(id);
  });

  it("is where Herdr says, unless the screen shows that to be stale", () => {
    const { id, path } = begun(2, { folder: join(home, "moved") }).turn(...TURN);
    expect(open(TURN, { tokens: ONE_ANSWER, reportedSession: path }).conversation.id).toBe(id);
    expect(open([BANNER, "✓ New session started"], { reportedSession: path }).conversation).toBeUndefined();
    expect(open(["Something else"], { tokens: "↑20 ↓10", reportedSession: path }).conversation).toBeUndefined();
  });

  it("is this project's in a folder that several share", () => {
    const folder = join(home, "all");
    const { id } = begun(-5, { folder }).turn(...TURN);
    begun(2, { folder, cwd: "/projects/other" }).turn(...TURN);
    const env = { PI_CODING_AGENT_SESSION_DIR: "~/all" };
    expect(open(TURN, { tokens: ONE_ANSWER, env }).conversation.id).toBe(id);
  });

  it("follows the tree to any answer or to the root, and never gives the branch that was left", () => {
    const session = begun().turn(...TURN);
    const fork = session.leaf;
    session.turn("Try the left way", "The left way is blocked.");
    session.leaf = fork;
    session.turn("Try the right way", "The right way is open.");
    const moved = (...shown) => open([...shown, "Navigated to selected point"], { tokens: "↑30 ↓15" });
    expect(brief(moved(...TURN, "Try the left way", "The left way is blocked.").conversation.messages()).at(-2)).toBe(
      "user: Try the left way",
    );
    expect(brief(moved(...TURN).conversation.messages())).toHaveLength(2);
    expect(moved(BANNER, "Pi can explain its own features.")).toMatchObject({ doubt: undefined });
    expect(moved(BANNER, "Pi can explain its own features.").conversation).toBeUndefined();
    expect(moved(...TURN, "$ ls").doubt).toContain("another point");
    expect(open([...TURN, "Reloaded keybindings"], { tokens: "↑30 ↓15" }).doubt).toContain("another point");
    expect(open([...TURN, "↓ Jump to latest message"], { tokens: "↑30 ↓15" }).conversation.id).toBe(session.id);
  });

  it("is in doubt after a move whose announcement is gone, to another branch or from an interrupted turn", () => {
    const left = ["Try the left way", "The left way is blocked by a test that nobody has run for years."];
    const session = begun().turn(...TURN);
    const fork = session.leaf;
    session.turn(...left);
    session.leaf = fork;
    session.turn("Try the right way", "The right way is open.");
    expect(open([...left, "Reloaded keybindings"], { tokens: "↑30 ↓15" }).doubt).toContain("another point");
    session.user(text("Go on")).assistant([], { stopReason: "aborted" });
    expect(open([...TURN, "Reloaded keybindings"], { tokens: "↑40 ↓20" }).doubt).toContain("another point");
    expect(open([...TURN, "Go on", "Operation aborted"], { tokens: "↑40 ↓20" }).conversation.id).toBe(session.id);
  });
});

describe("pi's status and version", () => {
  it("is not working because of a turn that another process left open", () => {
    begun(-50)
      .turn(...TURN)
      .user(text("Never answered"));
    expect(open([...TURN, "Never answered"], { tokens: ONE_ANSWER })).toMatchObject({
      conversation: {},
      status: undefined,
    });
  });

  it("comes from the banner, or from the package that the shell started", () => {
    writeFiles(home, {
      "pi/package.json": { json: { name: "@earendil-works/pi-coding-agent", version: "1.12.0" } },
      "pi/dist/bundle/cli.js": "",
      "bin/pi": { symlink: "../pi/dist/bundle/cli.js" },
    });
    const env = { _: join(home, "bin/pi") };
    expect([open([BANNER], { env }), open([], { env }), open([])].map(({ version }) => version())).toEqual([
      "1.11.0",
      "1.12.0",
      undefined,
    ]);
  });
});

describe("pi's messages", () => {
  it("pair parallel calls with their results, from any cursor, and leave out what the desk does not show", () => {
    const session = begun().user(text("Look"), { type: "image", data: "A".repeat(3e6) });
    session.assistant([
      { type: "thinking", thinking: "Hmm" },
      text("Looking"),
      ...["a", "b", "c"].map((id) => call(id, "bash", { command: id })),
    ]);
    session.result("b", "no", true).result("a", "x".repeat(2e6));
    session.assistant([], { stopReason: "error", errorMessage: "529 Overloaded" });
    session.add("custom_message", { content: "Injected", display: false }).add("from_the_future", {});
    session.add("custom_message", { content: "From an extension", display: true });
    const conversation = opened(session);
    const all = [...conversation.messages()];
    expect(brief(all).slice(0, -2)).toEqual([
      "user: Look\n[Image]",
      "assistant: Looking",
      "done: a",
      "failed: b",
      "failed: c",
      "notice: Error: 529 Overloaded",
      "notice: From an extension",
    ]);
    for (const [index, { cursor }] of all.entries())
      expect([...conversation.messages(cursor)]).toEqual(all.slice(index));
    const output = (command) => conversation.whole(all.find(({ text }) => text === command).id).output;
    expect([output("a").length, output("b")]).toEqual([2e6, "no"]);
  });

  it("lose only a broken or half-written line", () => {
    const session = begun().turn("First", "Damaged");
    const conversation = opened(session);
    writeFileSync(session.path, readFileSync(session.path, "utf8").replace('Damaged"', "Damaged"));
    appendFileSync(session.path, '{"type":"message","id":"ffff');
    expect(brief(conversation.messages())).toEqual(["user: First", `user: ${TURN[0]}`, `assistant: ${TURN[1]}`]);
  });

  it("are none for a made-up cursor, or once the file is replaced or gone", () => {
    const session = begun();
    const conversation = opened(session);
    const [{ id }] = conversation.messages();
    const expectNone = (cursor) =>
      expect([[...conversation.messages(cursor)], conversation.whole(cursor)]).toEqual([[], undefined]);
    for (const cursor of ["", "../x", "5:00000001:0", "999999999999:a:0", "-1:a:0"]) expectNone(cursor);
    writeFileSync(session.path, "{}\n".repeat(500));
    expectNone(id);
    rmSync(session.path);
    expectNone(id);
  });

  it("cost as many reads in a large record among many as in a small one", async () => {
    async function reads(megabytes, others) {
      home = tempFolder(onTestFinished);
      for (let index = 1; index <= others; index++) utimesSync(begun(-index).path, 1, 1);
      startedAt = Date.now() - 1_000;
      const shown = await writeRecord({ home, cwd, megabytes });
      vi.clearAllMocks();
      const messages = open([], shown).conversation.messages()[Symbol.iterator]();
      for (let count = 0; count < 50; count++) expect(messages.next().done).toBe(false);
      return disk.withOpenFile.mock.calls.length + disk.stat.mock.calls.length;
    }
    const small = await reads(1, 0);
    expect(small).toBeGreaterThan(0);
    expect(await reads(10, 200)).toBeLessThanOrEqual(small + 2);
  });
});
