import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { SOON, useOffice } from "../conversation/office.ts";

const lines = (count) => Array.from({ length: count }, (_, index) => `echo step ${index}`).join("\n");
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;
const choices = (...labels) => labels.map((label) => ({ label, description: `Make it ${label}` }));

describe("codex", () => {
  const office = useOffice("codex", {
    width: 60,
    height: 24,
    args: ["--no-daemon"],
    settings: { tui: { vim_mode_default: true } },
  });

  async function post(seat, route, request = {}) {
    const { status, body } = await office.relay.post(`${seat.session}/${route}`, request);
    expect(status, body.detail).toBe(200);
    return body;
  }

  const shown = (seat, expected) =>
    vi.waitFor(async () => {
      const screen = await seat.get("/screen");
      expect(screen).toMatchObject(expected);
      return screen;
    }, SOON);

  async function answer(seat, asked, label, text) {
    const { revision, question } = await shown(seat, { question: asked });
    const { id } = question.options.find((option) => option.label.startsWith(label));
    expect(question.incomplete).toBeUndefined();
    return post(seat, "answer", { revision, options: [id], text });
  }

  async function call(seat, reply) {
    seat.model.reply(reply);
    expect((await seat.prompt("Go ahead", { wait: true })).body.status).toBe("blocked");
  }

  afterEach(() => post(office.first, "interrupt"));

  test("a tall command is given whole, and is run or refused wherever the desk has left the cursor", async () => {
    const { first } = office;
    const command = `${lines(40)}\ntouch made`;
    await call(first, { shell: command });
    await answer(first, { text: command }, "No");
    await first.until("idle");
    expect(existsSync(join(first.project, "made"))).toBe(false);

    await call(first, { shell: command });
    const { revision } = await first.get("/screen");
    first.pane.keys("Down");
    await shown(first, { question: { options: [{ selected: false }, { selected: true }, { selected: false }] } });
    const stale = await office.relay.post(`${first.session}/answer`, { revision, options: ["1"] });
    expect(stale.body.error).toBe("stale_revision");
    await answer(first, { title: expect.stringContaining("Reason: May I run this?") }, "Yes, proceed");
    await expect.poll(() => existsSync(join(first.project, "made")), SOON).toBe(true);
    await first.until("idle");
  });

  test("a patch is a unified diff", async () => {
    const { first } = office;
    const path = join(first.project, ".codex/notes.txt");
    const cmd = "apply_patch <<EOF\n*** Begin Patch\n*** Add File: .codex/notes.txt\n+one\n*** End Patch\nEOF";
    await call(first, { tool: "exec_command", input: { cmd } });
    await answer(first, { text: `--- /dev/null\n+++ ${path}\n@@\n+one\n` }, "Yes, proceed");
    await expect.poll(() => existsSync(path) && readFileSync(path, "utf8"), SOON).toBe("one\n");
    await first.until("idle");
  });

  test("in plan mode a questionnaire is answered with notes, and a long plan is given whole", async () => {
    const { first } = office;
    expect(await post(first, "mode", { mode: "plan" })).toMatchObject({ mode: "plan", modes: ["default", "plan"] });
    const questions = [
      { id: "colour", header: "Colour", question: "Which colour?", options: choices("Red", "Blue") },
      { id: "size", header: "Size", question: "Which size?", options: choices("Big", "Small") },
    ];
    await call(first, { tool: "request_user_input", input: { questions } });
    first.model.reply({ text: `<proposed_plan>\n${lines(60)}\n</proposed_plan>` });
    await answer(first, { title: "Question 1/2", text: "Which colour?" }, "Blue");
    await answer(first, { text: "Which size?" }, "None of the above", "Middling, please");
    await shown(first, { question: { title: "Implement this plan?" } });
    expect(JSON.parse(first.model.requests.at(-1).text).answers).toEqual({
      colour: { answers: ["Blue"] },
      size: { answers: ["None of the above", "user_note: Middling, please"] },
    });
    await answer(first, { text: expect.stringContaining(lines(60)) }, "No, stay");
    expect((await post(first, "mode", { mode: "default" })).mode).toBe("default");
  });

  test("Stop works before a reply, with queued text and in a dialog, and the next prompt goes through", async () => {
    const { first } = office;
    const release = first.model.hold();
    await first.prompt("Take your time");
    first.pane.type(pasted("For later"));
    await shown(first, { draft: "For later" });
    first.pane.keys("Tab");
    await first.waitFor("Queued");
    expect(await post(first, "interrupt")).toMatchObject({ status: "idle", returned: "For later" });
    release();
    await first.say("Something else");

    await call(first, { shell: "touch never" });
    expect((await post(first, "interrupt")).status).toBe("idle");
    await first.say("And on");
  });

  test("commands and their arguments arrive whole in vim's normal mode", async () => {
    const { first } = office;
    const toNormalMode = () => {
      if (!first.pane.capture().includes("NORMAL")) first.pane.keys("Escape");
      return first.waitFor("NORMAL");
    };
    await toNormalMode();
    expect((await first.run("hi", { arguments: "two words", wait: true })).body.receipt).toBe("recorded");
    expect((await first.said()).at(-1)).toBe("$hi two words");
    await toNormalMode();
    await first.say("(one)\ntwo; three");
    expect((await first.said()).at(-1)).toBe("(one)\ntwo; three");
  });

  test.each([
    ["wrapped", "some words that go on ".repeat(5).trim(), ["Left", "Left"]],
    ["in normal mode", "one\n\nthree", ["Escape"]],
    ["taller than the pane", lines(30), Array(26).fill("Up")],
    ["for the shell", "!ls -l", []],
  ])("a draft %s is discarded and returned", async (_, text, keys) => {
    const { first } = office;
    if (first.pane.capture().includes("NORMAL")) first.pane.keys("i");
    await first.waitFor("INSERT");
    first.pane.type(pasted(text));
    await shown(first, { draft: expect.stringContaining(text.slice(-5)) });
    if (keys.length > 0) first.pane.keys(...keys);
    const reply = await vi.waitFor(async () => {
      const { revision } = await first.get("/screen");
      return post(first, "draft", { revision, action: "discard" });
    }, SOON);
    expect([reply.returned, reply.draft]).toEqual([text, undefined]);
  });

  test("a draft is sent", async () => {
    const { first } = office;
    first.pane.type(pasted("From the desk"));
    const { revision } = await shown(first, { draft: "From the desk" });
    await post(first, "draft", { revision, action: "send" });
    await expect.poll(async () => (await first.said()).at(-1), SOON).toBe("From the desk");
    await first.until("idle");
  });

  test("permissions and the model are picked", async () => {
    const { first } = office;
    await first.run("permissions");
    await answer(first, { title: "Update Model Permissions" }, "Read Only");
    await first.waitFor("Read Only");
    await first.until("idle");
    await first.run("model");
    const [, { label }] = (await shown(first, { status: "blocked" })).question.options;
    await answer(first, { title: "Select Model and Effort" }, label);
    await shown(first, { question: { title: `Select Reasoning Level for ${label}` } });
    await first.press("s");
    await shown(first, { status: "idle", text: expect.stringContaining(label) });
  });

  test("a new folder is trusted", async () => {
    const { first, computer } = office;
    execFileSync("git", ["init", "--quiet", join(computer.root, "new")], { env: computer.env });
    first.pane.type(pasted("/quit "));
    await first.waitFor("› /quit");
    first.pane.keys("Enter");
    await first.waitFor("shell$");
    first.pane.type("cd ../new\r");
    const launched = first.launch();
    await answer(first, { title: "Folder access", text: expect.stringContaining("Trust this folder?") }, "Trust");
    await launched;
    await first.until("idle");
  });
});
