import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PATIENCE, recorded } from "../../support/stand-in.ts";
import { desk, refusal, suspend } from "./desk.ts";

const bracketed = (text) => `\x1b[200~${text}\x1b[201~`;

/** A stand-in that records its input, and its terminal. */
async function recorder(place, name = "keys", options = {}) {
  const RECORD = join(place.root, name);
  const pane = await place.agent("claude", { ...options, variables: { RECORD, ...options.variables } });
  const { terminal } = await place.panes.find(pane.id, "run");
  const receives = (text) => expect.poll(() => recorded(RECORD), PATIENCE).toBe(text);
  return { ...pane, terminal, receives };
}

test("the list has each agent pane once, whatever $TMUX says", async () => {
  const { root, env, panes, tmux, agent } = desk({ variables: { TMUX: "/nowhere/socket,1,0", TMUX_PANE: "%9" } });
  const pane = await agent("claude");
  tmux().open();
  await agent("pi", { server: tmux("work"), cwd: root });
  tmux().run(["rename-session", "-t", pane.target, "café", ";", "rename-window", "-t", pane.target, "日本 a"]);
  tmux().run(["link-window", "-s", pane.target, "-t", "1:9"]);

  const { instance } = await panes.find("tmux:0", "run");
  expect(await panes.list()).toEqual([
    {
      pane: "tmux:0",
      instance,
      agent_kind: "claude",
      agent_name: "Claude",
      cwd: env.HOME,
      label: "café:日本 a",
      status: "unknown",
    },
    expect.objectContaining({ pane: "work/tmux:0", agent_kind: "pi", cwd: root }),
  ]);
});

test("labels and titles are spelt as they were given, without tmux's escapes", async () => {
  const { panes, tmux, agent } = desk();
  const name = String.raw`a\b $HOME \$x \\ $`;
  const { id, target } = await agent("claude", { variables: { SHOW: `\x1b]2;${name}\x07` } });
  tmux().run(["rename-session", "-t", target, name, ";", "rename-window", "-t", target, name]);
  expect(await panes.list({ withTitles: true })).toMatchObject([{ label: `${name}:${name}` }]);
  expect((await panes.find(id, "list")).screen.title).toBe(name);
  // A window that is named after the title would tell it to a list-only device.
  expect((await panes.list())[0].label).toBe(`${name}:claude`);
});

test("a socket folder that others can write to is not used", async () => {
  const { root, agent, ids } = desk();
  await agent();
  const folder = join(root, `tmux-${process.getuid()}`);
  chmodSync(folder, 0o777);
  const listed = await ids();
  chmodSync(folder, 0o700);
  expect(listed).toEqual([]);
});

test("a read gives the styled screen, the title and the cursor, and leaves copy mode on", async () => {
  const place = desk();
  const pane = await recorder(place, "keys", { variables: { SHOW: "\x1b]2;◇ Ready\x07\x1b[?25l\x1b[2m❯ é\x1b[0m" } });
  place.tmux().run(["copy-mode", "-t", pane.target]);

  const screen = await pane.terminal.read();

  expect(screen).toEqual({ ansi: pane.capture({ ansi: true }), title: "◇ Ready", cursorVisible: false });
  expect(screen.ansi).toContain("\x1b[2m❯ é");
  expect(pane.format("#{pane_in_mode}")).toBe("1");
});

test("a paste arrives whole and bracketed, also from copy mode, and the user's buffers are kept", async () => {
  const place = desk();
  const pane = await recorder(place);
  place.tmux().run(["set-buffer", "mine", ";", "copy-mode", "-t", pane.target]);
  const text = `-t %1 ; #{pane_id} "é" \\ 日本\n${"line\n".repeat(20_000)};`;

  await pane.terminal.paste("");
  await pane.terminal.paste(text);

  await pane.receives(bracketed(text));
  expect(place.tmux().run(["list-buffers", "-F", "#{buffer_sample}"])).toBe("mine\n");
});

test.each([
  ["normal", "", "\x1b["],
  ["application", "\x1b[?1h", "\x1bO"],
])("every key arrives, with arrows in %s mode", async (_, SHOW, prefix) => {
  const pane = await recorder(desk(), "keys", { variables: { SHOW } });
  for (const key of [..."0123456789", "up", "down", "left", "right", "enter", "esc", "tab", "space", "backspace"])
    await pane.terminal.press(key);
  await pane.receives(`0123456789${[..."ABDC"].map((letter) => prefix + letter).join("")}\r\x1b\t \x7f`);
});

test("nothing is copied to another pane under synchronize-panes", async () => {
  const place = desk();
  const first = await recorder(place, "first");
  const second = await recorder(place, "second", { beside: first });
  place.tmux().run(["set-option", "-w", "-t", first.target, "synchronize-panes", "on"]);

  await first.terminal.paste("a");
  await first.terminal.press("up");
  await first.terminal.press("enter");
  first.keys("z");

  await first.receives(`${bracketed("a")}\x1b[A\rz`);
  await second.receives("z");
});

test("a pane whose input is off is refused, and no buffer is left", async () => {
  const place = desk();
  const pane = await recorder(place);
  place.tmux().run(["select-pane", "-d", "-t", pane.target]);
  await expect(pane.terminal.paste("a")).rejects.toMatchObject(refusal("pane_not_ready", "select-pane -e"));
  await expect(pane.terminal.press("enter")).rejects.toMatchObject(refusal("pane_not_ready"));
  expect(place.tmux().run(["list-buffers"])).toBe("");
});

test("an agent that is stopped in the foreground is gone, and gets no key", async () => {
  const place = desk();
  // tmux wakes a pane's first process when it stops, so the agent must be a child.
  const RECORD = join(place.root, "keys");
  const CHILD = JSON.stringify([process.execPath, join(place.root, "bin/claude")]);
  const pane = await place.agent("claude", { variables: { RECORD, CHILD } });
  const { terminal } = await place.panes.find(pane.id, "run");
  place
    .tmux()
    .run(["select-pane", "-t", pane.target, "-T", "Secret", ";", "rename-window", "-t", pane.target, "Secret"]);

  const resume = suspend(pane.agentPid);
  await expect.poll(() => terminal.read().catch((error) => error.code), PATIENCE).toBe("agent_gone");
  await expect(terminal.paste("a")).rejects.toMatchObject(refusal("agent_gone"));
  expect((await place.panes.list())[0].label).toMatch(/:claude$/);

  resume();
  pane.keys("z");
  await expect.poll(() => recorded(RECORD), PATIENCE).toBe("z");
});

test("a dead pane is plain, and a closed pane or server means that the agent is gone", async () => {
  const place = desk();
  place.tmux().run(["set-option", "-g", "remain-on-exit", "on"]);
  const [dead, closed, last] = [await recorder(place), await recorder(place), await recorder(place)];

  process.kill(dead.agentPid, "SIGKILL");
  await expect.poll(() => place.ids(), PATIENCE).toEqual([closed.id, last.id]);
  await expect(place.panes.find(dead.id, "run")).rejects.toMatchObject(refusal("not_an_agent"));
  closed.close();
  await expect(closed.terminal.read()).rejects.toMatchObject(refusal("agent_gone"));
  await expect(closed.terminal.paste("a")).rejects.toHaveProperty("status", 409);
  place.tmux().kill();
  await expect(last.terminal.read()).rejects.toMatchObject(refusal("agent_gone"));
});

test("a hung server costs only its own panes, and types nothing when it wakes", async () => {
  const place = desk();
  const pane = await recorder(place);
  await place.agent("codex", { server: place.tmux("work") });
  const resume = suspend(Number(pane.format("#{pid}")));

  const failure = (promise) => promise.catch((error) => error);
  const [ids, lookup, press] = await Promise.all([
    place.ids(),
    failure(place.panes.find(pane.id, "list")),
    failure(pane.terminal.press("enter")),
  ]);
  resume();
  pane.keys("z");

  expect(ids).toEqual(["work/tmux:0"]);
  expect(lookup).toMatchObject(refusal("deadline", "tmux"));
  expect(press).toEqual(new Error(lookup.message));
  await pane.receives("z");
});
