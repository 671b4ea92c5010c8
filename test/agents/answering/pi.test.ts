import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { writeFiles } from "../../support/files.ts";
import { piExample } from "../../support/pi-package.ts";
import { SOON, useOffice } from "../conversation/office.ts";
import { agentProgram } from "../install.ts";

const ASKING = `export default (pi) => pi.on("tool_call", async ({ input: { command } }, { ui }) => {
  if (!command || (await ui.confirm("Run it?", command))) return;
  const why = command.includes("story") ? await ui.editor("Why not?") : command.includes("why") && (await ui.input("Why not?"));
  return { block: true, reason: why || "Refused" };
});`;
const lines = (count) => Array.from({ length: count }, (_, index) => `echo step ${index}`).join("\n");
const pasted = (text) => `\x1b[200~${text}\x1b[201~`;

describe("pi", () => {
  const office = useOffice("pi", {
    width: 60,
    height: 30,
    settings: { editorPaddingX: 2 },
    files: { "home/.pi/agent/extensions/ask.js": ASKING, ...piExample("questionnaire") },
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
    return post(seat, "answer", { revision, options: [id], text });
  }

  async function call(seat, reply) {
    seat.model.reply(reply);
    expect((await seat.prompt("Go ahead", { wait: true })).body.status).toBe("blocked");
  }

  const heard = (seat, text) => expect.poll(() => JSON.stringify(seat.model.requests.at(-1)), SOON).toContain(text);

  test.each([
    ["why", "it is the wrong folder, and this reason is longer than the field is wide"],
    ["story", "not in C:\\"],
  ])("a command is refused in words (%s)", async (name, words) => {
    const { first } = office;
    await call(first, { shell: `touch ${name}` });
    await answer(first, { title: "Run it?", text: expect.stringContaining(`touch ${name}`) }, "No");
    await answer(first, { title: "Why not?" }, "Answer", words);
    await heard(first, JSON.stringify(words));
    await first.until("idle");
    expect(existsSync(join(first.project, name))).toBe(false);
  });

  test("a questionnaire takes a choice, words and a review", async () => {
    const { first } = office;
    const options = ["Red", "Blue"].map((label) => ({ label, value: label, description: `Like ${label}` }));
    const questions = ["Roof?", "Door?"].map((prompt) => ({ id: prompt, prompt, options }));
    await call(first, { tool: "questionnaire", input: { questions } });
    await answer(first, { text: "Roof?" }, "Blue");
    await answer(first, { text: "Door?" }, "Type something", "moss green");
    await answer(first, { title: "Ready to submit", text: expect.stringMatching(/Blue\n.*moss green/) }, "Submit");
    await heard(first, "moss green");
    await first.until("idle");
  });

  test("a picker is answered, and moving its cursor changes the revision", async () => {
    const { first } = office;
    await first.run("settings");
    const { revision } = await shown(first, { question: { title: "Settings" } });
    expect((await first.press("down")).body.revision).not.toBe(revision);
    const { question } = await answer(first, { title: "Settings" }, "Show hardware cursor");
    expect(question.options.find(({ selected }) => selected)).toMatchObject({ description: "true" });
    expect(await post(first, "interrupt")).toMatchObject({ status: "idle" });
  });

  test("an interruption returns the queue, and the next prompt works", async () => {
    const { first } = office;
    const queue = ["one", "two", "three", "four", "five", "six"];
    first.model.hold();
    await first.prompt("Take your time");
    for (const text of queue) expect((await first.prompt(text)).body.receipt).toBe("queued");
    expect(await post(first, "interrupt")).toMatchObject({ status: "idle", returned: queue.join("\n\n") });
    first.model.reset();
    await first.say("Next");
  });

  test("an approval too tall to show its options has none, and is interrupted with a queue behind it", async () => {
    const { first } = office;
    const release = first.model.hold();
    first.model.reply({ shell: lines(50) });
    await first.prompt("Go ahead");
    await first.prompt("queued");
    release();
    await first.until("blocked");
    expect((await first.get("/screen")).question).toBeUndefined();
    expect(await post(first, "interrupt")).toMatchObject({ status: "idle" });
    await first.say("Next");
  });

  test.each([
    ["wrapped", "a long draft ".repeat(9).trim(), ""],
    ["with the cursor in the middle", "one\ntwo\n\nthree", "\x1b[A\x1b[A\x1b[C"],
    ["that goes on below the pane", lines(10), "\x1b[A".repeat(9)],
    ["for the shell", "!touch escaped", ""],
  ])("a draft %s is discarded and returned", async (_, text, keys) => {
    const { first } = office;
    first.pane.type(pasted(text) + keys);
    const { revision } = await shown(first, { draft: expect.stringContaining(text.slice(0, 30)) });
    const { draft, returned } = await post(first, "draft", { revision, action: "discard" });
    expect([draft, returned]).toEqual([undefined, text]);
  });

  test("a draft is sent", async () => {
    const { first } = office;
    first.pane.type("from the desk");
    const { revision } = await shown(first, { draft: "from the desk" });
    await post(first, "draft", { revision, action: "send" });
    await heard(first, "from the desk");
  });

  test("the trust prompt, a whole tall approval and a modal editor, outside fullscreen", async () => {
    const seat = await office.open({ folder: "other", settings: { tuiMode: "regular" } });
    writeFiles(office.computer.root, {
      "other/.pi/prompts/hi.md": "Hi",
      "home/.pi/agent/trust.json": "{}",
      ...piExample("modal-editor"),
    });
    seat.pane.type("\x04");
    await expect.poll(seat.pids, SOON).toEqual([]);
    seat.pane.type(`clear; ${agentProgram("pi")}\r`);
    await answer(seat, { title: "Trust project folder?" }, "Trust (this session");
    await seat.waitFor("INSERT");

    const command = `${lines(50)}\ntouch approved`;
    await call(seat, { shell: command });
    await answer(seat, { text: expect.stringContaining(command) }, "Yes");
    await expect.poll(() => existsSync(join(seat.project, "approved")), SOON).toBe(true);
    await seat.until("idle");

    seat.model.hold();
    await seat.prompt("Take your time");
    await seat.prompt("queued");
    expect(await post(seat, "interrupt")).toMatchObject({ status: "idle", returned: "queued" });
    seat.model.reset();
    seat.pane.type("\x1b");
    await seat.waitFor("NORMAL");
    await seat.say("Next");
  });
});
