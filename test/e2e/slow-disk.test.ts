import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { client, machine } from "../support/slashwire.ts";
import { canStallMounts, stallMount } from "../support/stalled-mount.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";
import { connectHost, joinHost, newMachine, PATIENTLY } from "./setup.ts";

const names = ({ body }) => body.commands.map(({ name }) => name);

async function openDesk(files = {}) {
  const root = writeFiles(tempFolder(onTestFinished), { "sound/.claude/commands/ship.md": "Ship", ...files });
  const desk = machine(root, onTestFinished);
  const tmux = tmuxServer(desk.env, onTestFinished);
  const [relay, sound, slow] = await Promise.all([
    desk.local(["--allow-run"]),
    startStandInAgent(tmux, root, { folder: "sound" }),
    startStandInAgent(tmux, root, { folder: "slow" }),
  ]);
  return { root, desk, tmux, relay, sound, slow };
}

describe.runIf(canStallMounts)("a stalled mount", () => {
  test("costs only its own pane's commands, is named, and keeps nothing from stopping", async () => {
    const { root, desk, tmux, relay, sound, slow } = await openDesk();
    const folder = join(root, "slow/.claude/commands");
    stallMount(folder, onTestFinished);
    // Looking for agents follows the script of any Node process.
    tmux.open([process.execPath, "-e", "setInterval(() => {}, 1e6)", join(folder, "script")]);

    let hasFailed = false;
    const stalled = Array.from({ length: 20 }, () => relay.get(`/commands?pane=${slow.id}`));
    const directories = Array.from({ length: 12 }, (_, index) => relay.get(`/command?directory=${folder}/${index}`));
    stalled.push(relay.post(`/session/${slow.id}/command`, { command: "anything" }));
    const doctor = desk.run(["doctor"]);
    void Promise.race(stalled).then(() => (hasFailed = true));

    expect(names(await relay.get(`/commands?pane=${sound.id}`))).toContain("ship");
    expect(hasFailed).toBe(false);
    expect((await relay.get("/panes")).body.panes.map(({ pane }) => pane)).toContain(slow.id);
    expect((await relay.post(`/session/${slow.id}/keys`, { key: "esc" })).status).toBe(200);
    expect(hasFailed, "Esc waited for the command before it").toBe(false);
    expect((await relay.post(`/session/${slow.id}/prompt`, { text: "hello" })).status).toBe(200);
    expect((await relay.post(`/session/${sound.id}/command`, { command: "ship" })).status).toBe(200);

    const named = { status: 504, body: { error: "deadline", detail: expect.stringContaining(folder) } };
    for (const reply of await Promise.all([...stalled, ...directories])) expect(reply).toMatchObject(named);
    expect(await relay.post(`/session/${slow.id}/command`, { command: "anything" })).toMatchObject(named);
    expect(await doctor).toMatchObject({ code: 1, stdout: expect.stringContaining(`Reading ${folder}`) });
    expect((await relay.stop()).stderr).toContain("disk_stalled");
  });

  test("that holds an MCP server's program costs only that server's prompts", async () => {
    const { root, relay, sound } = await openDesk();
    const mcp_servers = { docs: { command: join(root, "mount/server") } };
    stallMount(join(root, "mount"), onTestFinished);
    writeFiles(root, { "state/config.json": { json: { mcp_servers } } });
    expect(names(await relay.get(`/commands?pane=${sound.id}&surface=runner`))).toContain("ship");
    expect((await relay.stop()).stderr).toContain("mcp_server_failed");
  });

  test("does not keep a revoked host from ending", async () => {
    const [owner, host] = [newMachine(), newMachine()];
    const relay = await owner.local();
    await joinHost(owner, host, "desk");
    const { child } = await connectHost(host);
    stallMount(join(host.root, "mount"), onTestFinished);
    await relay.get("/hosts/desk/command");
    const blocked = relay.get(`/hosts/desk/command?directory=${host.root}/mount/folder`);
    await relay.get("/hosts/desk/command");
    await owner.json(["revoke", "desk"]);
    await blocked;
    await expect.poll(() => child.exitCode ?? child.signalCode, PATIENTLY).not.toBe(null);
  });

  test("is listed again once it answers", async () => {
    const { root, relay, sound, slow } = await openDesk({ "slow/.claude/commands/back.md": "Back" });
    const end = stallMount(join(root, "slow/.claude/commands"), onTestFinished);
    const blocked = relay.get(`/commands?pane=${slow.id}`);
    await relay.get(`/commands?pane=${sound.id}`);
    end();
    expect((await blocked).status).toBe(200);
    expect(names(await relay.get(`/commands?pane=${slow.id}`))).toContain("back");
  });
});

test("a device that asks during another's flood of large listings does not wait for all of it", async () => {
  const files = Array.from({ length: 2_000 }, (_, index) => [`slow/.claude/commands/c${index}.md`, "Text"]);
  const { desk, relay, slow } = await openDesk(Object.fromEntries(files));
  const { url, token } = await desk.json(["pair", "phone", "--token"]);
  let served = 0;
  const flood = Array.from({ length: 100 }, () => relay.get(`/commands?pane=${slow.id}&limit=1`).then(() => served++));
  await flood[5];
  expect((await client(url, token).get(`/commands?pane=${slow.id}`)).status).toBe(200);
  expect(served).toBeLessThan(80);
  await Promise.all(flood);
});
