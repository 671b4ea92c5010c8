import { appendFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import * as disk from "../../../agent/files/disk.ts";
import { record } from "../../../agent/kinds/claude/record.ts";
import { transcriptIn, writeSession } from "../../bench/records/claude.ts";
import { tempFolder } from "../../support/files.ts";

vi.mock("../../../agent/files/disk.ts", { spy: true });

const cwd = "/some/project";
const RULE = "─".repeat(40);
const screenOf = (above, composer = "") => `${above}\n${RULE}\n❯\u00a0${composer}\n${RULE}\n  ? for shortcuts`;

function pane() {
  const home = tempFolder(onTestFinished);
  const log = transcriptIn(home, cwd);
  const session = (more) => writeSession(home, { pid: 7, procStart: "100", sessionId: log.sessionId, cwd, ...more });
  const launch = { cwd, args: [], env: { HOME: home } };
  const open = (more) => record.open({ launch, process: { pid: 7, start: "100" }, title: "", screen: "", ...more });
  const read = (more) =>
    [...open(more).conversation.messages()].reverse().map(({ role, state, text }) => `${state ?? role}: ${text}`);
  session();
  return { home, log, session, open, read };
}

function take(messages, count) {
  const taken = [];
  for (const message of messages) if (taken.push(message) === count) break;
  return taken;
}

test("a status file counts only for the process that wrote it, on Linux and on macOS", () => {
  const { session, open } = pane();
  expect(open().version()).toBe("2.1.358");
  expect(open({ process: { pid: 7, start: "101" } })).toEqual({ doubt: expect.any(String) });
  session({ procStart: "Mon Jan  4 18:40:29 2027" });
  expect(open({ process: { pid: 7, start: "1799088029" } }).status).toBe("idle");
  expect(open({ process: { pid: 7, start: "1799088030" } }).status).toBeUndefined();
});

test("Herdr's session is used only for a process that cannot be seen", () => {
  const { home, log, read, open } = pane();
  const other = transcriptIn(home, "/elsewhere");
  log.prompt("Mine");
  other.prompt("Reported");
  expect(read({ reportedSession: other.sessionId })).toEqual(["user: Mine"]);
  expect(read({ reportedSession: other.sessionId, process: undefined })).toEqual(["user: Reported"]);
  expect(open({ process: undefined }).doubt).toBeDefined();
});

test("of the background jobs that panes show, the title tells which is this one's", () => {
  const { home, session, open } = pane();
  session({ parkedJobId: "a" });
  const job = (name, pid, more) => writeSession(home, { pid, jobId: name[0], sessionId: name, name, cwd, ...more });
  job("also", process.pid, { unwatched: true });
  job("build", process.ppid);
  expect(open().conversation.id).toBe("build");
  job("check", process.pid);
  expect(open({ title: "check" }).conversation.id).toBe("check");
  expect(open({ title: "neither" }).doubt).toContain("background sessions");
});

test("calls made together are all there, and a dropped branch is not", () => {
  const { log, read } = pane();
  const fork = log.prompt("Go");
  log.answer("Dropped");
  log.leaf = fork;
  log.prompt("Both");
  const first = log.call("a", "Read", { file_path: "a.ts" });
  log.call("b", "Read", { file_path: "b.ts" });
  log.user([{ type: "tool_result", tool_use_id: "b", content: "No such file", is_error: true }]);
  log.leaf = first;
  log.result("a", "text");
  log.row({ message: { content: [{ type: "text", text: "API Error" }] }, type: "assistant", isApiErrorMessage: true });
  expect(read()).toEqual(["user: Go", "user: Both", "done: a.ts", "failed: b.ts", "notice: API Error"]);
});

test("a prompt is shown as it was typed, whatever it looks like", () => {
  const { log, read } = pane();
  log.prompt('\n\n<pasted_content id="34a5">\none\ntwo\n</pasted_content id="34a5">\n');
  log.prompt("<command-name>/clear</command-name>");
  log.row({
    attachment: { type: "queued_command", prompt: "Meanwhile", origin: { kind: "human" } },
    type: "attachment",
  });
  expect(read()).toEqual(["user: one\ntwo", "user: <command-name>/clear</command-name>", "user: Meanwhile"]);
});

test("the queue holds what was sent and has been neither taken nor taken back", () => {
  const { log, session, read, open } = pane();
  session({ status: "busy" });
  log.prompt("Go");
  for (const text of ["<task-notification>", "Taken", "Absorbed", "Held", "Held too"]) log.queue("enqueue", text);
  log.queue("remove", "Absorbed");
  log.queue("dequeue");
  expect(read()).toEqual(["user: Go", "user: Held", "user: Held too"]);
  const [, ...older] = open().conversation.messages();
  log.answer("Later");
  expect([...open().conversation.messages(older[0].cursor)]).toEqual(older);
  session({ status: "busy", startedAt: Date.now() });
  expect(read()).toEqual(["user: Go", "assistant: Later"]);
});

test("background work counts for the turn that began it", () => {
  const { log, session, open } = pane();
  log.prompt("Serve");
  log.result("a", "Started", { toolUseResult: { backgroundTaskId: "b1" } });
  log.system("turn_duration", { pendingBackgroundAgentCount: 1 });
  const statuses = () =>
    ["shell", "busy", "idle"].map((status) => {
      session({ status, statusUpdatedAt: Date.now() + 60_000 });
      return open().status;
    });
  expect(statuses()).toEqual(["background", "background", "background"]);
  log.prompt("Something else");
  expect(statuses()).toEqual(["background", "working", "idle"]);
  session({ status: "shell", statusUpdatedAt: Date.now() - 60_000 });
  expect(open().status).toBe("idle");
});

const ENDING = "and that is all there is to say about the **first** question you asked.";
test.each([
  ["ends with the newest prompt", "❯ One\n● …\n❯ One more\n● Yes", 4],
  ["ends with an earlier prompt", "❯ One\n● …", 2],
  ["ends with an earlier answer", `  ${ENDING.replaceAll("*", "")}\n✻ Baked for 0s`, 2],
  ["is as new", " Claude Code v2.1.358\n", 0],
  ["is scrolled back", "❯ One\n● …\n   Jump to bottom (ctrl+end) ↓", 4],
  ["shows a prompt that the record lacks", "❯ One\n● …\n❯ [Pasted text #1]", 4],
  ["is blank", "\n", 4],
])("a rewind is believed only if it is plain: the screen %s", (_, above, count) => {
  const { log, read } = pane();
  log.prompt("One");
  log.answer(ENDING);
  log.prompt("One more");
  log.answer("Yes");
  expect(read({ screen: screenOf(above) })).toHaveLength(count);
});

test("a turn that was taken back is told from an earlier one with the same prompt by its answer", () => {
  const { log, read } = pane();
  for (const answer of ["Two faults", "See [the list](https://example.com/list)"]) {
    log.prompt("Review");
    log.answer(answer);
  }
  const ending = (answer) => read({ screen: screenOf(`❯ Review\n● ${answer}\n✻ Baked for 0s`) });
  expect(ending("Two faults")).toEqual(["user: Review", "assistant: Two faults"]);
  expect(ending("See the list")).toHaveLength(4);
});

test("a broken line, an unknown type, an image and a huge output each cost only themselves", () => {
  const { log, read, open } = pane();
  log.prompt([{ type: "image", source: { data: "A".repeat(3_000_000) } }]);
  log.line({ type: "from-the-future" });
  log.row({ type: "from-the-future" });
  log.call("a", "Bash", { command: "yes" });
  log.result("a", "y\n".repeat(700_000));
  appendFileSync(log.path, `{"parentUuid":"${log.leaf}","type":"assi\n`);
  log.leaf = "lost";
  log.answer("Done");
  appendFileSync(log.path, `{"parentUuid":"${log.leaf}","isSidechain":false,"attachment":{"type":"da`);
  expect(read()).toEqual(["user: [Image]", "done: yes", "assistant: Done"]);
  const [, call] = open().conversation.messages();
  expect(open().conversation.whole(call.id).output).toHaveLength(1_400_000);
});

test("a cursor outlives growth, but not its file, and a made-up one gives nothing", () => {
  const { log, open } = pane();
  log.exchange(1);
  const from = (cursor) => [...open().conversation.messages(cursor)];
  const older = from().slice(2);
  log.exchange(2);
  expect(from(older[0].cursor)).toEqual(older);
  for (const made of ["", "../x", "5:a:0", `${older[0].id}9`, "queued:0", "queued:1:99", `${"9".repeat(15)}:a:0`]) {
    expect([from(made), open().conversation.whole(made)]).toEqual([[], undefined]);
  }
  writeFileSync(log.path, "");
  log.exchange(3);
  expect(from(older[0].cursor)).toEqual([]);
  rmSync(log.path);
  expect(from()).toEqual([]);
});

test("a page takes no more reading in a large record, among many others, than in a small one", () => {
  const costs = [20, 400].map((exchanges) => {
    const { log, open } = pane();
    for (let number = 1; number <= exchanges; number++) {
      log.exchange(number);
      mkdirSync(join(dirname(log.path), `../other-${number}`));
    }
    vi.clearAllMocks();
    const { cursor } = take(open().conversation.messages(), 51).at(-1);
    expect(take(open().conversation.messages(cursor), 50)).toHaveLength(50);
    return disk.withOpenFile.mock.calls.length + disk.exists.mock.calls.length;
  });
  expect(costs[0]).toBeGreaterThan(0);
  expect(costs[1]).toBeLessThanOrEqual(costs[0] * 1.2);
});
