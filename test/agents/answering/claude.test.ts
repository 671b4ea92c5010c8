import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../support/files.ts";
import { startAgent } from "../../support/real-agent.ts";
import { SOON, useOffice } from "../conversation/office.ts";

const numbered = (word, count) => Array.from({ length: count }, (_, index) => `${word} ${index + 1}`).join("\n");

describe("claude", () => {
  const office = useOffice("claude", {
    width: 80,
    height: 24,
    args: ["--name", "auth"],
    settings: { editorMode: "vim" },
  });
  // So that one failure does not leave a dialog open for the rest.
  afterEach(({ task }) => task.result.state === "fail" && office.relay.post(`${office.first.session}/interrupt`, {}));
  const screen = (seat = office.first) => seat.get("/screen");
  const heard = () => office.first.model.requests.at(-1).text;
  const isMade = (name) => existsSync(join(office.first.project, name));

  async function post(route, body = {}, seat = office.first) {
    const reply = await office.relay.post(`${seat.session}/${route}`, body);
    expect(reply.status, reply.body.detail).toBe(200);
    return reply.body;
  }

  /** The dialog, as soon as it has opened. */
  async function ask(reply) {
    office.first.model.reply(reply);
    return post("prompt", { text: "Go on", wait: true }).then(() => screen());
  }

  function answer({ revision, question }, labels, text, seat) {
    const options = labels.map((start) => question.options.find(({ label }) => label.startsWith(start)).id);
    return post("answer", { revision, options, text }, seat);
  }

  test("an approval is answered at once, by key and with words", async () => {
    const shown = await ask({ shell: "touch first" });
    expect(shown.question).toMatchObject({ title: "Bash command", text: expect.stringContaining("touch first") });
    await answer(shown, ["Yes"]);
    await office.first.until("idle");

    await post("keys", { key: "enter", revision: (await ask({ shell: "touch second" })).revision });
    await office.first.until("idle");

    await answer(await ask({ shell: "touch third" }), ["Yes"], "then tidy up");
    await expect.poll(heard, SOON).toContain("then tidy up");
    await office.first.until("idle");

    await answer(await ask({ shell: "touch never" }), ["No"], "use another name");
    await expect.poll(heard, SOON).toContain("use another name");
    await office.first.until("idle");
    expect(["first", "second", "third", "never"].map(isMade)).toEqual([true, true, true, false]);
  });

  test("a tall approval is given whole, and takes words that make it taller", async () => {
    const command = `touch tall\n${numbered("echo", 50)}`;
    const shown = await ask({ shell: command });
    expect(shown.text).not.toContain("touch tall");
    expect(shown.question.text).toContain(command);
    await answer(shown, ["No"], `Not like that. ${"Say less. ".repeat(12)}Thanks`);
    await expect.poll(heard, SOON).toContain("Say less. Thanks");
    await office.first.until("idle");

    const file_path = join(office.first.project, "tall.txt");
    const { question } = await ask({ tool: "Write", input: { file_path, content: numbered("line", 80) } });
    expect(question.text).toContain("+line 1\n+line 2\n");
    expect((await post("interrupt")).status).toBe("idle");
    expect(["tall", "tall.txt"].map(isMade)).toEqual([false, false]);
  });

  test("a questionnaire takes words and several answers, and is reviewed", async () => {
    const asked = (question, multiSelect, labels) => ({
      ...{ question, multiSelect, header: question.slice(0, -1) },
      options: labels.map((label) => ({ label, description: `About ${label}` })),
    });
    const questions = [
      asked("Size?", false, ["Small", "Large"]),
      asked("Colour?", false, ["Red", "Blue"]),
      asked("Toppings?", true, ["Ham", "Egg", "Corn"]),
    ];
    const size = await ask({ tool: "AskUserQuestion", input: { questions } });
    expect(size.question.options[1]).toMatchObject({ label: "Large", description: "About Large", takes_text: false });
    const colour = await answer(size, ["Large"]);
    const toppings = await answer(colour, ["Type something"], "green");
    expect(toppings.question).toMatchObject({ title: "Toppings?", multiple: true });
    const review = await answer(toppings, ["Ham", "Corn", "Type something"], "nuts");
    await answer(review, ["Submit"]);
    await expect.poll(heard, SOON).toMatch(/Large.*green.*Ham, Corn, nuts/s);
    await office.first.until("idle");
  });

  test("modes are switched, and a long plan is given whole and sent back", async () => {
    expect(await screen()).toMatchObject({ mode: "default", modes: ["default", "acceptEdits", "plan", "auto"] });
    expect((await post("mode", { mode: "plan" })).mode).toBe("plan");
    await office.first.say("Plan it");
    const [file] = /\/[^ "]*\/plans\/[\w-]+\.md/.exec(JSON.stringify(office.first.model.requests.at(-1).body));
    writeFiles("/", { [file]: numbered("- Take step", 60) });

    const shown = await ask({ tool: "ExitPlanMode", input: {} });
    expect(shown.question.text).toContain("Take step 60");
    await answer(shown, ["Tell Claude"], "fewer steps");
    await expect.poll(heard, SOON).toContain("fewer steps");
    await office.first.until("idle");

    await answer(await ask({ tool: "ExitPlanMode", input: {} }), ["Yes, manually"]);
    await office.first.until("idle");
    expect((await screen()).mode).toBe("default");
  });

  test("a model is picked, for good or for this session", async () => {
    await office.first.run("model");
    await office.first.until("blocked");
    expect((await answer(await screen(), ["Sonnet"])).text).toMatch(/model to Sonnet|Switch model/i);
    await post("interrupt");
    await office.first.run("model");
    await office.first.until("blocked");
    await post("keys", { key: "s", revision: (await screen()).revision });
    await office.first.until("idle");
  });

  test("one request stops a turn, and returns what was put back", async () => {
    const { first } = office;
    for (const queued of [undefined, "And then this"]) {
      const release = first.model.hold();
      await post("prompt", { text: "Think hard" });
      await first.until("working");
      if (queued) expect((await post("prompt", { text: queued })).receipt).toBe("queued");
      const { status, draft, returned } = await post("interrupt");
      expect([status, draft]).toEqual(["idle", undefined]);
      expect(returned).toContain(queued ?? "Think hard");
      release();
      await first.say("Something else");
      expect(heard()).toContain("Something else");
    }
  });

  test.each([
    ["one line", "my draft", []],
    ["a wrapped line", `${"some words ".repeat(12)}end`, ["Left", "Left"]],
    ["several lines", "one\ntwo\nthree", ["Up", "Home"]],
    ["vim's normal mode", "one\ntwo", ["Escape"]],
    ["shell mode", "!ls -l", []],
  ])("a draft is shown and discarded: %s", async (_, text, keys) => {
    const { pane } = office.first;
    if (!(await screen()).text.includes("-- INSERT --")) pane.keys("i");
    await office.first.waitFor("-- INSERT --");
    pane.type(text, { bracketed: true });
    await expect.poll(async () => (await screen()).draft, SOON).toBe(text);
    for (const key of keys) pane.keys(key);
    if (keys.includes("Escape")) await expect.poll(pane.capture, SOON).not.toContain("-- INSERT --");
    const { draft, returned } = await post("draft", { action: "discard", revision: (await screen()).revision });
    expect([draft, returned]).toEqual([undefined, text]);
  });

  test("a draft is sent", async () => {
    office.first.pane.type("From the desk", { bracketed: true });
    await office.first.waitFor("From the desk");
    await post("draft", { action: "send", revision: (await screen()).revision });
    await expect.poll(heard, SOON).toContain("From the desk");
    await office.first.until("idle");
  });

  test("a new folder is trusted, and a draft is not typed into though no colour tells it from a suggestion", async () => {
    const { tmux, model, project } = office.first;
    const { pane, waitFor } = await startAgent("claude", office.computer, onTestFinished, {
      ...{ tmux, model, folder: "other", isUnawaited: true, variables: { NO_COLOR: "1" } },
      settings: { statusLine: { type: "command", command: "echo main" } },
      wrap: (command) => `mkdir ../new; cd ../new; ${command}`,
      files: { "home/.claude.json": readFileSync(join(project, "../home/.claude.json"), "utf8") },
    });
    const session = `/session/${pane.id}`;
    const seat = { session, get: async (path) => (await office.relay.get(session + path)).body };
    await expect.poll(async () => (await screen(seat)).question?.title, SOON).toBe("Trust this folder?");
    await answer(await screen(seat), ["Yes"], undefined, seat);
    await waitFor(/^ +main$/m);

    pane.type("my draft", { bracketed: true });
    await waitFor("my draft");
    pane.keys("Home");
    await expect.poll(() => pane.format("#{cursor_x}"), SOON).toBe("2");
    expect((await office.relay.post(`${session}/prompt`, { text: "Hello" })).body.error).toBe("draft_present");
    expect((await screen(seat)).draft).toBe("my draft");
  });

  test("Stop leaves the list of sessions", async () => {
    office.first.pane.keys("Left");
    await office.first.waitFor("describe a task");
    await expect
      .poll(async () => (await office.relay.post(`${office.first.session}/interrupt`, {})).status, SOON)
      .toBe(200);
    await office.first.say("Back again");
  });
});
