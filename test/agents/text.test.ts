// Whatever is sent is what the model reads. SLASHWIRE_TEXT_RUNS makes the sample larger, and SLASHWIRE_TEXT_SEED another.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { BLANK } from "../../agent/kinds/tui.ts";
import { MOCK_REPLY } from "../support/mock-model-protocols.ts";
import { DESK_KINDS, PATIENCE } from "../support/real-agent.ts";
import { useDesk } from "./running/desk.ts";

const numRuns = Number(process.env.SLASHWIRE_TEXT_RUNS ?? 3);
const seed = Number(process.env.SLASHWIRE_TEXT_SEED ?? 1);

const WORDS = [
  ...["the", "parser", "a", "7", "-", "(x)", "a.b", "~/x", "./y", "#1;", "**bold**", "<b>", "50%", "why?", "no!"],
  ...[
    "👍🏽",
    "👨‍👩‍👧‍👦",
    "🇨🇭",
    "❤️",
    "1️⃣",
    "🏳️‍🌈",
    "🙂🙂",
    "ทำต่อ",
    "น้ำ",
    "ລຳ",
    "नमस्ते",
    "தமிழ்",
    "q\u0323\u0301",
    "Zürich",
    "ﬁ½",
  ],
  ...["東京", "日本語のテキスト。", "한국어", "ｶﾞｷﾞ", "שָׁלוֹם", "مرحبا", "می\u200cخواهم"],
];
const url = (length) => `${"https://example.com/".padEnd(length - 5, "abcdefghi/")}12345`;

const word = fc.oneof(
  { arbitrary: fc.constantFrom(...WORDS), weight: 12 },
  { arbitrary: fc.constantFrom(130, 160, 900).map(url), weight: 1 },
);
const line = fc.array(word, { minLength: 1, maxLength: 9 }).map((words) => words.join(" "));
const nextLine = fc.tuple(fc.constantFrom("\n", "\n", "\n\n", "\n  "), line).map((parts) => parts.join(""));
const start = fc.constantFrom("", "", "", "", "/etc/hosts ", "// ", "/nothing ", "/ ", "!", "!! ", "![shot](a.png)\n");
const text = fc.tuple(start, line, fc.array(nextLine, { maxLength: 6 })).map((parts) => parts.flat().join(""));

const PROMPTS = [
  url(160),
  url(900),
  "thanks 👍🏽 ทำต่อ 👨‍👩‍👧‍👦",
  "👍🏽\n\na\nthe third line of the text\nand the fourth\nand the last of them",
  "東京の天気\nทำต่อไปเลย ".repeat(12).trim(),
  "ทำต่อไปเลย\n東京の天気 ".repeat(12).trim(),
  "שלום עולם\n".repeat(12).trim(),
  "/etc/hosts looks\nwrong",
  "/nothing is a command",
  "!touch escaped\nand\nso\non",
  ...(await fc.sample(text, { numRuns, seed })),
];
const ARGUMENTS = await fc.sample(text, { numRuns, seed: seed + 1 });
/** Where an agent leaves no exact way, what comes before the first character. */
const ESCAPES = {
  claude: { "/": BLANK },
  opencode: { "/": " " },
  gemini: { "/": BLANK },
  pi: { "/": BLANK, "!": BLANK },
};

describe.each(DESK_KINDS)("%s", (kind) => {
  const desk = useDesk(kind, "tmux");
  const asRead = (sent) => (/^(!|\/\w*\s)/.test(sent) ? (ESCAPES[kind]?.[sent[0]] ?? "") : "") + sent;

  async function heardAfter(send) {
    const { requests } = desk.agent.model;
    const since = requests.length;
    await desk.turn(async () => {
      const reply = await send();
      if (reply.status === 200) await expect.poll(() => requests.length, PATIENCE).toBeGreaterThan(since);
      return reply;
    });
    return requests[since].text;
  }

  /** The user's own message, apart from all that the agent adds to it. */
  function expectMessage(heard, sent) {
    expect(heard).not.toContain("pasted_content");
    expect(`\n${heard.replace(/ $/gm, "")}\n`).toContain(`\n${asRead(sent)}\n`);
  }

  test.each(PROMPTS.map((sent) => [JSON.stringify(sent).slice(0, 60), sent]))(
    "the prompt %s arrives as written",
    async (_, sent) => expectMessage(await heardAfter(() => desk.prompt(sent)), sent),
  );

  test.each(ARGUMENTS.map((sent) => [JSON.stringify(sent).slice(0, 60), sent]))(
    "the arguments %s arrive as written",
    async (_, args) => {
      const { command, joinsLines } = desk.profile;
      const heard = await heardAfter(() => desk.run(command ? "deploy-prod" : "skill:audit", args));
      const joined = joinsLines ? args.replace(/\s+/g, " ") : args;
      // Claude Code escapes it in a template, at the desk too.
      const expected = kind === "claude" ? joined.replace(/^!/, "\\!") : joined;
      expect(heard.replace(/ +END/, " END")).toContain(
        command ? `COMMAND-deploy-prod ${expected} END` : `$audit ${args}`,
      );
    },
  );

  test("a prompt that starts with ! or / is still prose after waiting in the queue", async () => {
    const release = desk.agent.model.hold();
    onTestFinished(release);
    const since = desk.agent.model.requests.length;
    await desk.prompt("Take your time");
    await desk.heard(since, "Take your time");
    const queued = ["!touch escaped", "/nothing else"];
    for (const sent of queued) expect((await desk.prompt(sent)).body).not.toHaveProperty("error");
    release();
    await desk.heard(since, ...queued);
    await desk.finished();
  });

  test("a built-in that it takes during a turn is let through", async () => {
    const release = desk.agent.model.hold();
    onTestFinished(release);
    const since = desk.agent.model.requests.length;
    await desk.prompt("Take your time");
    await desk.heard(since, "Take your time");
    await desk.until("working");
    const { name, args, shows, opensDialog } = desk.profile.duringTurn;
    expect((await desk.run(name, args)).body).not.toHaveProperty("error");
    await desk.agent.waitFor(shows);
    if (opensDialog) {
      await desk.until("blocked");
      await desk.press("esc");
    }
    release();
    await desk.agent.waitFor(`${MOCK_REPLY} ${since + 1}.`);
  });

  test.runIf(kind === "claude")("the marks of writing direction that it rejects are left out", async () =>
    expectMessage(await heardAfter(() => desk.prompt("\u2067שלום\u2069\u200f a\nb\u200e c")), "שלום\u200f a\nb c"),
  );

  test.runIf(kind === "pi")("no line reaches the shell behind an agent that is frozen and then killed", async () => {
    const { pane, launch, waitFor } = desk.agent;
    await desk.kill();
    // Unlike bash, dash does not know a bracketed paste, and runs each line of one.
    pane.type("\x15reset; PS1=dash$((1 + 1)) exec dash -i\r");
    await waitFor("dash2");
    await launch();
    await desk.until("idle");
    pane.type("/freeze\r");
    await expect.poll(() => existsSync(join(desk.agent.project, "frozen")), PATIENCE).toBe(true);
    const before = desk.writes();
    const reply = desk.prompt("try this:\ntouch reached\nthanks");
    await expect.poll(desk.writes, PATIENCE).toBeGreaterThan(before);
    await desk.kill();
    expect(await reply).toMatchObject({ status: 409, body: { error: "agent_gone", may_have_typed: true } });
    pane.type("\necho all $((1 + 1))\n");
    await waitFor("all 2");
    expect(existsSync(join(desk.agent.project, "reached"))).toBe(false);
  });
});
