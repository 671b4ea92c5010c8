import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { conversationTests } from "./common.ts";
import { SOON, useOffice } from "./office.ts";

const office = useOffice("gemini", {
  files: {
    "project/notes.txt": "one\ntwo\n",
    "project/.gemini/skills/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies\n---\nTidy up.\n",
  },
});
const last = async (seat, count = 1) =>
  (await seat.page()).messages.slice(-count).map(({ role, state, text }) => `${state ?? role}: ${text}`);

/** At the desk, each key once the screen shows the text before it. */
async function atDesk(seat, ...steps) {
  for (const [shown, keys] of steps) {
    await seat.waitFor(shown);
    seat.pane.type(keys);
  }
}

conversationTests(office);

test("an edit is a diff, and a call that is turned down stays as refused", async () => {
  const { first } = office;
  const input = { file_path: "notes.txt", old_string: "one", new_string: "uno", instruction: "Translate" };
  first.model.reply({ tool: "replace", input });
  await first.prompt("Edit the notes", { wait: true });
  await first.press("enter");
  await expect.poll(() => last(first, 2), SOON).toEqual(["done: notes.txt", expect.stringContaining(MOCK_REPLY)]);
  const { id } = (await first.page()).messages.at(-2);
  expect((await first.get(`/messages/${id}`)).input).toMatch(/^--- notes.txt.*\n-one\n\+uno\n two/s);
  await first.until("idle");

  first.model.callShell("touch refused");
  await first.prompt("Touch it", { wait: true });
  first.pane.type("\x1b");
  await expect.poll(() => last(first, 2), SOON).toEqual(["refused: touch refused", "notice: Request cancelled."]);
  await first.until("idle");
});

test("a subagent is one call, whose own turns stay out", async () => {
  const { first } = office;
  first.model.reply({ tool: "invoke_agent", input: { agent_name: "cli_help", prompt: "What is a skill?" } });
  first.model.reply({ tool: "complete_task", input: { report: { answer: "A folder", sources: [] } } });
  await first.say("Ask for help");
  expect(await last(first, 4)).toEqual([
    "notice: Request cancelled.",
    "user: Ask for help",
    "done: cli_help",
    expect.stringContaining(MOCK_REPLY),
  ]);
});

test("a skill shows as it was typed, a built-in's output is a notice, and a shell command is a call", async () => {
  const { first } = office;
  expect((await first.run("tidy", { arguments: "the desk", wait: true })).body.receipt).toBe("recorded");
  expect(await last(first, 3)).toEqual([
    expect.stringMatching(/^notice/),
    "user: /tidy the desk",
    expect.stringContaining(MOCK_REPLY),
  ]);
  const { body } = await first.run("skills", { arguments: "reload", wait: true });
  expect(body).toMatchObject({ receipt: "shown", parts: [{ text: "Agent skills reloaded successfully." }] });

  first.pane.type("!");
  await atDesk(first, [/shell mode/i, "echo `echo desk`"], ["echo desk", ""]);
  // An Enter that follows text too closely is taken for part of a paste.
  await pause(300);
  first.pane.type("\r");
  await expect.poll(() => last(first), SOON).toEqual(["done: echo `echo desk`"]);
  await atDesk(first, [/Type your shell command/, "\x1b"]);
  await first.until("idle");
});

test("compress keeps what came before, and rewind and a checkpoint drop what came after", async () => {
  const { second } = office;
  second.model.reply({ promptTokens: 90_000 });
  await second.say("Before the compression");
  const before = await second.said();
  await second.run("compress");
  await expect.poll(() => last(second), SOON).toEqual(["notice: Chat history compressed"]);
  await second.until("idle");
  await second.say("After the compression");
  await second.run("chat", { arguments: "save mark" });
  await second.say("To be rewound");
  expect(await second.said()).toEqual([...before, "After the compression", "To be rewound"]);

  await second.run("rewind");
  await atDesk(second, [/● +Stay at current/, "\x1b[A"], [/● +To be rewound/, "\r"], [/Rewind conversation/, "\r"]);
  await expect.poll(second.said, SOON).toEqual([...before, "After the compression"]);
  await atDesk(second, [/> To be rewound/, "\x03"], ["Type your message", ""]);

  await second.say("To be replaced");
  await second.run("chat", { arguments: "resume mark" });
  await expect.poll(async () => (await second.said()).at(-1), SOON).toBe("After the compression");
  expect(await second.said()).not.toContain("To be replaced");
});

test("resume is followed before the next prompt", async () => {
  const { first, second } = office;
  await first.run("resume");
  await first.waitFor("Chat Sessions");
  expect(await first.said()).toContain("A fresh start for the first");
  first.pane.type("G");
  await atDesk(first, [/❯ #3/, "\r"]);
  await expect.poll(async () => (await first.page()).messages[0]?.text, SOON).toBe("Review the parser");
  await first.until("idle");
  await first.say("Back in the oldest");
  expect((await first.said()).slice(-2)).toEqual(["Only the first was told that", "Back in the oldest"]);
  expect((await second.said()).at(-1)).toBe("After the compression");
});

test("killed in a turn and resumed without dynamic titles, it is idle, and working only during a turn", async () => {
  const { first } = office;
  let release = first.model.hold();
  await first.prompt("Cut short");
  for (const pid of first.pids()) process.kill(pid, "SIGKILL");
  release();
  const settings = { ui: { dynamicWindowTitle: false, showSpinner: false } };
  const files = { "project/.gemini/settings.json": { json: settings } };
  // The resumed conversation pushes the banner out of sight.
  const third = await office.open({ args: ["--resume", "1"], files, width: 45, isUnawaited: true });
  await expect.poll(async () => (await third.page()).messages.at(-1)?.text, SOON).toBe("Cut short");

  release = third.model.hold();
  expect((await third.prompt("Take your time")).body.receipt).toBe("recorded");
  await third.until("working");
  expect((await third.run("clear")).body.error).toBe("agent_busy");
  third.pane.type("\x1b");
  await expect.poll(() => last(third, 2), SOON).toEqual(["user: Take your time", "notice: Request cancelled."]);
  await third.until("idle");
});
