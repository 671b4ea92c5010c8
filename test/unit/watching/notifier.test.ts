// The watcher and the notifier together, on a pane whose screen and record are made up.
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Notifier } from "../../../agent/host/notifier.ts";
import { Watcher } from "../../../agent/watching/watcher.ts";
import { tempFolder } from "../../support/files.ts";

const RULE = "─".repeat(80);
const COMPOSER = [RULE, "❯ ", RULE, "  ? for shortcuts"].join("\n");
const approval = (command) =>
  [
    RULE,
    " Bash command",
    "",
    `   ${command}`,
    "",
    " Do you want to proceed?",
    " ❯ 1. Yes",
    "   2. No",
    "",
    " Esc to cancel",
  ].join("\n");
const PATIENTLY = { timeout: 30_000 };

async function watchedPane() {
  const root = tempFolder(onTestFinished);
  const transcript = join(root, "projects/-work/one.jsonl");
  for (const folder of ["sessions", "projects/-work"]) mkdirSync(join(root, folder), { recursive: true });
  const session = { pid: 0, procStart: "1", sessionId: "one", cwd: "/work", status: "idle", statusUpdatedAt: 1 };
  writeFileSync(join(root, "sessions/0.json"), JSON.stringify(session));
  writeFileSync(transcript, "");

  let ansi = COMPOSER;
  let survey = () => {};
  const pane = {
    id: "tmux:1",
    instance: "i",
    kind: "claude",
    launch: { cwd: "/work", args: [], env: { CLAUDE_CONFIG_DIR: root } },
    process: { pid: 0, start: "1", executable: "claude" },
    terminal: { read: async () => ({ ansi, title: "" }) },
  };
  const panes = {
    find: async () => pane,
    surveyor(onEvent) {
      survey = onEvent;
      return async () => [{ id: pane.id, mark: ansi }];
    },
  };
  const watcher = new Watcher(panes);
  const texts = [];
  const send = ({ message }) => message && texts.push(message.text);
  const notifier = new Notifier({ panes, watcher, secret: "s", allowsText: () => true, send });
  notifier.setWanted(true);
  onTestFinished(() => notifier.setWanted(false));
  await expect.poll(() => watcher.list(false)?.[0].status, PATIENTLY).toBe("idle");

  let rows = 0;
  function record(type, content, time) {
    const ids = { parentUuid: rows ? `u${rows}` : null, uuid: `u${++rows}` };
    const row = { ...ids, type, timestamp: new Date(time).toISOString(), message: { role: type, content } };
    appendFileSync(transcript, `${JSON.stringify(row)}\n`);
  }
  return {
    texts,
    heard: () => expect.poll(() => texts, PATIENTLY),
    async show(screen) {
      ansi = screen;
      survey();
      await expect.poll(() => watcher.sighting(pane.id).pane.screen.ansi, PATIENTLY).toBe(screen);
    },
    async turn(text, time = Date.now() + 1) {
      record("user", "Go on", time);
      record("assistant", [{ type: "text", text }], time);
      await expect.poll(() => watcher.sighting(pane.id).recorded.answeredAt, PATIENTLY).toBe(time);
    },
  };
}

test("a turn that is never seen working is told of, but not an old one that comes into view", async () => {
  const { turn, heard } = await watchedPane();
  await turn("Resumed", Date.now() - 60_000);
  await turn("Quick");
  await heard().toEqual(["Quick"]);
  await turn("Quicker");
  await heard().toEqual(["Quick", "Quicker"]);
}, 90_000);

test("each of two questions in a row is told of once, however it is redrawn", async () => {
  const { show, heard } = await watchedPane();
  await show(approval("touch one (9s)"));
  await heard().toHaveLength(1);
  await show(approval("touch\n   one (8s)"));
  await show(approval("touch two"));
  await heard().toEqual([expect.stringContaining("touch one"), expect.stringContaining("touch two")]);
}, 90_000);

test("a menu that a person opened stays quiet from one page to the next", async () => {
  const { turn, show, texts } = await watchedPane();
  await turn("Long ago", Date.now() - 60_000);
  await show(approval("first page"));
  await show(approval("second page"));
  await pause(1_000);
  expect(texts).toEqual([]);
}, 90_000);
