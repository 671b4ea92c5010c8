// `model` for one turn, in Claude Code.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { useOffice } from "./conversation/office.ts";

const template = (body) => `---\nmodel: haiku\nallowed-tools: Bash\n---\n${body}`;
const office = useOffice("claude", {
  files: {
    "project/.agents/commands/greet.md": template("Greet $1\n\nand be brief"),
    "project/.agents/commands/shell.md": template("See !`touch escaped`"),
    "project/.claude/commands/own.md": "---\nmodel: sonnet\n---\nOWN $ARGUMENTS END",
  },
});
const lastTurn = () => office.first.model.requests.at(-1);
const inConfig = (name) => join(office.computer.env.HOME, ".claude", name);
const savedSettings = () => existsSync(inConfig("settings.json")) && readFileSync(inConfig("settings.json"), "utf8");

async function run(command, more) {
  const { status, body } = await office.first.run(command, { wait: true, ...more });
  expect(status, body.detail).toBe(200);
  return body;
}

test("a template's model holds for its whole turn, grants no tool, and leaves nothing behind", async () => {
  const { first } = office;
  const settings = savedSettings();
  first.model.callShell("touch made");
  expect(await run("greet", { arguments: "Ada" })).toMatchObject({ model_applied: true, status: "blocked" });
  expect(lastTurn().text).toContain("Greet Ada\n\nand be brief");
  expect(existsSync(inConfig("commands"))).toBe(false);
  await first.press("enter");
  await expect.poll(() => first.model.requests.length, { timeout: 40_000 }).toBe(2);
  await first.until("idle");

  await first.say("And now?");
  expect(first.model.requests.map(({ body }) => /haiku|opus/.exec(body.model)?.[0])).toEqual([
    "haiku",
    "haiku",
    "opus",
  ]);
  expect(savedSettings()).toBe(settings);
});

test("a request's model goes before that of the agent's own command", async () => {
  expect(await run("own", { arguments: "a b", model: "anthropic/haiku" })).toMatchObject({ model_applied: true });
  expect(lastTurn()).toMatchObject({
    text: expect.stringContaining("OWN a b END"),
    body: { model: expect.stringContaining("haiku") },
  });
});

test("a template that would gain a shell, and another vendor's model, are sent without the model", async () => {
  expect(await run("shell")).toMatchObject({ model: "haiku", model_applied: false });
  expect(lastTurn().text).toContain("See !`touch escaped`");
  expect(existsSync(join(office.first.project, "escaped"))).toBe(false);

  expect(await run("greet", { model: "openai/gpt-5" })).toMatchObject({ model_applied: false });
  expect(lastTurn().body.model).toContain("opus");
  expect(existsSync(inConfig("commands"))).toBe(false);
});
