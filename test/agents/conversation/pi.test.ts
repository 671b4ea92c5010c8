import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeFiles } from "../../support/files.ts";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { agentProgram } from "../install.ts";
import { PROFILES } from "../running/profiles.ts";
import { conversationTests } from "./common.ts";
import { SOON, useOffice } from "./office.ts";

const GUARD = `export default (pi) => pi.on("tool_call", ({ input }) =>
  input.command === "forbidden" ? { block: true } : undefined);`;
const settings = { defaultProvider: "mock", defaultModel: "mock", compaction: { keepRecentTokens: 1 } };

describe("pi's conversation", () => {
  const office = useOffice("pi", {
    files: {
      ...PROFILES.pi.skill("look"),
      "home/.pi/agent/extensions/guard.js": GUARD,
      "home/.pi/agent/settings.json": { json: settings },
    },
  });
  conversationTests(office, { asks: false });

  const messages = async (seat = office.first) => (await seat.page()).messages;
  const newest = async () => (await messages()).at(-1);
  const saidSoon = (seat, texts) => expect.poll(() => seat.said(), SOON).toEqual(texts);

  async function typeAtDesk(seat, text) {
    seat.pane.type(text, { bracketed: true });
    await seat.waitFor(`─\n${text}`);
    seat.pane.keys("Enter");
  }

  async function clearDraft(seat) {
    seat.pane.keys("C-u");
    await seat.waitFor(/^─+\n\n─+\n/m);
  }

  async function startAfresh(seat, ...prompts) {
    expect((await seat.run("clear")).status).toBe(200);
    await saidSoon(seat, []);
    for (const prompt of prompts) await seat.say(prompt);
  }

  async function crashAndStart(seat, args, folder = seat.project) {
    for (const pid of seat.pids()) process.kill(pid, "SIGKILL");
    await seat.waitFor("shell$");
    seat.pane.keys("C-c");
    seat.pane.type(`reset; cd '${folder}'; '${agentProgram("pi")}' ${args}\r`);
    await seat.waitFor(/^(?![\s\S]*shell\$)[\s\S]*\(auto\)/);
    await seat.until("idle");
  }

  test("what pi turns down is refused in its words, and a skill reads as it was typed", async () => {
    const { first } = office;
    await startAfresh(first);
    expect(await first.run("compact")).toMatchObject({
      status: 409,
      body: { error: "refused_by_agent", detail: expect.stringContaining("Nothing to compact") },
    });
    expect((await first.run("skill:look", { arguments: "closely", wait: true })).body.receipt).toBe("recorded");
    expect(await first.said()).toEqual(["/skill:look closely"]);
  });

  test("writes and edits are diffs, and calls can fail or be refused", async () => {
    const { first } = office;
    first.model.reply({ tool: "write", input: { path: "a.txt", content: "one\ntwo\n" } });
    first.model.reply({ tool: "edit", input: { path: "a.txt", edits: [{ oldText: "two", newText: "three" }] } });
    first.model.callShell("exit 3");
    first.model.callShell("forbidden");
    await first.say("Change the file");
    await typeAtDesk(first, "!echo desk-$((1 + 1))");
    await expect.poll(async () => (await newest()).role, SOON).toBe("tool");

    const calls = (await messages()).filter(({ role }) => role === "tool");
    expect(await Promise.all(calls.map(({ id }) => first.get(`/messages/${id}`)))).toMatchObject([
      { name: "write", text: "a.txt", state: "done", input: expect.stringContaining("+one\n+two\n") },
      { name: "edit", state: "done", input: expect.stringContaining(" one\n-two\n+three\n") },
      { state: "failed" },
      { state: "refused" },
      { name: "bash", state: "done", output: "desk-2\n" },
    ]);
  });

  test("an interruption ends the turn, and compaction keeps the earlier messages", async () => {
    const { first } = office;
    first.model.hold();
    await first.prompt("Wait for ever");
    await first.until("working");
    first.pane.keys("Escape");
    await expect.poll(newest, SOON).toMatchObject({ role: "notice", text: "Interrupted" });
    await first.until("idle");

    const before = await messages();
    expect((await first.run("compact", { wait: true })).body.parts[0].text).toBe("Conversation compacted");
    expect(await messages()).toEqual([...before, expect.objectContaining({ text: "Conversation compacted" })]);
  });

  test("a first answer that fills the screen keeps its conversation, and a model's error is a notice", async () => {
    const { first } = office;
    await startAfresh(first);
    const broken = Promise.withResolvers();
    const text = `${"One more line\n\n".repeat(40)}Nearly there\nThe end`;
    first.model.reply({ text, pace: (event) => event.includes("Nearly") && broken.promise });
    await first.prompt("Tell me everything");
    await first.waitFor("Nearly there");
    const page = await first.page();
    broken.reject(new Error("The connection broke."));
    expect(page).toMatchObject({ status: "working", messages: [{ text: "Tell me everything" }] });
    await expect.poll(async () => (await newest())?.text, SOON).toContain(MOCK_REPLY);
    expect((await messages()).find(({ role }) => role === "notice").text).toMatch(/^Error: /);
    await first.until("idle");
  });

  test("the name is the title, and the conversation is known with none of it in sight", async () => {
    const { first } = office;
    await startAfresh(first, "Plan the garden", "Plant the roses", "Water the lawn");
    expect((await first.run("name", { arguments: "Garden" })).body.receipt).toBe("shown");
    await expect.poll(async () => (await first.page()).title, SOON).toBe("Garden");
    await typeAtDesk(first, "/hotkeys");
    await expect.poll(() => first.pane.capture(), SOON).not.toContain(MOCK_REPLY);
    expect(await first.said()).toHaveLength(3);
    expect((await first.summary()).version).toMatch(/^\d+\.\d+\.\d+/);
  });

  test("a move in the tree, a fork and a clone are followed before the next prompt", async () => {
    const { first } = office;
    const ids = [(await first.page()).conversation];
    await first.run("tree");
    await first.waitFor("Session Tree");
    first.pane.type("Water");
    await first.waitFor("(1/1)");
    first.pane.keys("Enter");
    await first.waitFor("Summarize branch?");
    first.pane.keys("Enter");
    await first.waitFor("Navigated to");
    expect(await first.said()).toEqual(["Plan the garden", "Plant the roses"]);
    await clearDraft(first);
    await first.say("Mow the meadow");
    expect(await first.said()).toEqual(["Plan the garden", "Plant the roses", "Mow the meadow"]);

    await first.run("fork");
    await first.until("blocked");
    first.pane.keys("Enter");
    await first.waitFor("Forked to");
    expect(await first.said()).toEqual(["Plan the garden", "Plant the roses"]);
    ids.push((await first.page()).conversation);
    await clearDraft(first);
    await first.say("Prune the apple tree");

    await first.run("clone");
    await first.waitFor("Cloned to");
    expect((await first.said()).at(-1)).toBe("Prune the apple tree");
    ids.push((await first.page()).conversation);
    expect(new Set(ids).size).toBe(3);
  });

  test("a session is followed when it is resumed, also after a crash in mid-turn", async () => {
    const { second } = office;
    const old = await second.page();
    await startAfresh(second, "Something else for now");
    await second.run("resume");
    await second.waitFor("Resume Session");
    second.pane.type('"Only the second"');
    await second.waitFor(/^(?![\s\S]*Garden)[\s\S]*› Only the second/);
    second.pane.keys("Enter");
    await second.waitFor("Resumed session");
    expect(await second.page()).toEqual(old);

    second.model.callShell("sleep 100");
    await second.prompt("Take a long nap");
    await expect.poll(async () => (await messages(second)).at(-1).state, SOON).toBe("running");
    await crashAndStart(second, "-c");
    await second.waitFor("$ sleep 100");
    const page = await second.page();
    expect([page.conversation, page.status, page.messages.at(-1).state]).toEqual([old.conversation, "idle", "failed"]);
  });

  test("a session from another folder brings that folder's commands", async () => {
    const { computer, second } = office;
    const away = join(computer.root, "away");
    writeFiles(away, { ".pi/prompts/far.md": "From afar" });
    writeFiles(computer.root, { "home/.pi/agent/trust.json": { json: { [away]: true, [second.project]: true } } });
    const commands = async () => JSON.stringify((await office.relay.get(`/commands?pane=${second.pane.id}`)).body);
    await crashAndStart(second, "", away);
    expect(await commands()).toContain("From afar");

    await second.run("resume");
    await second.waitFor("Resume Session");
    second.pane.keys("Tab");
    second.pane.type('"Mow the meadow"');
    await second.waitFor(/^(?![\s\S]*Only the second)[\s\S]*› Garden/);
    second.pane.keys("Enter");
    await second.waitFor("Resumed session");
    expect((await second.said()).at(-1)).toBe("Mow the meadow");
    expect(await commands()).toContain("skill:look");
  });

  test("a moved session folder is read, and no other session stands in for one that is not saved", async () => {
    const { second } = office;
    await crashAndStart(second, "--no-session");
    expect((await second.say("Keep this off the disk")).receipt).toBe("shown");
    expect(await second.page()).toMatchObject({ conversation: null, reason: expect.stringContaining("--no-session") });

    writeFiles(second.project, { ".pi/settings.json": { json: { sessionDir: "../elsewhere" } } });
    await crashAndStart(second, "");
    await second.say("Keep this elsewhere");
    expect(await second.said()).toEqual(["Keep this elsewhere"]);
  });
});
