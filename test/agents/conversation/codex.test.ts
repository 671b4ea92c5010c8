import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { conversationTests } from "./common.ts";
import { SOON, useOffice } from "./office.ts";

const files = { "other/.agents/skills/there/SKILL.md": "---\nname: there\ndescription: Elsewhere\n---\nSKILL-there\n" };
const noRetries = { model_providers: { mock: { stream_max_retries: 0 } } };
const newest = async (seat, wanted) => (await seat.page()).messages.findLast(({ role }) => role === wanted);
const saying = (seat) => expect.poll(() => seat.said(), SOON);

/** Types at the desk. */
async function enter(seat, text) {
  seat.pane.type(text, { bracketed: true });
  await seat.waitFor(text.replace(/^!/, ""));
  seat.pane.keys("Enter");
}

async function resume(seat, id) {
  await enter(seat, `/resume ${id}`);
}

/** The ids of the threads with this name, oldest first. */
function threadsNamed({ computer }, name) {
  const lines = readFileSync(join(computer.env.HOME, ".codex/session_index.jsonl"), "utf8").trim().split("\n");
  return lines.map((line) => JSON.parse(line)).flatMap(({ id, thread_name }) => (thread_name === name ? id : []));
}

async function clear(seat) {
  expect((await seat.run("clear")).status).toBe(200);
  await saying(seat).toEqual([]);
  await seat.until("idle");
}

describe("codex with its daemon", () => {
  const office = useOffice("codex", { files, settings: noRetries });
  conversationTests(office, { steers: true });

  test("conversations whose names are the same, and cut in the title, are told apart", async () => {
    const { first, second } = office;
    const opening = "The same opening | words, which are more than a title has room for";
    await Promise.all([clear(first), clear(second)]);
    for (const seat of [first, second]) {
      const { parts, receipt } = await seat.say(opening);
      expect([receipt, (await newest(seat, "assistant")).text]).toEqual(["recorded", parts[0].text]);
    }
    await first.say("ok");
    expect([await first.said(), await second.said()]).toEqual([[opening, "ok"], [opening]]);
    await second.run("rename", { arguments: "A name of its own" });
    await expect.poll(async () => (await second.summary()).label, SOON).toBe("A name of its own");
  });

  test("a fork and a rewind go on from the earlier files, and the parent can be resumed", async () => {
    const { first } = office;
    await clear(first);
    await first.say("The trunk");
    const parent = await first.page();
    await first.run("fork");
    await first.waitFor("Use current Git worktree");
    first.pane.keys("Enter");
    await first.waitFor("Fork created");
    expect((await first.page()).conversation).not.toBe(parent.conversation);
    await first.say("The branch");
    await first.say("A mistake");

    first.pane.keys("Escape");
    await first.waitFor(/esc (esc|again)/);
    first.pane.keys("Escape");
    await first.waitFor("rewind");
    first.pane.keys("Enter");
    await first.waitFor("reverted");
    expect(await first.said()).toEqual(["The trunk", "The branch"]);
    first.pane.keys("C-u");
    await first.waitFor("Ask Codex");
    await first.say("Put right");
    const { before } = await first.page("?limit=3");
    const older = await first.page(`?before=${before}`);
    expect(older.messages.map(({ text }) => text)).toEqual([...parent.messages.map(({ text }) => text), "The branch"]);

    await resume(first, threadsNamed(office, "The trunk")[0]);
    await expect.poll(() => first.page(), SOON).toEqual(parent);
  });

  test("compaction, an error and an interruption are notices, and leave it idle", async () => {
    const { first } = office;
    expect((await first.run("compact", { wait: true })).body.parts[0].text).toBe("Context compacted");
    first.model.reply({ pace: () => Promise.reject(new Error("cut off")) });
    const failed = await first.prompt("Fail", { wait: true });
    expect(failed.body).toMatchObject({ status: "idle", parts: [{ text: expect.stringContaining("disconnected") }] });

    first.model.callShell("touch never");
    expect((await first.prompt("Ask me", { wait: true })).body.status).toBe("blocked");
    await first.press("esc");
    await expect.poll(() => newest(first, "notice"), SOON).toMatchObject({ text: "Interrupted" });
    await first.until("idle");
    expect(await newest(first, "tool")).toMatchObject({ text: "touch never", state: "refused" });
    expect(await first.said()).toEqual(["The trunk", "Fail", "Ask me"]);
  });

  test("an edit is a diff, a failure is marked, and a shell command from the desk is a tool call", async () => {
    const { first } = office;
    const patch = (body) => `apply_patch <<EOF\n*** Begin Patch\n${body}\n*** End Patch\nEOF`;
    for (const cmd of [patch("*** Add File: a.txt\n+one"), patch("*** Update File: a.txt\n@@\n-one\n+two"), "exit 3"]) {
      first.model.reply({ tool: "exec_command", input: { cmd } });
    }
    await first.say("Edit it");
    await enter(first, "!echo desk-$((1 + 1))");
    await expect.poll(async () => (await newest(first, "tool")).text, SOON).toContain("echo desk");
    const tools = (await first.page()).messages.filter(({ role }) => role === "tool").slice(-4);
    expect(await Promise.all(tools.map(({ id }) => first.get(`/messages/${id}`)))).toMatchObject([
      {
        name: "apply_patch",
        text: "a.txt",
        state: "done",
        input: expect.stringMatching(/^--- .*\n\+\+\+ .*\n@@.*\n\+one/),
      },
      { input: expect.stringContaining("@@ -1 +1 @@\n-one\n+two\n") },
      { text: "exit 3", state: "failed" },
      { output: "desk-2\n", state: "done" },
    ]);
    await first.until("idle");
  });

  test("a prompt waits for a running tool, and says so", async () => {
    const { first } = office;
    first.model.reply({
      tool: "exec_command",
      input: { cmd: "until [ -e go ]; do sleep 0.1; done", yield_time_ms: 30_000 },
    });
    await first.prompt("Wait for it");
    await expect.poll(() => newest(first, "tool"), SOON).toMatchObject({ state: "running" });
    expect((await first.prompt("Meanwhile")).body.receipt).toBe("queued");
    writeFileSync(join(first.project, "go"), "");
    await expect.poll(async () => (await first.said()).at(-1), SOON).toBe("Meanwhile");
    await first.until("idle");
  });

  test("a review is read whole, also as the first thing in a conversation", async () => {
    const { first } = office;
    await clear(first);
    first.model.reply({ tool: "exec_command", input: { cmd: "echo looking" } });
    const { body } = await first.run("review", { arguments: "the parser", wait: true });
    expect(body).toMatchObject({ receipt: "recorded", parts: [{ text: expect.stringContaining(MOCK_REPLY) }] });
    expect((await first.page()).messages).toMatchObject([
      { role: "user", text: "/review the parser" },
      { role: "tool", text: "echo looking" },
      { role: "assistant" },
    ]);
  });

  test("a subagent's words stay out, nothing is typed to it, and the phone can leave it", async () => {
    const { first } = office;
    await clear(first);
    first.model.reply({
      tool: "spawn_agent",
      namespace: "multi_agent_v1",
      input: { message: "A task for the subagent" },
    });
    await first.say("Delegate it");
    expect(await first.said()).toEqual(["Delegate it"]);
    expect(await newest(first, "tool")).toMatchObject({ name: "spawn_agent", text: "A task for the subagent" });
    await first.run("subagents");
    await first.waitFor("Select an agent");
    first.pane.keys("Down", "Enter");
    await saying(first).toEqual(["A task for the subagent"]);
    const { status, body } = await first.run("hi");
    expect([status, body.detail]).toEqual([409, expect.stringContaining("subagent")]);

    expect((await first.run("subagents")).body.status).toBe("blocked");
    const { revision, question } = await first.get("/screen");
    const { id } = question.options.find(({ label }) => label.includes("Main"));
    await office.relay.post(`${first.session}/answer`, { revision, options: [id] });
    await saying(first).toEqual(["Delegate it"]);
  });

  test("after /cd the new folder's skills are listed and run", async () => {
    const { second, computer } = office;
    const names = async () =>
      (await office.relay.get(`/commands?pane=${second.pane.id}&surface=runner`)).body.commands.map(({ name }) => name);
    const missing = await second.run("cd", { arguments: "nowhere" });
    expect([missing.status, missing.body.error]).toEqual([409, "refused_by_agent"]);
    expect(missing.body.detail).toContain("Cannot access directory");

    await second.run("cd", { arguments: "../other" });
    await expect.poll(async () => (await second.summary()).cwd, SOON).toBe(join(computer.root, "other"));
    expect((await names()).filter((name) => ["hi", "there"].includes(name))).toEqual(["there"]);
    expect((await second.run("hi")).status).toBe(404);
    expect((await second.run("there", { wait: true })).body.receipt).toBe("recorded");
    expect(second.model.requests.at(-1).text).toContain("SKILL-there");
    expect(await second.said()).toHaveLength(2);
    await clear(second);
    expect(await names()).toContain("there");
  });

  test("a turn is over when its daemon is killed", async () => {
    const { second, computer } = office;
    second.model.reply({ text: "One\n\nTwo", pace: (event) => event.includes("Two") && new Promise(() => {}) });
    await second.prompt("Never finished");
    await second.until("working");
    const pidFile = join(computer.env.HOME, ".codex/app-server-daemon/daemon.pid");
    process.kill(JSON.parse(readFileSync(pidFile, "utf8")).pid, "SIGKILL");
    await expect.poll(async () => (await second.summary()).status, SOON).toBe("unknown");
    expect((await second.prompt("Anyone there?")).body.detail).toContain("lost its background server");
  });
});

describe("codex without its daemon, animations or a title", () => {
  const tui = { animations: false, terminal_title: [] };
  const office = useOffice("codex", { args: ["--no-daemon"], settings: { tui } });

  test("it is working while a reply streams, so that clear and a skill are refused", async () => {
    const { first } = office;
    await first.say("The first conversation");
    first.model.reply({ text: "One\n\nTwo\n\nThree", pace: (event) => event.includes("Two") && new Promise(() => {}) });
    expect((await first.prompt("Stream it")).body.receipt).toBe("recorded");
    await first.waitFor("One");
    expect((await first.summary()).status).toBe("working");
    for (const name of ["clear", "hi"]) expect((await first.run(name)).body.error).toBe("agent_busy");
  });

  test("a turn that a crash cut off is over when it is resumed", async () => {
    const { first } = office;
    for (const pid of first.pids()) process.kill(pid, "SIGKILL");
    first.pane.close();
    const [id] = threadsNamed(office, "The first conversation");
    office.first = await office.open({ args: ["--no-daemon", "resume", id] });
    office.seats.shift();
    await saying(office.first).toEqual(["The first conversation", "Stream it"]);
    expect((await office.first.page()).status).toBe("idle");
  });

  test("it follows clear and resume, although the thread that was left is still held", async () => {
    const { first } = office;
    await clear(first);
    await first.say("The second conversation");
    expect(await first.said()).toEqual(["The second conversation"]);
    await resume(first, threadsNamed(office, "The first conversation")[0]);
    await saying(first).toEqual(["The first conversation", "Stream it"]);
  });
});
