// The first release, built from this repository's history, and what it leaves for the present one.
import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { VERSION } from "../../shared/version.ts";
import { tempFolder, writeFiles } from "../support/files.ts";
import { client, machine, productNode } from "../support/slashwire.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";

const FIRST_RELEASE = "8562417";
const PATIENTLY = { timeout: 60_000, interval: 200 };
const oldRelease = tempFolder(afterAll);

const hasHistory = spawnSync("git", ["cat-file", "-e", FIRST_RELEASE]).status === 0;
if (!hasHistory) process.stderr.write("\n*** SKIPPED: the upgrade test, which needs git's whole history. ***\n\n");

beforeAll(() => {
  const env = { ...process.env, PATH: `${dirname(productNode)}:${process.env.PATH}` };
  const archive = join(oldRelease, "source.tar");
  execFileSync("git", ["archive", "--output", archive, FIRST_RELEASE]);
  execFileSync("tar", ["-xf", archive], { cwd: oldRelease });
  execFileSync("npm", ["ci", "--include=dev"], { cwd: oldRelease, env, stdio: "pipe" });
}, 600_000);

/** One machine, with the command line of either release. */
function upgradable(files = {}) {
  const root = writeFiles(tempFolder(onTestFinished), files);
  const read = (name) => readFileSync(join(root, "state", name), "utf8");
  const before = machine(root, onTestFinished, {}, join(oldRelease, "dist/slashwire.cjs"));
  return { root, read, before, after: machine(root, onTestFinished) };
}

test.runIf(hasHistory)("its state survives the upgrade, and its host serves the new relay", async () => {
  const laptop = upgradable();
  const desk = upgradable({
    "state/config.json": { json: { command_folders: ["~/team"] } },
    "home/team/greet.md": "Greet $1",
  });
  const agent = await startStandInAgent(tmuxServer(desk.before.env, onTestFinished), desk.root);
  const oldRelay = await laptop.before.local();
  const pair = async (...args) => client(oldRelay.url, (await laptop.before.json(["pair", ...args, "--token"])).token);
  await desk.before.json(["join", (await laptop.before.json(["invite", "desk"])).link, "--allow-run"]);
  const [phone, tablet, lost] = [
    await pair("phone"),
    await pair("tablet", "--list-only", "--host", "desk"),
    await pair("lost"),
  ];
  await laptop.before.json(["revoke", "lost"]);
  const unused = (await laptop.before.json(["pair", "watch"])).link.split("#pair=")[1];

  const session = `/hosts/desk/session/${agent.id}`;
  const send = (route, body, key) => phone.post(`${session}/${route}`, body, { "idempotency-key": key });
  const greet = (who) => send("command", { command: "greet", arguments: who }, who);
  const thank = () => send("prompt", { text: "Thanks" }, "thanks");
  const deskVersion = async () => {
    const { online, version } = (await phone.get("/hosts")).body.hosts.find(({ name }) => name === "desk");
    return online && version;
  };
  const oldHost = desk.before.start(["connect"]);
  await expect.poll(deskVersion, PATIENTLY).toBe("0.1.0");
  const [greeted, thanked] = [await greet("Ada"), await thank()];
  expect([greeted.status, thanked.status]).toEqual([200, 200]);
  const members = await laptop.before.json(["status"]);
  const [config, local, audit] = [desk.read("config.json"), laptop.read("local.json"), desk.read("audit.log")];

  // The relay is upgraded first.
  await oldRelay.stop();
  await laptop.after.local(["--port", new URL(oldRelay.url).port]);
  await expect.poll(deskVersion, PATIENTLY).toBe("0.1.0");
  expect(JSON.parse(laptop.read("local.json"))).toEqual(JSON.parse(local));
  expect(await laptop.after.json(["status"])).toMatchObject({
    ...members,
    hosts: members.hosts.map(({ name }) => ({ name })),
  });
  expect((await lost.get("/hosts")).status).toBe(401);
  expect((await tablet.get(`${session}/screen`)).body.error).toBe("list_only");
  expect((await client(oldRelay.url, unused).post("/redeem", { role: "device" })).body.name).toBe("watch");

  expect((await tablet.get("/panes")).body.panes).toMatchObject([{ pane: agent.id }]);
  expect((await tablet.get(`/commands?pane=${agent.id}&surface=runner`)).body.commands).toContainEqual(
    expect.objectContaining({ name: "greet" }),
  );
  expect((await phone.get(`${session}/screen`)).status).toBe(200);
  expect((await greet("Bo")).status).toBe(200);
  expect((await phone.get(`${session}/messages`)).body.error).toBe("host_too_old");

  // Then the host.
  await oldHost.stop();
  desk.after.start(["connect"]);
  await expect.poll(deskVersion, PATIENTLY).toBe(VERSION);
  expect((await greet("Ada")).body).toMatchObject({ replayed: true, info: greeted.body.info });
  expect((await thank()).body).toMatchObject({ replayed: true, info: thanked.body.info });
  const fresh = await greet("Cy");
  expect(fresh.status, fresh.body.detail).toBe(200);
  expect(agent.submitted()).toEqual(["Greet Ada", "Thanks", "Greet Bo", "Greet Cy"]);
  expect(desk.read("config.json")).toBe(config);
  expect(desk.read("audit.log").slice(0, audit.length)).toBe(audit);
});
