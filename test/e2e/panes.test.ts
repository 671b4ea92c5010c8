import { afterAll, beforeAll, expect, test } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { startHerdr } from "../support/herdr-double.ts";
import { machine } from "../support/slashwire.ts";
import { standIn, started } from "../support/stand-in.ts";
import { tmuxServer } from "../support/tmux.ts";

const endings = [];
const onEnd = (ending) => endings.unshift(ending);
let host = {};
let api = {};

beforeAll(async () => {
  const root = writeFiles(tempFolder(onEnd), {
    "app/.claude/commands/in-app.md": "Hello",
    "web/.claude/commands/in-web.md": "Hello",
  });
  host = machine(root, onEnd);
  const [main, work] = [tmuxServer(host.env, onEnd), tmuxServer(host.env, onEnd, "work")];
  const claude = standIn(root, "bin/claude");
  await started(main.open(claude, { cwd: `${root}/app` }));
  main.open();
  await started(work.open(claude, { cwd: `${root}/web` }));

  const herdr = await startHerdr(host.env, onEnd);
  herdr.addPane({ agent: "claude", cwd: `${root}/app` });
  herdr.addPane();
  herdr.addPane({ agent: "cursor", cwd: `${root}/app` });
  (await startHerdr(host.env, onEnd, { session: "work" })).addPane({ agent: "claude", cwd: `${root}/web` });
  await (await startHerdr(host.env, onEnd, { session: "stopped" })).stop();

  api = await host.local(["--allow-run"]);
}, 60_000);

afterAll(async () => {
  for (const ending of endings) await ending();
});

const commands = (pane) => api.get(`/commands?pane=${encodeURIComponent(pane)}`);

test.each([
  ["tmux:0", "in-app"],
  ["work/tmux:0", "in-web"],
  ["acme/tmux:0", "in-app"],
  ["w1:p1", "in-app"],
  ["w1-1", "in-app"],
  ["work/w1:p1", "in-web"],
  ["acme/w1:p1", "in-app"],
])("%s lists its own folder, and is echoed as sent", async (pane, first) => {
  const { status, body } = await commands(pane);
  expect([status, body.pane, body.agent_kind, body.commands[0].name]).toEqual([200, pane, "claude", first]);
});

test.each([
  ["tmux:1", "not_an_agent"],
  ["w1:p2", "not_an_agent"],
  ["tmux:9", "pane_not_found"],
  ["w1:p9", "pane_not_found"],
  ["stopped/w1:p1", "pane_not_found"],
  ["tmux:%0", "pane_not_found"],
  ["--help", "pane_not_found"],
])("%s is 404 %s", async (pane, error) => {
  expect(await commands(pane)).toMatchObject({ status: 404, body: { error } });
});

test("a kind without a lister has an empty list", async () => {
  const { status, body } = await commands("w1:p3");
  expect([status, body]).toEqual([200, { pane: "w1:p3", agent_kind: "cursor", commands: [] }]);
});

test("a run's unknown prefix is not stripped", async () => {
  const help = (pane) => api.post(`/session/${encodeURIComponent(pane)}/command`, { command: "help" });
  expect(await help("acme/tmux:0")).toMatchObject({ status: 404, body: { error: "pane_not_found" } });
  expect((await help("work/tmux:0")).status).toBe(200);
});

test("GET /panes has every session and `here`, and `slashwire panes` has the same without `here`", async () => {
  const { panes } = (await api.get("/panes")).body;
  expect(panes.map(({ pane }) => pane)).toEqual(["w1:p1", "w1:p3", "work/w1:p1", "tmux:0", "work/tmux:0", "here"]);
  // tmux renames a window some time after its program starts.
  const withoutLabels = (list) => list.map((pane) => ({ ...pane, label: "" }));
  expect(withoutLabels((await host.json(["panes"])).panes)).toEqual(withoutLabels(panes.slice(0, -1)));
  expect((await host.run(["panes"])).stdout).toMatch(/^PANE +AGENT +STATUS +LABEL +FOLDER\nw1:p1 +claude +idle +acme /);
});
