import { join } from "node:path";
import { expect, test } from "vitest";
import { ApiError } from "../../../shared/errors.ts";
import { PATIENCE, recorded, standIn, started } from "../../support/stand-in.ts";
import { desk, READERS, refusal } from "./desk.ts";

async function withHerdr(options = {}, deskOptions = {}) {
  const place = desk(deskOptions);
  return { ...place, double: await place.herdr(options) };
}

test("the list has Herdr's agent panes with its labels and statuses, known kinds or not", async () => {
  const { panes, double } = await withHerdr();
  double.addPane({ agent: "claude", cwd: "/app", status: "done", label: "the API" });
  double.addPane();
  double.addPane({ agent: "cursor", cwd: "/web", status: "a new status" });
  double.addPane({ agent: "claude", processes: [{ argv: ["claude", "-p", "hi"] }] });

  const { instance } = await panes.find("w1:p1", "run");
  expect(await panes.list()).toEqual([
    {
      pane: "w1:p1",
      instance,
      agent_kind: "claude",
      agent_name: "Claude",
      cwd: "/app",
      label: "the API",
      status: "done",
    },
    {
      pane: "w1:p3",
      instance: expect.any(String),
      agent_kind: "cursor",
      cwd: "/web",
      label: "acme",
      status: "unknown",
    },
  ]);
  expect(await panes.find("w1:p3", "list")).toMatchObject({ kind: "cursor", launch: { cwd: "/web", env: {} } });
  await expect(panes.find("w1:p2", "list")).rejects.toMatchObject(refusal("not_an_agent"));
  await expect(panes.find("w1:p4", "list")).rejects.toMatchObject(refusal("not_an_agent"));
});

test("a lookup makes all its calls before any is answered, and an alias gives the real id", async () => {
  const { panes, double } = await withHerdr();
  double.addPane({ agent: "claude" });
  expect((await panes.find("w1-1", "run")).id).toBe("w1:p1");

  const asked = () => new Set(double.requests.map(({ method }) => method));
  const methods = asked();
  double.requests.length = 0;
  Object.assign(double, { stuck: true, replies: { ping: "" } });
  await expect(panes.find("w1:p1", "run")).rejects.toThrow();
  await expect.poll(asked, PATIENCE).toEqual(methods);
});

test("when the process cannot be seen, Herdr's fields give the agent's own folder and arguments", async () => {
  const { env, panes, double } = await withHerdr();
  const server = { argv: ["node", "mcp.js"], cwd: "/server" };
  const codex = { argv: ["codex", "-C", "sub", "-m", "x"], cwd: "/app" };
  double.addPane({ agent: "codex", foregroundCwd: "/server", processes: [{ argv: ["sh"] }, server, codex] });
  double.addPane({ agent: "claude", processes: [{ name: "2.1.358", argv0: "claude", cwd: "/mac" }] });
  double.addPane({ agent: "claude", cwd: "/shell", foregroundCwd: "/front", processes: [] });

  const launchOf = async (id) => (await panes.find(id, "list")).launch;
  expect(await launchOf("w1:p1")).toMatchObject({ cwd: "/app/sub", args: ["-m", "x"], env: { HOME: env.HOME } });
  expect(await launchOf("w1:p2")).toMatchObject({ cwd: "/mac", args: [] });
  expect(await launchOf("w1:p3")).toMatchObject({ cwd: "/front" });
});

test.each(READERS)("behind a real terminal, the %s reader has the process's own launch", async (reader) => {
  const { root, panes, double, agent, hiddenTmux, ids } = await withHerdr({}, { reader });
  const variables = { HOME: join(root, "other home"), RECORD: join(root, "keys") };
  const tmuxPane = await agent("claude", { server: hiddenTmux(), args: ["-c"], cwd: root, variables });
  double.addPane({ agent: "claude", cwd: "/stale", tmuxPane });

  const {
    launch,
    process: { pid },
    terminal,
  } = await panes.find("w1:p1", "run");
  await terminal.paste("é\n");
  await terminal.press("enter");

  expect(await ids()).toEqual(["w1:p1"]);
  expect(launch).toMatchObject({ cwd: root, args: ["-c"], env: { HOME: variables.HOME } });
  expect((await terminal.read()).ansi).toContain(`started ${pid}`);
  await expect.poll(() => recorded(variables.RECORD), PATIENCE).toBe("\x1b[200~é\n\x1b[201~\r");
});

test("nothing reaches the shell while Herdr's label outlives the agent", async () => {
  const { root, panes, double, hiddenTmux } = await withHerdr();
  const tmuxPane = hiddenTmux().open(["bash", "--norc", "-i"]);
  const pane = double.addPane({ agent: "claude", tmuxPane });
  tmuxPane.type(`${standIn(root, "bin/claude").join(" ")}\r`);
  const pid = await started(tmuxPane);
  const before = await panes.find(pane.id, "run");

  process.kill(pid, "SIGKILL");
  await expect.poll(() => tmuxPane.format("#{pane_current_command}"), PATIENCE).toBe("bash");
  const after = await panes.find(pane.id, "run");

  for (const { terminal } of [before, after]) {
    await expect(terminal.read()).rejects.toMatchObject(refusal("agent_gone"));
    await expect(terminal.paste("a")).rejects.toMatchObject(refusal("agent_gone"));
  }
  expect(pane.inputs).toEqual([]);
});

test("a terminal reads only what is visible, and types only through send_input", async () => {
  const { panes, double } = await withHerdr();
  const pane = double.addPane({ agent: "claude", screen: "\x1b[2m❯\x1b[0m", title: "Ready" });
  const { terminal } = await panes.find("w1-1", "run");
  double.requests.length = 0;

  await terminal.paste("/review ");
  await terminal.press("esc");
  const writes = double.requests.splice(0).filter(({ method }) => method.startsWith("pane.send"));
  expect(writes.map(({ method, params }) => [method, params])).toEqual([
    ["pane.send_input", { pane_id: "w1:p1", text: "/review " }],
    ["pane.send_input", { pane_id: "w1:p1", keys: ["esc"] }],
  ]);
  expect(await terminal.read()).toEqual({ ansi: pane.screen, title: "Ready" });
  expect(double.requests.find(({ method }) => method === "pane.read").params.source).toBe("visible");
});

test("a pane that the desk has scrolled back is read at its live screen, and left as it is", async () => {
  const { panes, double } = await withHerdr();
  const pane = double.addPane({ agent: "claude", screen: "live" });
  const { terminal } = await panes.find(pane.id, "run");
  for (const scrolledTo of ["old", "older", undefined]) {
    pane.scrolledTo = scrolledTo;
    expect((await terminal.read()).ansi).toBe("live");
  }
  expect(pane.inputs).toEqual([]);
});

test("a read that Herdr sleeps on is asked again, and a write never is", async () => {
  const { panes, double } = await withHerdr({ penalty: false });
  const pane = double.addPane({ agent: "claude", screen: "live" });
  const { terminal } = await panes.find(pane.id, "run");
  const received = [];
  double.penalty = ({ method }) => received.push(method);

  await terminal.read();
  await terminal.press("enter");

  expect(received.filter((method) => method === "pane.read").length).toBeGreaterThan(1);
  expect(pane.inputs).toEqual([{ keys: ["enter"] }]);
});

test.each([
  ["replaced", (pane) => Object.assign(pane, { processes: [{ pid: 20_000_000, argv: ["claude"] }] })],
  ["suspended", (pane) => Object.assign(pane, { processes: [{ argv: ["zsh"] }] })],
  ["in a restored pane of the same id", (pane) => Object.assign(pane, { terminalId: "term_new" })],
  ["in a closed pane", (pane) => pane.close()],
  ["in a stopped session", (_, double) => double.stop()],
])("an agent that is %s is gone", async (_, change) => {
  const { panes, double } = await withHerdr();
  const pane = double.addPane({ agent: "claude" });
  const { terminal } = await panes.find(pane.id, "run");
  await change(pane, double);
  await expect(terminal.read()).rejects.toMatchObject(refusal("agent_gone"));
});

test("an old server is listed and read, but never typed into", async () => {
  const { panes, double, ids } = await withHerdr({ version: "0.8.1" });
  const pane = double.addPane({ agent: "claude", screen: "hello" });
  const { terminal } = await panes.find(pane.id, "run");

  expect((await terminal.read()).ansi).toBe("hello");
  await expect(terminal.paste("a")).rejects.toMatchObject(refusal("pane_not_ready", "0.8.2"));
  await expect(terminal.press("esc")).rejects.toMatchObject(refusal("pane_not_ready", "0.8.1"));
  expect(pane.inputs).toEqual([]);

  double.replies["pane.process_info"] = '{"id":"","error":{"code":"invalid_request","message":"invalid request: "}}\n';
  expect(await ids()).toEqual([pane.id]);
});

test("a stuck server costs only its own panes, and a write to it may have typed", async () => {
  const { panes, double, herdr, ids } = await withHerdr();
  const pane = double.addPane({ agent: "claude" });
  (await herdr({ session: "work" })).addPane({ agent: "pi" });
  const { terminal } = await panes.find(pane.id, "run");
  double.stuck = true;

  const failure = (promise) => promise.catch((error) => error);
  const [listed, lookup, write] = await Promise.all([
    ids(),
    failure(panes.find(pane.id, "list")),
    failure(terminal.paste("a")),
  ]);

  expect(listed).toEqual(["work/w1:p1"]);
  expect(lookup).toMatchObject(refusal("deadline", "Herdr"));
  expect(write.message).toBe(lookup.message);
  expect(write).not.toBeInstanceOf(ApiError);
});

test.each([
  ["without a reply", ""],
  ["not JSON", "hello\n"],
  ["not as expected: pane", '{"id":"1","result":{"pane":7}}\n'],
  ["too large", "x".repeat(9 * 1024 * 1024)],
  ["shutting down", '{"id":"1","error":{"code":"server_unavailable","message":"shutting down"}}\n'],
])("a bad reply is reported as %s", async (complaint, reply) => {
  const { panes } = await withHerdr({ replies: { "pane.get": reply } });
  await expect(panes.find("w1:p1", "list")).rejects.toThrow(complaint);
});

test("XDG_CONFIG_HOME moves the sockets, and HERDR_SOCKET_PATH the default one unless it is a named session's", async () => {
  const { root, host, herdr, ids } = desk();
  host.XDG_CONFIG_HOME = join(root, "xdg");
  const work = await herdr({ session: "work" });
  const elsewhere = await herdr({ socket: join(root, "elsewhere.sock") });
  for (const double of [work, elsewhere]) double.addPane({ agent: "claude" });

  host.HERDR_SOCKET_PATH = work.socket;
  expect(await ids()).toEqual(["work/w1:p1"]);
  host.HERDR_SOCKET_PATH = elsewhere.socket;
  expect(await ids()).toEqual(["w1:p1", "work/w1:p1"]);
});
