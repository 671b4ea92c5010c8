// OpenCode's questions and state, under a transparent theme, where least is told by backgrounds.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { SOON, useOffice } from "../conversation/office.ts";

const office = useOffice("opencode", {
  width: 130,
  height: 30,
  settings: { permission: { edit: "ask" }, agent: { docs: { mode: "primary" } } },
  files: { "home/.config/opencode/tui.json": { json: { theme: "lucent-orng" } } },
});

const post = async (route, body = {}) => (await office.relay.post(`${office.first.session}/${route}`, body)).body;
const exists = (name) => existsSync(join(office.first.project, name));
const lastRequest = () => office.first.model.requests.at(-1).text;
const shows = (expected) =>
  vi.waitFor(async () => {
    const screen = await office.first.get("/screen");
    expect(screen).toMatchObject(expected);
    return screen;
  }, SOON);
const asks = (words) => shows({ question: { title: expect.stringContaining(words) } });

async function choose({ question, revision }, labels, text) {
  const options = labels.map((label) => question.options.find((option) => option.label === label).id);
  const reply = await post("answer", { revision, options, text });
  expect(reply.detail).toBeUndefined();
  return reply;
}

async function call(reply) {
  office.first.model.reply(reply);
  expect(await post("prompt", { text: "Go on", wait: true })).toMatchObject({ status: "blocked" });
}

test("a tall command is given whole, and Reject holds although the desk has wrapped the selection round", async () => {
  const shell = Array.from({ length: 30 }, (_, index) => `touch tall${index}`).join("\n");
  await call({ shell });
  const seen = await shows({ question: { text: shell } });
  office.first.pane.keys("Left");
  await shows({ question: { options: [{ selected: false }, { selected: false }, { selected: true }] } });
  expect(await post("answer", { revision: seen.revision, options: ["1"] })).toMatchObject({ error: "stale_revision" });
  office.first.pane.keys("Right");
  await choose(await shows({ revision: seen.revision }), ["Reject"]);
  await office.first.until("idle");
  expect(exists("tall0")).toBe(false);
});

test("a write is shown whole, and allowed always in two steps", async () => {
  const content = Array.from({ length: 80 }, (_, index) => `line ${index}\n`).join("");
  await call({ tool: "write", input: { filePath: join(office.first.project, "made.txt"), content } });
  await choose(await shows({ question: { text: expect.stringContaining("+line 79") } }), ["Allow always"]);
  await choose(await asks("Always allow"), ["Confirm"]);
  await office.first.until("idle");
  expect(exists("made.txt")).toBe(true);
});

test("a questionnaire takes words, several answers and a review", async () => {
  const options = ["Small", "Large"].map((label) => ({ label, description: `${label} ones` }));
  const questions = [
    { question: "Which cup?", header: "Cup", options },
    { question: "Which plate?", header: "Plate", options },
    { question: "Which bowls?", header: "Bowls", options, multiple: true },
  ];
  await call({ tool: "question", input: { questions } });
  await choose(await shows({ question: { text: "Which cup?" } }), ["Large"]);
  await choose(await shows({ question: { text: "Which plate?" } }), ["Type your own answer"], "a flat one");
  await choose(await shows({ question: { multiple: true } }), ["Small", "Type your own answer"], "huge");
  await choose(await shows({ question: { text: "Cup: Large\nPlate: a flat one\nBowls: Small, huge" } }), ["Submit"]);
  await office.first.until("idle");
  expect(lastRequest()).toContain("Small, huge");
});

test("a subagent is refused with words, and its view can be left", async () => {
  office.first.model.reply({ tool: "task", input: { description: "Touch", prompt: "Do", subagent_type: "general" } });
  await call({ shell: "touch sub" });
  await choose(await shows({ question: { text: "touch sub" } }), ["Reject"]);
  await choose(await asks("Reject permission"), ["Reject"], "Leave it alone");
  await office.first.until("idle");
  expect(office.first.model.requests.at(-2).text).toContain("Leave it alone");
  expect(exists("sub")).toBe(false);

  for (const leave of [(screen) => choose(screen, ["Back to the main conversation"]), () => post("interrupt")]) {
    office.first.pane.keys("C-x", "Down");
    await leave(await asks("Subagent"));
    await office.first.until("idle");
  }
});

test("one request stops a turn with a queued prompt, or an approval", async () => {
  await call({ shell: "touch stopped" });
  expect(await post("interrupt")).toMatchObject({ status: "idle" });
  const release = office.first.model.hold();
  await post("prompt", { text: "Take your time" });
  expect(await post("prompt", { text: "And then" })).toMatchObject({ receipt: "queued" });
  expect(await post("interrupt")).toMatchObject({ status: "idle" });
  release();
  await office.first.say("Next");
  expect(exists("stopped")).toBe(false);
});

test("a draft beside the sidebar is shown, discarded or sent", async () => {
  const { pane } = office.first;
  const long = "some words that wrap ".repeat(6).trim();
  for (const [keys, draft] of [
    [[long, "C-j", "second", "Left", "Left"], `${long}\nsecond`],
    [["!", "ls"], "!ls"],
  ]) {
    for (const key of keys) pane.keys(key);
    const { revision } = await shows({ draft });
    expect(await post("draft", { revision, action: "discard" })).toMatchObject({ returned: draft, status: "idle" });
  }
  pane.type("From the desk");
  await post("draft", { revision: (await shows({ draft: "From the desk" })).revision, action: "send" });
  await expect.poll(lastRequest, SOON).toContain("From the desk");
  await office.first.until("idle");
});

test("its agents are modes", async () => {
  await shows({ mode: "build", modes: ["build", "docs", "plan"] });
  expect(await post("mode", { mode: "plan" })).toMatchObject({ mode: "plan" });
  expect(await post("mode", { mode: "build" })).toMatchObject({ mode: "build" });
});

test("a model is picked from the window over the transcript", async () => {
  await post("command", { command: "models" });
  await choose(await asks("Select model"), ["Claude Haiku 4.5"]);
  await shows({ text: expect.stringMatching(/┃ {2}Build · Claude Haiku 4\.5 Anthropic|Select variant/) });
});
