// Waiting for an answer and paging, over a scripted record.
import { afterEach, expect, test, vi } from "vitest";
import { waitForAnswer } from "../../../agent/conversation/answer.ts";
import { readMessages, readWholeMessage } from "../../../agent/conversation/messages.ts";
import { claude } from "../../../agent/kinds/claude/index.ts";
import { ApiError } from "../../../shared/errors.ts";
import { refusal, testHost } from "../run/host.ts";

afterEach(() => void vi.restoreAllMocks());

const ROLES = { ">": "user", "<": "assistant", $: "tool", "!": "notice" };

/** Each look at the screen moves on to the next state: a status, and messages such as `> said` and `< answered`. */
function scripted(...states) {
  const host = testHost();
  let state = states[0];
  const { read } = host.pane.terminal;
  host.pane.terminal.read = () => {
    state = states.shift() ?? state;
    return read();
  };
  vi.spyOn(claude.record, "open").mockImplementation(() => {
    const [status, ...lines] = state;
    const all = lines.map((line, at) => ({ id: `${at}`, cursor: `${at}`, role: ROLES[line[0]], text: line.slice(2) }));
    const messages = (cursor = all.length) => all.slice(0, Number(cursor) + 1).reverse();
    const whole = (id) => ({ ...all[id], output: "\x1b[31mFailed\x1b[0m" });
    return { status, conversation: { id: lines[0], messages, whole } };
  });
  return host;
}
const answer = async ({ pane }, sent) => waitForAnswer(pane, { time: 0, ...sent });

test("the answer is all that the model said in the turn, once it has ended", async () => {
  const start = ["> review", "< Looking.", "$ cat"];
  const host = scripted(
    ["working", ...start],
    ["background", ...start, "< Started."],
    ["idle", ...start, "< Started.", "< Fine."],
  );
  expect(await answer(host, { id: "0" })).toEqual({ text: "Looking.\n\nStarted.\n\nFine.", status: "idle" });
});

test("it ends where the next turn begins, though the agent works on, and a steering message is no next turn", async () => {
  const host = scripted(["working", "> one", "$ cat", "> and also", "< First.", "> two", "< Second."]);
  expect(await answer(host, { id: "0" })).toEqual({ text: "First.", status: "working" });
});

test("a queued prompt gets its own answer, and not that of the turns before it", async () => {
  const earlier = ["< Old.", "> earlier", "< Earlier."];
  const host = scripted(["idle", "< Old."], ["working", ...earlier], ["idle", ...earlier, "> mine", "< Mine."]);
  expect((await answer(host, { text: "mine" })).text).toBe("Mine.");
});

test("a prompt that is recorded late is waited for, though the agent looks idle until then", async () => {
  const host = scripted(...Array(70).fill(["idle"]), ["idle", "> mine", "< Mine."]);
  expect((await answer(host, { text: "mine", time: Date.now() })).text).toBe("Mine.");
});

test("a question ends the wait, and a built-in's output is its answer", async () => {
  expect(await answer(scripted(["blocked", "> go", "$ rm"]), { id: "0" })).toEqual({ status: "blocked" });
  expect((await answer(scripted(["idle", "> /cost", "! Nothing spent"]), {})).text).toBe("Nothing spent");
});

test("the wait stops when its caller has gone", async () => {
  const { pane } = scripted(["working", "> go"]);
  const signal = AbortSignal.abort(new ApiError("deadline", "Gone."));
  await expect(waitForAnswer(pane, { time: 0 }, signal)).rejects.toEqual(refusal("deadline"));
});

test("a cursor or an id holds only for its own conversation", async () => {
  const first = ["idle", "> one", "< two", "> three"];
  const { pane } = scripted(first, first, first, ["idle", "> another"]);
  const { before, messages } = await readMessages(pane, { limit: 2 });
  expect((await readMessages(pane, { limit: 2, before })).messages).toMatchObject([{ text: "one" }]);
  expect((await readWholeMessage(pane, messages[0].id)).text).toBe("two");
  await expect(readMessages(pane, { limit: 2, before })).rejects.toEqual(refusal("stale_conversation"));
  await expect(readWholeMessage(pane, messages[0].id)).rejects.toEqual(refusal("stale_conversation"));
  await expect(readWholeMessage(pane, "../../etc")).rejects.toEqual(refusal("bad_request"));
});

test("a cursor whose message has gone is stale, and not the conversation's start", async () => {
  const { pane } = scripted(["idle", "> one", "< two"]);
  const { before } = await readMessages(pane, { limit: 1 });
  vi.mocked(claude.record.open).mockReturnValue({ conversation: { id: "> one", messages: () => [] } });
  await expect(readMessages(pane, { limit: 1, before })).rejects.toEqual(refusal("stale_conversation"));
});

test("a tool's output loses its colours", async () => {
  const { pane } = scripted(["idle", "$ make"]);
  const { messages } = await readMessages(pane, { limit: 1 });
  expect((await readWholeMessage(pane, messages[0].id)).output).toBe("Failed");
});

test("a repeat that waits gets no answer from another agent in the same pane", async () => {
  const host = testHost();
  const send = (wait) =>
    host.handlers.sendPrompt({ pane: "w1:p1", text: "go", wait }, host.call({ idempotencyKey: "k" }));
  await send(false);
  host.pane.instance = "second";
  await expect(send(true)).rejects.toEqual(refusal("stale_instance", { extras: { may_have_typed: true } }));
  expect(host.submitted).toEqual(["go"]);
});

test("a record that fails halfway is a doubt, whose log line quotes nothing", async () => {
  const { pane, logged } = testHost();
  const messages = () => JSON.parse("private words");
  vi.spyOn(claude.record, "open").mockReturnValue({ conversation: { id: "one", messages } });
  expect(await readMessages(pane, { limit: 2 })).toMatchObject({ conversation: null, reason: expect.any(String) });
  expect(logged).toEqual([expect.not.stringContaining("private")]);
});
