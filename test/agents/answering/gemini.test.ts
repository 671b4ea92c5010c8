import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { writeFiles } from "../../support/files.ts";
import { startAgent } from "../../support/real-agent.ts";
import { SOON, useOffice } from "../conversation/office.ts";

const office = useOffice("gemini", { width: 70, height: 30 });
const post = async (route, body) => (await office.relay.post(`${office.first.session}/${route}`, body)).body;
const lastRequest = () => JSON.stringify(office.first.model.requests.at(-1));
const shown = (expected) =>
  vi.waitFor(
    async () => {
      const screen = await office.first.get("/screen");
      expect(screen).toMatchObject(expected);
      return screen;
    },
    { ...SOON, timeout: 15_000 },
  );
const asked = (text) => shown({ question: { text: expect.stringContaining(text) } });

async function answer(about, labels, text) {
  const { question, revision } = await asked(about);
  const options = labels.map((label) => question.options.find((option) => option.label.startsWith(label)).id);
  expect(await post("answer", { revision, options, text })).not.toHaveProperty("error");
}

test("a command is approved or refused by button, and a tall file is shown whole", async () => {
  const { first } = office;
  first.model.callShell("touch made");
  await first.prompt("Touch it");
  await answer("touch made", ["Allow once"]);
  await expect.poll(() => existsSync(join(first.project, "made")), SOON).toBe(true);
  await first.until("idle");

  const content = Array.from({ length: 80 }, (_, line) => `row ${line}.\n`).join("");
  first.model.reply({ tool: "write_file", input: { file_path: "tall.txt", content } });
  await first.prompt("Write it");
  expect((await asked("row 0.")).question.incomplete).toBeUndefined();
  await answer("row 79.", ["No, "]);
  await first.until("idle");
  expect(existsSync(join(first.project, "tall.txt"))).toBe(false);
});

test("a questionnaire takes words, several answers and a review", async () => {
  const options = (...labels) => labels.map((label) => ({ label, description: `About ${label}` }));
  const questions = [
    { question: "Which colour?", header: "Colour", type: "choice", options: options("Red", "Blue") },
    { question: "Which fruit?", header: "Fruit", type: "choice", multiSelect: true, options: options("Fig", "Pear") },
    { question: "Your name?", header: "Name", type: "text", placeholder: "A first name" },
  ];
  office.first.model.reply({ tool: "ask_user", input: { questions } });
  await office.first.prompt("Ask me");
  await answer("Which colour?", ["Something else"], "dark teal");
  await answer("Which fruit?", ["Show all"]);
  await answer("Which fruit?", ["Fig", "Pear"]);
  await answer("Your name?", ["Your answer"], "Ada");
  await answer("Fruit → Fig, Pear", ["Submit"]);
  await expect.poll(lastRequest, SOON).toMatch(/dark teal.*Fig, Pear.*Ada/);
  await office.first.until("idle");
});

test("the mode is switched, and a tall plan is shown whole and takes feedback", async () => {
  const { first, computer } = office;
  expect(await post("mode", { mode: "plan" })).toMatchObject({ mode: "plan", modes: ["default", "auto_edit", "plan"] });
  const folder = join(computer.env.HOME, ".gemini/tmp/project");
  const [{ sessionId }] = JSON.parse(readFileSync(join(folder, "logs.json"), "utf8"));
  const steps = Array.from({ length: 60 }, (_, at) => `${at + 1}. Take step ${at + 1}.\n`).join("");
  writeFiles(folder, { [`${sessionId}/plans/tall.md`]: steps });
  first.model.reply({ tool: "exit_plan_mode", input: { plan_filename: "tall.md" } });
  await first.prompt("Plan it");
  expect((await asked("Take step 60.")).question.text).toBe(steps);
  await answer("Take step 1.", ["Something else"], "Fewer steps");
  await expect.poll(lastRequest, SOON).toContain("Fewer steps");
  await first.until("idle");
  expect(await post("mode", { mode: "default" })).toMatchObject({ mode: "default" });
});

test("the model's picker is a question, and an interrupt closes it", async () => {
  await office.first.run("model");
  await shown({ question: { title: "Select Model", options: [{ label: "Auto" }, { selected: true }] } });
  expect(await post("interrupt", {})).toMatchObject({ status: "idle" });
});

test.each(["usual", "vim"])(
  "with the %s editor, a turn is stopped and drafts are discarded or sent",
  async (editor) => {
    if (editor === "vim")
      office.first = await office.open({ settings: { general: { vimMode: true } }, isUnawaited: true });
    const { first } = office;
    first.model.reply({ text: "Never", pace: () => new Promise(() => {}) });
    await first.prompt("Take your time");
    await first.until("working");
    expect(await post("interrupt", {})).toMatchObject({ status: "idle" });
    await first.say("Go on;\nplease");

    const wrapped = "some words ".repeat(9).trim();
    for (const [keys, draft] of [
      [`\x1b[200~${wrapped}\ntwo\x1b[201~\x1b[D\x1b[D`, `${wrapped}\ntwo`],
      ["!ls", "!ls"],
    ]) {
      for (const part of keys.split(/(?<=^!)/)) {
        first.pane.type(part);
        await shown({ draft: expect.any(String) });
      }
      if (editor === "vim") {
        first.pane.type("\x1b");
        await first.waitFor("[NORMAL]");
      }
      const { revision } = await shown({ draft });
      expect(await post("draft", { revision, action: "discard" })).toMatchObject({ returned: draft, status: "idle" });
      if (editor === "vim") {
        first.pane.type("i");
        await first.waitFor("[INSERT]");
      }
    }
    first.pane.type("\x1b[200~From the desk\x1b[201~");
    const { revision } = await shown({ draft: "From the desk" });
    await post("draft", { revision, action: "send" });
    await expect.poll(lastRequest, SOON).toContain("From the desk");
    await first.until("idle");
  },
);

test("an interrupt also stops what was queued", async () => {
  const { first } = office;
  for (const text of ["One", "Two"]) first.model.reply({ text, pace: () => new Promise(() => {}) });
  await first.prompt("Take your time");
  expect((await first.prompt("And then this")).body.receipt).toBe("queued");
  expect(await post("interrupt", {})).toMatchObject({ status: "idle" });
  first.model.reset();
  await first.say("Go on");
});

test("the trust prompt is answered", async () => {
  const { computer, onEnd, first, relay } = office;
  const files = { "home/.gemini/trustedFolders.json": { json: {} } };
  const { pane } = await startAgent("gemini", computer, onEnd, {
    tmux: first.tmux,
    model: first.model,
    folder: "new",
    files,
    isUnawaited: true,
  });
  const screen = async () => (await relay.get(`/session/${pane.id}/screen`)).body;
  await expect.poll(screen, SOON).toMatchObject({ question: { title: expect.stringContaining("Do you trust") } });
  const { question, revision } = await screen();
  const options = [question.options.find(({ label }) => label.startsWith("Trust folder")).id];
  await relay.post(`/session/${pane.id}/answer`, { revision, options });
  const rules = () => readFileSync(join(computer.env.HOME, ".gemini/trustedFolders.json"), "utf8");
  await expect.poll(rules, SOON).toMatch(/new": "TRUST_FOLDER/);
});
