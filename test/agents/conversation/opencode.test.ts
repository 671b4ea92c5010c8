import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { conversationTests } from "./common.ts";
import { SOON, useOffice } from "./office.ts";

const brief = async (seat) => (await seat.page()).messages.map(({ role, text, state }) => `${state ?? role}: ${text}`);
const endsWith = (seat, ...expected) =>
  expect.poll(async () => (await brief(seat)).slice(-expected.length), SOON).toEqual(expected);
const ANSWER = expect.stringContaining(MOCK_REPLY);

/** For the built-ins that are not listed, because only a conversation offers them. */
async function runAtDesk({ pane, waitFor }, name) {
  pane.type(`/${name}`);
  await waitFor(new RegExp(`┃ /${name} +\\w[^\\n]*┃[\\s\\S]*┃  /${name} *(\\n|$)`));
  pane.keys("Enter");
}

// The mock model gives every session the same title, so the screen has to tell them apart throughout.
describe("opencode", () => {
  const office = useOffice("opencode", {
    files: { "project/notes.txt": "one\ntwo\n" },
    variables: { OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: "1" },
  });
  conversationTests(office);

  test("an edit and a write are diffs", async () => {
    const { first } = office;
    const filePath = join(first.project, "notes.txt");
    first.model.reply({ tool: "edit", input: { filePath, oldString: "one", newString: "uno" } });
    first.model.reply({ tool: "write", input: { filePath, content: "three\n" } });
    await first.say("Change the notes");
    const { messages, title } = await first.page();
    const [edit, write] = await Promise.all(messages.slice(-3, -1).map(({ id }) => first.get(`/messages/${id}`)));
    expect(edit).toMatchObject({ name: "edit", text: filePath, input: expect.stringContaining("-one\n+uno\n two") });
    expect(write).toMatchObject({ name: "write", state: "done", input: expect.stringContaining("@@\n+three\n") });
    expect([title, (await first.summary()).label]).toEqual(["Mock title", "Mock title"]);
  });

  test("a refusal ends the turn, and a shell command at the desk is a tool call", async () => {
    const { first } = office;
    first.model.callShell("touch refused");
    expect((await first.prompt("Try to touch it", { wait: true })).body.status).toBe("blocked");
    expect((await first.press("esc")).status).toBe(200);
    await endsWith(first, "refused: touch refused");
    await first.until("idle");

    first.pane.type("!");
    await first.waitFor(/┃ +Shell/);
    first.pane.type("echo at-the-desk");
    await first.waitFor("at-the-desk");
    first.pane.keys("Enter");
    await endsWith(first, "refused: touch refused", "done: echo at-the-desk");
  });

  test("a command is queued in a turn, and an interruption ends both", async () => {
    const { second } = office;
    const turns = second.model.requests.length;
    second.model.hold();
    await second.prompt("Think for ever");
    await expect.poll(() => second.model.requests.length, SOON).toBe(turns + 1);
    expect((await second.run("hi", { arguments: "later" })).body).toMatchObject({ receipt: "queued" });
    second.pane.keys("Escape");
    await second.waitFor("again to interrupt");
    second.pane.keys("Escape");
    await endsWith(second, "user: Think for ever", "notice: Interrupted", expect.stringContaining("later"));
    await second.until("idle");
  });

  test("a subagent is one tool call, its background work counts, and its view takes no prompt", async () => {
    const { first } = office;
    const input = { description: "Count files", prompt: "Only for the subagent", subagent_type: "general" };
    first.model.reply({ tool: "task", input });
    await first.say("Delegate the counting");
    await endsWith(first, "user: Delegate the counting", "done: Count files", ANSWER);

    first.pane.keys("C-x", "Down");
    await first.waitFor("Parent up");
    await expect.poll(async () => (await first.prompt("Anyone?")).body.error, SOON).toBe("dialog_open");
    await endsWith(first, "done: Count files", ANSWER);
    first.pane.keys("Up");
    await first.waitFor("Delegate the counting");

    // The two turns that follow come in either order, so each waits until it is known to be the parent's.
    const subagent = Promise.withResolvers();
    const turns = first.model.requests.length;
    const paceOf = (turn) => () => first.model.requests[turn].text.startsWith("Only for") && subagent.promise;
    first.model.reply({ tool: "task", input: { ...input, background: true } });
    for (const turn of [1, 2]) first.model.reply({ pace: paceOf(turns + turn) });
    await first.prompt("Now in the background");
    await endsWith(first, "user: Now in the background", "done: Count files", ANSWER);
    await expect.poll(() => first.pane.capture(), SOON).not.toContain("esc interrupt");
    expect((await first.page()).status).toBe("working");
    subagent.resolve();
    await endsWith(first, "done: Count files", ANSWER, ANSWER);
    await first.until("idle");
  });

  test("compaction leaves a notice, undo hides a turn, and redo brings it back", async () => {
    const { second } = office;
    const before = await brief(second);
    await runAtDesk(second, "compact");
    await endsWith(second, "notice: Conversation compacted");
    await second.until("idle");
    await second.say("Something to take back");
    await runAtDesk(second, "undo");
    await expect.poll(() => brief(second), SOON).toEqual([...before, "notice: Conversation compacted"]);
    second.pane.keys("C-x", "r");
    await endsWith(second, "user: Something to take back", ANSWER);
  });

  test("a fork and a switch of session are followed before the next prompt", async () => {
    const { second } = office;
    const [original, said] = [(await second.page()).conversation, await second.said()];
    await runAtDesk(second, "fork");
    await second.waitFor("Full session");
    second.pane.keys("Enter");
    await expect.poll(async () => (await second.page()).title, SOON).toBe("Mock title (fork #1)");
    expect(await second.said()).toEqual(said);
    expect((await second.page()).conversation).not.toBe(original);

    await second.until("idle");
    await second.run("sessions");
    await second.waitFor(/Sessions[\s\S]*(Mock title[\s\S]*){4}/);
    second.pane.keys("End", "Enter");
    await expect.poll(async () => (await brief(second))[0], SOON).toBe("user: Review the parser");
  });

  test("after a crash in a turn, the resumed session is idle", async () => {
    const { first } = office;
    first.model.callShell("touch never");
    await first.prompt("Ask me, and then crash", { wait: true });
    process.kill(first.pids()[0], "SIGKILL");
    const resumed = await office.open({ args: ["--continue"], isUnawaited: true });
    await endsWith(resumed, "user: Ask me, and then crash", "failed: touch never");
    expect(await resumed.say("Carry on from there")).toMatchObject({ receipt: "recorded", status: "idle" });
  });
});
