import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { client } from "../../support/slashwire.ts";
import { conversationTests } from "./common.ts";
import { SOON, useOffice } from "./office.ts";

const HOOK = { type: "command", command: "if grep -q forbidden; then echo Not today >&2; exit 2; fi" };
const LONG_FOLDER = "long".repeat(50);

describe("claude's conversation", () => {
  const office = useOffice("claude", {
    files: {
      "project/notes.txt": "one\ntwo\n",
      // The user's own, to turn a prompt down. Reading the record needs none.
      "home/.claude/settings.json": { json: { hooks: { UserPromptSubmit: [{ hooks: [HOOK] }] } } },
      [`project/${LONG_FOLDER}/file`]: "",
    },
  });
  conversationTests(office);

  const last = async (seat, count = 1) =>
    (await seat.page()).messages.slice(-count).map(({ role, text, state }) => `${state ?? role}: ${text}`);
  const answered = expect.stringContaining(MOCK_REPLY);
  /** Presses a key at the desk, and waits for what it brings. */
  async function desk(seat, key, shown) {
    seat.pane.keys(key);
    await seat.waitFor(shown);
  }
  async function lastCall(seat) {
    const { id } = (await seat.page()).messages.findLast(({ role }) => role === "tool");
    return seat.get(`/messages/${id}`);
  }

  test("a built-in's output is its answer, and a name is the title", async () => {
    const { first } = office;
    const { body } = await first.run("rename", { arguments: "Parser work", wait: true });
    expect(body).toMatchObject({ receipt: "recorded", parts: [{ text: "Session renamed to: Parser work" }] });
    expect([(await first.page()).title, (await first.summary()).label]).toEqual(["Parser work", "Parser work"]);
    expect((await first.run("model")).body).toMatchObject({ receipt: "shown", status: "blocked" });
    await first.press("esc");
    await first.until("idle");
  });

  test("neither title nor messages reach a list-only device, a host with running off, the state or the log", async () => {
    const { first, computer, relay } = office;
    const content = new RegExp(`Parser work|A secret|${MOCK_REPLY}`);
    const asked = { text: "A secret", wait: true };
    expect((await relay.post(`${first.session}/prompt`, asked, { "idempotency-key": "secret" })).status).toBe(200);
    const { id } = (await first.page()).messages.at(-1);
    async function expectNothingFor(device) {
      const paths = ["/panes", `${first.session}/messages`, `${first.session}/messages/${id}`];
      const replies = await Promise.all(paths.map((path) => device.get(path)));
      expect(replies.map(({ status }) => status)).toEqual([200, 403, 403]);
      expect(JSON.stringify(replies)).not.toMatch(content);
    }
    await expectNothingFor(
      client(relay.url, (await computer.json(["pair", "viewer", "--list-only", "--token"])).token),
    );
    await computer.run(["allow-run", "off"]);
    await expectNothingFor(relay).finally(() => computer.run(["allow-run", "on"]));

    const stored = readdirSync(computer.env.SLASHWIRE_HOME, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
    expect(stored.join()).toContain('"receipt"');
    expect([...stored, relay.output.stderr].filter((text) => content.test(text))).toEqual([]);
  });

  test("a prompt that a hook blocks is refused in its words, and leaves no draft", async () => {
    const { first } = office;
    const { status, body } = await first.prompt("A forbidden thing");
    expect([status, body.error, body.detail]).toEqual([409, "refused_by_agent", expect.stringContaining("Not today")]);
    await first.say("Something allowed");
  });

  test("an edit is a diff, and a call can be refused or fail", async () => {
    const { first } = office;
    const file_path = join(first.project, "notes.txt");
    first.model.reply({ tool: "Read", input: { file_path } });
    first.model.reply({ tool: "Edit", input: { file_path, old_string: "two", new_string: "2" } });
    expect((await first.prompt("Edit it", { wait: true })).body.status).toBe("blocked");
    await expect.poll(() => lastCall(first), SOON).toMatchObject({ input: expect.stringContaining("-two\n+2\n") });
    await first.press("esc");
    await expect.poll(() => last(first, 2), SOON).toEqual([`refused: ${file_path}`, "notice: Interrupted"]);
    await first.until("idle");

    first.model.reply({ tool: "Read", input: { file_path: `${file_path}.missing` } });
    await first.say("Read another");
    expect(await lastCall(first)).toMatchObject({ state: "failed" });
  });

  test("a long output is whole, and a shell command at the desk is a call", async () => {
    const { first } = office;
    first.model.callShell("seq 1 20000");
    await first.say("Count");
    expect((await lastCall(first)).output).toMatch(/^1\n2\n[\d\n]*\n20000\n?$/);
    await desk(first, "!", /^!/m);
    first.pane.type("echo '<a>'", { bracketed: true });
    await first.waitFor("<a>");
    first.pane.keys("Enter");
    await expect.poll(() => last(first, 2), SOON).toEqual(["done: echo '<a>'", answered]);
    expect(await lastCall(first)).toMatchObject({ output: "<a>" });
    await first.until("idle");
  });

  test("a queued command is answered by its own turn", async () => {
    const { first } = office;
    const release = first.model.hold();
    await first.prompt("Take your time");
    const reply = first.run("hi", { arguments: "later", wait: true });
    await expect.poll(() => last(first), SOON).toEqual(["user: /hi later"]);
    release();
    const { body } = await reply;
    expect(body).toMatchObject({
      receipt: "queued",
      parts: [{ text: `${MOCK_REPLY} ${first.model.requests.length}.` }],
    });
  });

  test("what Esc or a rewind takes back is gone before the next prompt", async () => {
    const { first } = office;
    await first.say("Keep this");
    await first.say("Rewind this");
    const release = first.model.hold();
    await first.prompt("Never answered");
    await desk(first, "Escape", /^❯\u00a0Never answered/m);
    release();
    await expect.poll(async () => (await first.said()).at(-1), SOON).toBe("Rewind this");
    await desk(first, "C-u", /^❯\s*$/m);

    await first.run("rewind");
    await first.press("up");
    await first.press("enter");
    await first.press("enter");
    await expect.poll(async () => (await first.said()).at(-1), SOON).toBe("Keep this");
    await desk(first, "C-u", /^❯\s*$/m);
    await first.say("Go on");
    expect((await first.said()).slice(-2)).toEqual(["Keep this", "Go on"]);

    // Looking back is no rewind.
    await desk(first, "PageUp", /Jump to bottom/i);
    await expect
      .poll(async () => Date.now() - Date.parse((await first.page()).messages.at(-1).time), SOON)
      .toBeGreaterThan(1_600);
    expect((await first.said()).at(-1)).toBe("Go on");
    first.pane.keys("PageDown", "PageDown");
  });

  test("compaction, a branch, another folder and a resume keep the history", async () => {
    const { first } = office;
    await first.run("compact", { wait: true });
    await expect.poll(() => last(first, 3), SOON).toContain("notice: Conversation compacted");
    const original = await first.page();
    expect(await first.said()).toContain("Keep this");

    await first.run("branch", { wait: true });
    expect((await first.page()).conversation).not.toBe(original.conversation);
    expect((await first.run("cd", { arguments: LONG_FOLDER, wait: true })).body.parts[0].text).toContain("Moved to");
    await first.say("Only in the branch");
    expect((await first.said()).slice(-3)).toEqual(["/branch", `/cd ${LONG_FOLDER}`, "Only in the branch"]);

    await first.run("cd", { arguments: first.project, wait: true });
    await first.run("resume", { arguments: "Parser work" });
    await expect.poll(async () => (await first.page()).conversation, SOON).toBe(original.conversation);
    expect(await first.said()).not.toContain("Only in the branch");
    await first.until("idle");
  });

  test("a turn's background shell keeps it working, until the agent has gone on", async () => {
    const { first } = office;
    const flag = join(first.project, "flag");
    const command = `until [ -e ${flag} ]; do sleep 0.1; done`;
    first.model.reply({ tool: "Bash", input: { command, run_in_background: true } });
    const reply = first.prompt("Start it", { wait: true });
    await first.waitFor("1 shell still running");
    expect((await first.summary()).status).toBe("working");
    writeFileSync(flag, "");
    expect((await reply).body.parts[0].text).toContain(`${MOCK_REPLY} ${first.model.requests.length}.`);
    expect(await last(first, 2)).toEqual([expect.stringMatching(/^notice: .*completed/), answered]);
    await first.until("idle");
  });

  test("a background subagent keeps it working, and nothing is typed into its view", async () => {
    const { first } = office;
    const { model } = first;
    const done = Promise.withResolvers();
    const input = { description: "Look", prompt: "SUBTASK", subagent_type: "general-purpose", run_in_background: true };
    model.reply({ tool: "Agent", input });
    // Either of the two may ask first.
    for (const turn of [1, 2].map((later) => model.requests.length + later)) {
      model.reply({ pace: () => model.requests[turn].text.includes("SUBTASK") && done.promise });
    }
    await first.prompt("Delegate");
    await first.waitFor("Waiting for 1 background agent");
    expect((await first.summary()).status).toBe("working");
    expect((await first.run("rename", { arguments: "Delegating" })).status).toBe(200);

    await desk(first, "Down", /^❯ . main/m);
    await desk(first, "Down", /^❯ . general-purpose/m);
    await desk(first, "Enter", "Message @general-purpose");
    expect((await first.run("hi")).body).toMatchObject({
      error: "pane_not_ready",
      detail: expect.stringContaining("subagent"),
    });
    expect(await first.said()).not.toContain("SUBTASK");
    done.resolve();
    await expect.poll(() => last(first, 2), SOON).toEqual([expect.stringMatching(/^notice: .*Look/), answered]);
    expect((await office.relay.post(`${first.session}/interrupt`, {})).body.text).not.toContain("Message @");
    await first.say("Back with main");
  });

  test("after a crash, a narrow pane in bypass mode resumes idle, and refuses clear while text streams", async () => {
    const { first, computer } = office;
    first.model.callShell("touch never");
    await first.prompt("Crash here", { wait: true });
    await expect.poll(() => last(first), SOON).toEqual(["running: touch never"]);
    const [pid] = first.pids();
    const { sessionId } = JSON.parse(readFileSync(join(computer.env.HOME, `.claude/sessions/${pid}.json`), "utf8"));
    process.kill(pid, "SIGKILL");

    const narrow = await office.open({
      width: 45,
      args: ["--resume", sessionId, "--permission-mode", "bypassPermissions"],
      variables: { IS_SANDBOX: "1" },
      files: { "home/.claude/settings.json": { json: { skipDangerousModePermissionPrompt: true } } },
    });
    expect(await last(narrow, 4)).toContain("failed: touch never");
    const rest = Promise.withResolvers();
    narrow.model.reply({ text: "First\n\nSecond\n\nThird", pace: (event) => event.includes("Second") && rest.promise });
    await narrow.prompt("Stream it");
    await narrow.waitFor("● First");
    expect([(await narrow.summary()).status, (await narrow.run("clear")).body.error]).toEqual([
      "working",
      "agent_busy",
    ]);
    await narrow.press("esc");
    rest.resolve();
    await expect.poll(() => last(narrow), SOON).toEqual(["notice: Interrupted"]);
    await narrow.until("idle");
  });

  test("after ← the conversation is followed into the background", async () => {
    const { second } = office;
    await desk(second, "Left", "moved to the background");
    expect(await second.page()).toMatchObject({
      conversation: null,
      reason: expect.stringContaining("list of sessions"),
    });
    expect((await second.prompt("Not a new session")).status).toBe(409);
    // Esc does nothing until the job has started.
    await expect.poll(async () => (await second.press("esc")).body.text, SOON).toMatch(/^❯ More for the second/m);
    await expect.poll(async () => (await second.page()).messages.length, SOON).toBe(4);
    await second.say("In the background");
    expect((await second.said()).slice(-2)).toEqual(["More for the second", "In the background"]);

    await desk(second, "Left", "describe a task");
    second.pane.type("Another job", { bracketed: true });
    await second.waitFor("Another job");
    await desk(second, "Enter", /^❯ . Another job +The mock/m);
    await desk(second, "Enter", /^❯ Another job\n+● /m);
    await expect.poll(() => last(second, 9), SOON).toEqual(["user: Another job", answered]);
  });
});
