import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../support/files.ts";
import { startHerdr } from "../support/herdr-double.ts";
import { client } from "../support/slashwire.ts";
import { connectHost, joinHost, newMachine, ownNames, PATIENTLY } from "./setup.ts";

const LISTING = "/commands?pane=w1:p1";

/** A machine whose pane w1:p1 has one command, named after it. */
async function machineWithPane(owner, name) {
  const host = newMachine();
  writeFiles(host.root, { [`project/.claude/commands/on-${name}.md`]: "A command" });
  (await startHerdr(host.env, onTestFinished)).addPane({ agent: "claude", cwd: join(host.root, "project") });
  await joinHost(owner, host, name);
  return { ...host, process: await connectHost(host) };
}

test("two hosts with one pane id, through revoking and a relay restart", { timeout: 120_000 }, async () => {
  const laptop = newMachine();
  const relay = await laptop.local();
  await machineWithPane(laptop, "desk");
  const attic = await machineWithPane(laptop, "attic");
  const pair = async (...args) => {
    const { url, token } = await laptop.json(["pair", ...args, "--token"]);
    return client(url, token);
  };
  const [script, lost] = [await pair("script", "--host", "desk", "--list-only"), await pair("lost", "--host", "attic")];

  expect(ownNames(await relay.get(`/hosts/desk${LISTING}`))).toEqual(["on-desk"]);
  expect(ownNames(await relay.get(`/hosts/attic${LISTING}`))).toEqual(["on-attic"]);
  expect(ownNames(await lost.get(LISTING))).toEqual(["on-attic"]);
  expect(await relay.get(LISTING)).toMatchObject({
    status: 409,
    body: { hosts: expect.arrayContaining(["attic", "desk"]) },
  });

  await laptop.json(["revoke", "lost"]);
  expect((await lost.get(LISTING)).status).toBe(401);
  await laptop.json(["revoke", "attic"]);
  const revoked = { code: 1, stderr: expect.stringContaining("was revoked") };
  expect(await attic.process.ended).toMatchObject(revoked);

  const { link } = await laptop.json(["invite", "cellar"]);
  const members = async () => {
    const { hosts, ...rest } = await laptop.json(["status"]);
    return { ...rest, hosts: hosts.map(({ name, online }) => ({ name, online })) };
  };
  const before = await members();
  expect(before.devices).toEqual([
    { name: "local-client", list_only: false, host: null },
    { name: "script", list_only: true, host: "desk" },
  ]);

  await relay.stop("SIGKILL");
  await expect.poll(async () => (await laptop.run(["status"])).stderr, PATIENTLY).toContain("no running relay");
  await laptop.local(["--port", new URL(relay.url).port]);

  await expect.poll(members, PATIENTLY).toEqual(before);
  expect(ownNames(await script.get(LISTING))).toEqual(["on-desk"]);
  expect((await lost.get(LISTING)).status).toBe(401);
  expect(await attic.run(["connect"])).toMatchObject(revoked);
  expect(await newMachine().json(["join", link])).toMatchObject({ name: "cellar", allow_run: false });
  expect(await newMachine().run(["join", link])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("was used"),
  });
});

test("pair prints a QR code, and invite the lines to paste", async () => {
  const laptop = newMachine();
  await laptop.local();
  const pair = await laptop.run(["pair", "phone"]);
  expect(pair.stdout).toMatch(/^█{30,}\n[\s\S]*\/#pair=sw1\./);
  expect(pair.stderr).toContain("a phone cannot reach");
  expect((await laptop.run(["invite", "desk"])).stdout).toMatch(
    /npm install --global .*\n {2}slashwire setup '.*#join=.*'/,
  );
});
