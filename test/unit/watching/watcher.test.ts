import { expect, onTestFinished, test, vi } from "vitest";
import { Watcher } from "../../../agent/watching/watcher.ts";
import { startStandInAgent } from "../../support/stand-in-agent.ts";
import { desk } from "../panes/desk.ts";

const eventually = (read) => expect.poll(read, { timeout: 30_000 });

function listenTo(panes) {
  const watcher = new Watcher(panes);
  const changes = [];
  const letGo = watcher.listen(({ pane, before, now }) => changes.push([pane.id, before?.status, now?.status]));
  onTestFinished(letGo);
  return { watcher, changes, letGo };
}

test("it tells of an agent's appearing, asking and going, and lists what a request would", async () => {
  const { root, panes, tmux } = desk();
  tmux().open(["sleep", "600"]);
  const { watcher, changes } = listenTo(panes);
  await eventually(() => watcher.list(true)).toEqual([]);

  const agent = await startStandInAgent(tmux(), root);
  await eventually(() => changes.at(-1)?.[2]).toBe("idle");
  expect(changes[0].slice(0, 2)).toEqual([agent.id, undefined]);
  agent.openApproval();
  await eventually(() => changes).toContainEqual([agent.id, "idle", "blocked"]);
  await vi.waitFor(async () => expect(watcher.list(true)).toEqual(await panes.list({ withTitles: true })), 30_000);

  process.kill(agent.pid);
  await eventually(() => changes.at(-1)[2]).toBeUndefined();
  expect(watcher.list(true)).toEqual([]);
}, 90_000);

test("it follows Herdr's panes, with their labels", async () => {
  const { panes, herdr } = desk();
  (await herdr()).addPane({ agent: "claude" });
  const { watcher } = listenTo(panes);
  await eventually(() => watcher.list(false)).toHaveLength(1);
  expect(watcher.list(false)).toEqual(await panes.list());
}, 60_000);

test("it asks nothing once the last listener has let go", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "setInterval", "clearTimeout", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const { panes } = desk({ here: { kind: "claude", cwd: "/" } });
  const { changes, letGo } = listenTo(panes);
  await eventually(() => changes).toEqual([["here", undefined, "unknown"]]);
  expect(vi.getTimerCount()).toBeGreaterThan(0);
  letGo();
  expect(vi.getTimerCount()).toBe(0);
});

test("a window that is named after its conversation keeps that from a list without titles when a look fails", async () => {
  const screen = { ansi: "", title: "Secret plan" };
  const launch = { cwd: "/", args: [], env: {} };
  const pane = { id: "tmux:1", instance: "i", kind: "other", launch, label: "main:Secret plan", screen, terminal: {} };
  const find = vi.fn().mockResolvedValue(pane);
  const { watcher } = listenTo({ find, surveyor: () => async () => [{ id: pane.id, mark: "" }] });
  await eventually(() => watcher.list(false)?.[0].label).toBe("main:other");
  find.mockRejectedValue(new Error("tmux does not answer"));
  onTestFinished(watcher.follow(pane.id, () => {}));
  await eventually(() => watcher.sighting(pane.id).pane.screen).toBeUndefined();
  expect(watcher.list(false)[0].label).toBe("main:other");
}, 60_000);
