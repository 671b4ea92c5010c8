import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createOpencodeClient } from "@opencode-ai/sdk";
import { createOpencodeClient as createV2Client } from "@opencode-ai/sdk/v2";
import { expect, onTestFinished, test, vi } from "vitest";
import { lock } from "../../agent/system/lock.ts";
import { tempFolder, writeFiles } from "../support/files.ts";
import { everythingOverStdio } from "../support/mcp-servers.ts";
import { client, machine } from "../support/slashwire.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";

const PATIENCE = { timeout: 20_000, interval: 50 };
const FILES = {
  "project/.claude/commands/deploy.md": "---\ndescription: Ship it\n---\nDeploy to $ARGUMENTS",
  "project/.agents/commands/greet.md": "---\ndescription: Greet\nargument-hint: <who>\n---\nGreet $1",
};
const failure = (status, error) => ({ status, body: { error } });

async function desk(mcp_servers = {}) {
  const root = writeFiles(tempFolder(onTestFinished), { ...FILES, "state/config.json": { json: { mcp_servers } } });
  const computer = machine(root, onTestFinished);
  const tmux = tmuxServer(computer.env, onTestFinished);
  const agent = await startStandInAgent(tmux, root);
  const auditPath = join(root, "state/audit.log");
  const audited = () =>
    readFileSync(auditPath, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  async function pair(relay, ...args) {
    return client(relay.url, (await computer.json(["pair", ...args, "--token"])).token);
  }
  return { computer, tmux, agent, session: `/session/${agent.id}`, auditPath, audited, pair };
}

test("each sort of command, and a prompt, reaches the pane and the audit log", async () => {
  const { computer, agent, session, auditPath, audited, pair } = await desk({ everything: everythingOverStdio() });
  const relay = await computer.local(["--allow-run"]);
  const phone = await pair(relay, "phone");
  const sources = async (query) =>
    (await phone.get(`/commands?pane=${agent.id}${query}`)).body.commands.map(({ source }) => source);
  expect(await sources("&surface=runner")).toEqual(expect.arrayContaining(["command", "workspace", "mcp", "reserved"]));
  expect(new Set(await sources(""))).toEqual(new Set(["command", "builtin"]));

  for (const command of ["deploy", "greet", "args-prompt", "help"]) {
    expect(await phone.post(`${session}/command`, { command, arguments: "Zürich" })).toMatchObject({ status: 200 });
  }
  await phone.post(`${session}/prompt`, { text: "Thanks, Zürich" });
  expect(await phone.post(`${session}/command`, { command: "logout" })).toMatchObject({
    status: 404,
    body: { error: "command_not_found", detail: "Command not found: logout" },
  });

  expect(agent.submitted()).toEqual(["/deploy Zürich", "Greet Zürich", "What's weather in Zürich?", "Thanks, Zürich"]);
  expect(audited()).toMatchObject([
    ...["deploy", "greet", "args-prompt", "help", null].map((name) => ({
      device: "phone",
      pane: agent.id,
      name,
      outcome: "ok",
    })),
    { name: null, outcome: "command_not_found" },
  ]);
  expect(statSync(auditPath).mode & 0o777).toBe(0o600);
  expect(readFileSync(auditPath, "utf8") + relay.output.stderr).not.toContain("Zürich");
});

test("a host that does not allow running, and a list-only device, get 403", async () => {
  const { computer, agent, session, pair } = await desk();
  const relay = await computer.local();
  const tryAll = (device) =>
    Promise.all([
      device.post(`${session}/command`, { command: "greet" }),
      device.post(`${session}/prompt`, { text: "hello" }),
      device.post(`${session}/keys`, { key: "esc" }),
      device.get(`${session}/screen`),
    ]);
  expect(await tryAll(relay)).toMatchObject(Array(4).fill(failure(403, "run_not_allowed")));
  await relay.stop();

  const viewer = await pair(await computer.local(["--allow-run"]), "viewer", "--list-only");
  expect(await tryAll(viewer)).toMatchObject(Array(4).fill(failure(403, "list_only")));
  expect(await viewer.get(`/command?pane=${agent.id}`)).toMatchObject({ status: 200 });
  expect(agent.bytesReceived()).toBe(0);
});

test("an approval is answered only through its screen's revision", async () => {
  const { computer, agent, session } = await desk();
  const relay = await computer.local(["--allow-run"]);
  agent.openApproval();
  await expect.poll(async () => (await relay.get(`${session}/screen`)).body.status, PATIENCE).toBe("blocked");
  expect(await relay.post(`${session}/command`, { command: "greet" })).toMatchObject(failure(409, "dialog_open"));
  expect(await relay.post(`${session}/keys`, { key: "1", revision: "old" })).toMatchObject(
    failure(409, "stale_revision"),
  );
  expect(await relay.post(`${session}/prompt`, { text: "x", instance: "old" })).toMatchObject(
    failure(409, "stale_instance"),
  );
  expect(agent.bytesReceived()).toBe(0);

  const { revision } = (await relay.get(`${session}/screen`)).body;
  expect(await relay.post(`${session}/keys`, { key: "3", revision })).toMatchObject({ status: 200 });
  await expect.poll(agent.answers, PATIENCE).toEqual(["No"]);
});

test("a key types once, at the same time or after a restart", async () => {
  const { computer, agent, session, pair } = await desk();
  const relay = await computer.local(["--allow-run"]);
  const { token } = await pair(relay, "phone");
  const send = ({ url }, who) =>
    client(url, token).post(`${session}/command`, { command: "greet", arguments: who }, { "idempotency-key": "one" });

  const replies = await Promise.all([send(relay, "Ada"), send(relay, "Ada"), send(relay, "Ada")]);
  expect(replies.map(({ body }) => body.replayed).sort()).toEqual([true, true, undefined]);
  await relay.stop();

  const restarted = await computer.local(["--allow-run"]);
  const { body } = await send(restarted, "Ada");
  expect(body).toMatchObject({ info: replies[0].body.info, replayed: true, parts: [{ text: "Command executed" }] });
  expect(await send(restarted, "Bo")).toMatchObject(failure(409, "idempotency_conflict"));
  expect(agent.submitted()).toEqual(["Greet Ada"]);
});

test("a request whose device is revoked while it waits is never typed", async () => {
  const { computer, agent, session, audited, pair } = await desk();
  const phone = await pair(await computer.local(["--allow-run"]), "phone");
  vi.stubEnv("SLASHWIRE_HOME", computer.env.SLASHWIRE_HOME);
  const releasePane = await lock(agent.id, new AbortController().signal);
  const reply = phone.post(`${session}/prompt`, { text: "Too late" }, { "idempotency-key": "one" });
  // The host locks the request's key, and then waits for the pane.
  await expect.poll(() => readdirSync(join(computer.root, "state/locks")).length, PATIENCE).toBeGreaterThan(1);
  await computer.json(["revoke", "phone"]);
  releasePane();

  expect(await reply).toMatchObject(failure(401, "unauthorized"));
  await expect.poll(audited, PATIENCE).toMatchObject([{ device: "phone", outcome: "unauthorized" }]);
  expect(agent.bytesReceived()).toBe(0);
});

test("a request that expires while the host is stopped is never typed", { timeout: 120_000 }, async () => {
  const { computer, agent, session, audited } = await desk();
  const relay = await computer.local(["--allow-run"]);
  relay.child.kill("SIGSTOP");
  onTestFinished(() => void relay.child.kill("SIGCONT"));
  expect(await relay.post(`${session}/prompt`, { text: "Too late" })).toMatchObject(failure(504, "deadline"));
  relay.child.kill("SIGCONT");

  await expect.poll(audited, PATIENCE).toMatchObject([{ outcome: expect.stringMatching(/deadline|link_lost/) }]);
  expect(agent.bytesReceived()).toBe(0);
});

test("OpenCode's own clients list and run commands", async () => {
  const { computer, tmux, agent } = await desk();
  const { url, token } = await computer.local(["--allow-run"]);
  const options = { baseUrl: url, headers: { authorization: `Bearer ${token}` }, throwOnError: true };
  const [bare, inFolder] = [options, { ...options, directory: agent.project }].map((each) =>
    createOpencodeClient(each),
  );
  const v2 = createV2Client({ ...options, directory: agent.project });

  for (const sdk of [bare, inFolder, v2]) {
    const { data } = await sdk.command.list();
    expect(data).toContainEqual({
      name: "greet",
      description: "Greet",
      source: "command",
      template: "",
      hints: ["$ARGUMENTS"],
    });
    expect(data.map(({ name }) => name)).toContain("deploy");
  }

  const { data } = await inFolder.session.command({
    path: { id: agent.id },
    body: { command: "greet", arguments: "Ada" },
  });
  expect(data).toMatchObject({
    info: { sessionID: agent.id, role: "assistant", path: { cwd: agent.project } },
    parts: [{ type: "text", text: expect.stringContaining("Greet Ada") }],
  });
  await v2.session.command({ sessionID: `default/${agent.id}`, command: "greet", arguments: "Bo" });
  expect(agent.submitted()).toEqual(["Greet Ada", "Greet Bo"]);

  const missing = (id, command) =>
    bare.session.command({ path: { id }, body: { command, arguments: "" }, throwOnError: false });
  expect(await missing(agent.id, "nope")).toMatchObject({
    response: { status: 404 },
    error: { error: "command_not_found" },
  });
  expect(await missing("tmux:99", "greet")).toMatchObject({
    response: { status: 404 },
    error: { error: "pane_not_found" },
  });

  // With a second project, only the client's directory tells which one is meant.
  const folder = "süß & 100% other";
  writeFiles(computer.root, { [`${folder}/.claude/commands/other.md`]: "Other" });
  const { project } = await startStandInAgent(tmux, computer.root, { folder });
  const ownNames = async (sdk) =>
    (await sdk.command.list()).data.map(({ name }) => name).filter((name) => ["deploy", "other"].includes(name));
  const elsewhere = [createOpencodeClient, createV2Client].map((create) => create({ ...options, directory: project }));
  expect(await Promise.all([bare, inFolder, ...elsewhere].map(ownNames))).toEqual([
    [],
    ["deploy"],
    ["other"],
    ["other"],
  ]);
});

test("slashwire run needs no relay, and takes turns with other processes", async () => {
  const { computer, agent, audited } = await desk();
  const people = ["Ada", "Bo", "Cy"];
  const replies = await Promise.all(people.map((who) => computer.json(["run", agent.id, `/Greet: ${who}`])));
  expect(replies).toMatchObject(people.map((who) => ({ parts: [{ text: expect.stringContaining(`Greet ${who}`) }] })));
  expect(agent.submitted().sort()).toEqual(people.map((who) => `Greet ${who}`));
  expect(audited()).toMatchObject(Array(3).fill({ device: null, name: "greet", outcome: "ok" }));

  expect((await computer.run(["run", agent.id, "/help"])).stdout).toContain("/greet <who> - Greet\n");
  expect(await computer.run(["run", agent.id, "/nope"])).toMatchObject({
    code: 1,
    stderr: "slashwire: Command not found: nope\n",
  });
  expect(await computer.run(["run", agent.id, "hello"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("slash command"),
  });
});
