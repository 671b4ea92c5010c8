import { mkdirSync, renameSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { record } from "../../../agent/kinds/codex/record.ts";
import { tui } from "../../../agent/kinds/codex/tui.ts";
import { parseRows } from "../../../agent/screen/rows.ts";
import { paneShowing, startThread, writeRecord } from "../../bench/records/codex.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";

const disk = vi.hoisted(() => ({ bytesRead: 0 }));
vi.mock("../../../agent/files/disk.ts", async (original) => {
  const real = await original();
  const counting = (readAt) => (buffer, position) => {
    const count = readAt(buffer, position);
    disk.bytesRead += count;
    return count;
  };
  return { ...real, withOpenFile: (path, use) => real.withOpenFile(path, (readAt) => use(counting(readAt))) };
});

const DAY_MS = 86_400_000;
const BANNER = "  >_ OpenAI Codex (v0.177.4)";
let home;
let cwd;

beforeEach(() => {
  home = tempFolder(onTestFinished);
  cwd = join(home, "project");
  mkdirSync(cwd);
});

const start = (name, more) => startThread({ home, cwd, name, ...more });
const launch = () => ({ cwd, args: [], env: { HOME: home }, startedAt: Date.now() - 60_000 });
const open = (name, { rows, ...more } = {}) =>
  record.open({ launch: launch(), ...paneShowing({ cwd, name, rows }), ...more });
const all = (name, cursor) => [...open(name).conversation.messages(cursor)].reverse();
const texts = (name, cursor) => all(name, cursor).map(({ text }) => text);
const configure = (settings) => writeFiles(home, { ".codex/config.toml": `[tui]\n${settings}` });

describe("which conversation", () => {
  test("a new pane has none, even beside others and in a project named like one", () => {
    start("project").exchange("project", "An answer");
    expect(open(undefined)).toMatchObject({ conversation: undefined, doubt: undefined, cwd });
  });

  test("namesakes are told apart by the screen, then by Herdr, and are otherwise in doubt", () => {
    const [one, other] = [start("Fix it"), start("Fix it")];
    one.exchange("Fix it", "The parser was at fault");
    other.exchange("Fix it", "The printer was to blame");
    expect(open("Fix it", { rows: ["› Fix it", "• The parser was at fault"] }).conversation.id).toBe(one.id);
    expect(open("Fix it", { reportedSession: other.id }).conversation.id).toBe(other.id);
    expect(open("Fix it")).toMatchObject({ conversation: undefined, doubt: expect.stringContaining("/rename") });
  });

  test("a fork that is scrolled back to its parent's end is not taken for the parent", () => {
    const base = start("Trunk");
    base.exchange("Trunk", "The first answer");
    start("Trunk", { base }).exchange("Branch", "The second answer");
    expect(open("Trunk", { rows: ["› Trunk", "• The first answer", "↓ Back to bottom · esc"] }).doubt).toBeDefined();
  });

  test("an id in the title is exact", () => {
    const [one] = [start("Same"), start("Same")];
    configure('terminal_title = ["activity", "thread-id"]');
    expect(open("Same", { title: `⠙ ${one.id.slice(0, 29)}...` })).toMatchObject({
      conversation: { id: one.id },
      status: "working",
    });
  });

  test("with the title off, what was left in it counts for nothing", () => {
    const [, own] = [start("Stale"), start("Own")];
    own.exchange("Own", "An answer of its own");
    configure("terminal_title = []");
    const title = "⠙ Stale | project";
    expect(open("Own", { title })).toMatchObject({ conversation: { id: own.id }, status: undefined });
    const rows = ["› Own", "• An answer of its own"];
    expect(open(undefined, { title, rows }).conversation.id).toBe(own.id);
    expect(open(undefined, { title, rows: [...rows, BANNER] })).toMatchObject({
      conversation: undefined,
      doubt: undefined,
    });
    expect(open(undefined, { title, rows: ["• Something else"] }).doubt).toContain("thread-id");
  });

  test("the folder is the status line's, even when wrapped, and else the record's", () => {
    const moved = join(home, "a b");
    mkdirSync(moved);
    start("Moved", { cwd: moved });
    const { screen } = paneShowing({ cwd: "~/a\n  b" });
    expect(open(undefined, { screen }).cwd).toBe(moved);
    expect(open("Moved", { screen: "" }).cwd).toBe(moved);
  });
});

describe("messages", () => {
  test("paging crosses a rewind and a fork, days apart and archived, and what was undone is out of reach", () => {
    const root = start("Old", { time: Date.now() - 400 * DAY_MS, isLoaded: false });
    root.exchange("1", "2");
    const fork = start("Tree", { base: root, time: Date.now() - 9 * DAY_MS });
    root.exchange("only in", "the parent");
    fork.exchange("3", "4");
    const end = statSync(fork.path).size;
    fork.exchange("undone", "too");
    const undone = all("Tree").at(-1);
    start("Tree", { id: fork.id, base: { ...fork, end }, time: Date.now() - 3 * DAY_MS }).exchange("5", "6");
    mkdirSync(join(home, ".codex/archived_sessions"));
    renameSync(root.path, join(home, ".codex/archived_sessions", basename(root.path)));

    for (const [index, { cursor }] of all("Tree").entries())
      expect(texts("Tree", cursor).join("")).toBe("123456".slice(0, index + 1));
    expect(all("Tree")).toHaveLength(6);
    for (const cursor of [undone.cursor, "", "../x", `${fork.id}:7`, `${fork.id}:99999999`]) {
      expect([texts("Tree", cursor), open("Tree").conversation.whole(cursor)]).toEqual([[], undefined]);
    }
  });

  test("parallel calls each get their own outcome, on any page", () => {
    const { write, prompt, call, result } = start("Calls");
    write(prompt("Go"), ...["a", "b", "c", "d"].map((id) => call(`call_${id}`, id)));
    write(result("call_c", "", "declined"), result("call_a", "fine"), result("call_b", "bad", "failed"));
    const messages = all("Calls");
    expect(messages.map(({ state }) => state)).toEqual([undefined, "done", "failed", "refused", "running"]);
    expect(all("Calls", messages[2].cursor)).toEqual(messages.slice(0, 3));
    expect(open("Calls").conversation.whole(messages[2].id)).toMatchObject({ input: "b", output: "bad" });
  });

  test("a turn is over when the daemon that ran it has been replaced", () => {
    const { write, prompt, call } = start("Crash");
    write(prompt("Go"), call("call_a", "sleep 9"));
    expect(open("Crash").status).toBe("working");
    writeFiles(home, { ".codex/app-server-daemon/daemon.pid": "{}" });
    const later = new Date(Date.now() + 1_000);
    utimesSync(join(home, ".codex/app-server-daemon/daemon.pid"), later, later);
    expect([open("Crash").status, all("Crash").at(-1).state]).toEqual([undefined, "failed"]);
  });

  test("odd lines cost only themselves", () => {
    const { write, prompt, call, result, answer, line, item, path } = start("Odd");
    const image = { type: "image", image_url: `data:image/png;base64,${"A".repeat(3e6)}` };
    write(prompt("Look", image), line("novelty", {}), item("Novelty"), "not json\n", "null\n");
    write(call("call_a", "cat big"), result("call_a", "x".repeat(3e6)), answer("Seen"), prompt("Cut off"));
    truncateSync(path, statSync(path).size - 20);
    expect(texts("Odd")).toEqual(["Look\n[Image]", "cat big", "Seen"]);
    const { conversation } = open("Odd");
    expect(conversation.whole(all("Odd")[1].id).output).toHaveLength(3e6);

    writeFileSync(path, "something else\n");
    expect([...conversation.messages()]).toEqual([]);
    rmSync(path);
    expect([...conversation.messages()]).toEqual([]);
  });

  test("a page reads as much of a large record, among many others, as of a small one", async () => {
    async function bytesForTwoPages(megabytes, others) {
      home = tempFolder(onTestFinished);
      for (let day = others; day > 0; day--) start(`Old ${day}`, { time: Date.now() - day * DAY_MS, isLoaded: false });
      const pane = await writeRecord({ home, cwd, megabytes });
      disk.bytesRead = 0;
      const page = (cursor) => [
        ...record
          .open({ launch: launch(), ...pane })
          .conversation.messages(cursor)
          .take(50),
      ];
      expect(page(page().at(-1).cursor)).toHaveLength(50);
      return disk.bytesRead;
    }
    expect(await bytesForTwoPages(20, 200)).toBeLessThan(1.2 * (await bytesForTwoPages(1, 0)));
  });
});

test("the screen tells of a turn without animations, of the queue and of a refusal", () => {
  const rows = [
    "■ '/clear' is disabled while a task is in",
    "progress.",
    "",
    "• Messages to be submitted after next tool call",
    "  ↳ Meanwhile",
  ];
  const { screen } = paneShowing({ cwd, rows });
  const ansi = screen.replace("›", "\x1b[1m›\x1b[0m").replace("? for shortcuts", "← for agents · esc to interrupt");
  expect(tui.read(parseRows(ansi), { ansi, title: "" })).toMatchObject({
    busy: true,
    queued: expect.stringContaining("Meanwhile"),
    refusals: ["'/clear' is disabled while a task is in progress."],
  });
});
