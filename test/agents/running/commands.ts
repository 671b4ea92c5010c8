// What must reach the model, and what must not.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../../support/files.ts";
import { LONG_NAME } from "./desk.ts";

const words = (count) => Array.from({ length: count }, (_, index) => `word${index}`).join(" ");
const lines = (count) => Array.from({ length: count }, (_, index) => `line ${index} of the request`).join("\n");

const LONG = { "1,500 characters": words(200), "two lines": lines(2), "eight lines": lines(8) };
const AWKWARD = {
  "a wrapped line": words(60),
  "10,000 characters": words(1_250),
  "a last backslash": "see C:\\",
  "a last mention": "ask @not",
  "an emoji's name": "nice :tada",
  "a file's name": "notes.md",
  "a picture's name": "shot.png",
  "a picture's path on a line": "Look at\n{project}/shot.png\nand then\n{project}/shot.png",
  "shell syntax": "$(touch escaped) a!{touch escaped} && `touch escaped`",
  "one character": "?",
  "other scripts": "Zürich 東京 🙂 #1;",
};

export function commandTests(desk) {
  const { kind, profile } = desk;
  const asJoined = (text) => (profile.joinsLines ? text.replaceAll("\n", " ") : text);
  /** Codex has no command files, so there it is a built-in. */
  async function runNative(args) {
    const [name, sign] = profile.command ? ["deploy-prod", `COMMAND-deploy-prod ${asJoined(args)}`] : ["review", args];
    const text = await desk.turn(() => desk.run(name, args), sign);
    expect(text, "sent as prose").not.toContain("/review");
    expect(text, "padding").not.toContain(`${sign}    `);
  }
  const runSkill = (name, args) => desk.turn(() => desk.run(`skill:${name}`, args), `SKILL-${name}`, args);

  /** Removed again, because some agents must be reloaded for as long as such a file is there. */
  function addFiles(files) {
    writeFiles(desk.root, files);
    onTestFinished(() => {
      for (const path of Object.keys(files)) rmSync(join(desk.root, path));
    });
  }

  test("a native command reaches the model with its arguments", async () => {
    desk.keep("fresh");
    await runNative("to the staging area");
    desk.keep("idle");
  });

  test("a skill reaches the model with its arguments", () => runSkill("audit", "the whole parser"));

  test("a workspace command reaches the model, expanded", () =>
    desk.turn(() => desk.run("greet", "Ada and Bo"), "WORKSPACE Ada and Bo END"));

  test("an MCP prompt reaches the model, filled in", () =>
    desk.turn(() => desk.run("args-prompt", "Bern Switzerland"), "What's weather in Bern, Switzerland?"));

  test("a command with a very long name runs", () => {
    const sign = profile.command ? `COMMAND-${LONG_NAME}` : `SKILL-${LONG_NAME}`;
    return desk.turn(() => desk.run(LONG_NAME, "now"), sign);
  });

  test("a command runs without arguments", () => {
    const [name, sign] = profile.command ? ["deploy-prod", "COMMAND-deploy-prod"] : ["audit", "SKILL-audit"];
    return desk.turn(() => desk.run(name), sign);
  });

  test.each(Object.entries({ ...LONG, ...AWKWARD }))("arguments with %s arrive whole, as a command", (_, args) =>
    runNative(args.replaceAll("{project}", desk.agent.project)),
  );

  // Not as arguments, from which pi itself drops the quotes.
  test("a prompt that is a picture's name in quotes stays text", () =>
    desk.turn(() => desk.prompt('"shot.png"'), '"shot.png"'));

  test("a skill's long arguments arrive whole", () => runSkill("audit", words(200)));

  test.each(
    Object.entries({ ...LONG, ...AWKWARD, "! and / further on": "Run !`touch escaped`\n!touch escaped\n/logout" }),
  )("a prompt with %s arrives whole", async (_, template) => {
    const text = template.replaceAll("{project}", desk.agent.project);
    expect(await desk.turn(() => desk.prompt(text), text), "padding").not.toContain(`${text}    `);
  });

  // Before any test that changes a watched folder, which makes Codex look everywhere again.
  test.runIf(kind === "codex")(
    "a skill in a folder that the agent does not watch is refused for that reason",
    async () => {
      const since = desk.agent.model.requests.length;
      addFiles({ "project/.codex/skills/unseen/SKILL.md": Object.values(profile.skill("unseen"))[0] });
      expect(await desk.run("unseen", "at once")).toMatchObject({ status: 409, body: { error: "needs_reload" } });
      await desk.turn(() => desk.prompt("Next"), "Next");
      expect(desk.agent.model.requests.slice(since).map(({ text }) => text)).toEqual(["Next"]);
    },
  );

  test("help types nothing, and does not reach the model", async () => {
    const before = [desk.writes(), desk.agent.model.requests.length];
    const { body } = await desk.run("help");
    for (const name of ["audit", "greet", "args-prompt", "clear"]) expect(body.parts[0].text).toContain(name);
    expect([desk.writes(), desk.agent.model.requests.length]).toEqual(before);
  });

  async function expectClearToForget() {
    const conversation = () => JSON.stringify(desk.agent.model.requests.at(-1).body);
    await desk.turn(() => desk.prompt("Remember the heron"), "heron");
    const { status, body } = await desk.run("clear");
    expect([status, body.status], body.detail).toEqual([200, expect.not.stringMatching("blocked")]);
    await desk.until("idle");
    await desk.turn(() => desk.prompt("Which bird?"), "Which bird?");
    expect(conversation()).not.toMatch(/heron|COMMAND-clear/);
  }

  test("clear starts a new conversation", expectClearToForget);

  test.runIf(kind === "claude")("clear does so even when a file has taken its name", () => {
    addFiles(profile.command("clear"));
    return expectClearToForget();
  });

  test.runIf(profile.command)("a command that is newer than the agent is reloaded first", async () => {
    addFiles(profile.command("newer"));
    await desk.turn(() => desk.run("newer", "at once"), "COMMAND-newer at once END");
  });

  test.each(["command", "skill"].filter((sort) => profile[sort]))("an edited %s runs with its new text", (sort) => {
    const [[path, text]] = Object.entries(profile[sort](`edited-${sort}`));
    writeFiles(desk.root, { [path]: text.replace(/COMMAND|SKILL/, "NEW") });
    return desk.turn(() => desk.run(sort === "skill" ? "skill:edited-skill" : "edited-command", "now"), "NEW-edited");
  });

  test.each([
    [50, 20],
    [200, 50],
  ])("a pane of %i by %i takes commands too", async (width, height) => {
    await desk.resize(width, height);
    onTestFinished(() => desk.resize(120, 40));
    await runNative(words(18));
    await runNative(lines(2));
    await desk.turn(() => desk.prompt(words(100)), words(100));
    desk.keep(`${width}-columns`);
  });

  test("spaces left at the desk do not turn a command into prose", async () => {
    desk.agent.pane.type("  ", { bracketed: true });
    await runSkill("audit", "all of it");
    desk.agent.pane.type("  ", { bracketed: true });
    await runNative("all of it");
  });

  test("a skill that is newer than the agent is reloaded first, or refused for that reason", async () => {
    // Codex shows it under this title.
    const title = "interface:\n  display_name: A title that is too long for the popup\n";
    addFiles({ ...profile.skill("recent"), "project/.agents/skills/recent/agents/openai.yaml": title });
    if (!profile.needsRestartForSkills) return void (await runSkill("recent", "at once"));
    expect(await desk.refuses(() => desk.run("recent"), 409, "needs_reload")).toContain("Restart it");
  });

  test.runIf(desk.multiplexer === "the Herdr double")(
    "long arguments arrive when Herdr is at its slowest",
    async () => {
      desk.herdr.penalty = true;
      onTestFinished(() => void Object.assign(desk.herdr, { penalty: false }));
      await runNative(lines(80));
    },
  );

  test.runIf(desk.multiplexer === "tmux")("a pane in copy mode still gets its lines as one paste", async () => {
    desk.agent.tmux.run(["copy-mode", "-t", desk.agent.pane.target]);
    await desk.turn(() => desk.prompt(lines(2)), lines(2));
  });
}
