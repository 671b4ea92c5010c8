// A machine's place at a relay, as it changes.
import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { becomeOwner, newSecret } from "../../agent/setup/enrol.ts";
import { startWorkerd } from "../../agent/setup/workerd.ts";
import { tempFolder } from "../support/files.ts";
import { builtFile, client } from "../support/slashwire.ts";
import { connectHost, joinHost, newMachine } from "./setup.ts";

const SCREEN = "/session/tmux:0/screen";

/** Each call is a deploy: it restarts one relay, and returns its new owner code. */
function deployments() {
  const [folder, SIGNING_SECRET] = [tempFolder(onTestFinished), newSecret()];
  let workerd;
  onTestFinished(() => workerd.stop());
  return async () => {
    await workerd?.stop();
    const secrets = { SIGNING_SECRET, OWNER_CODE: newSecret() };
    const port = Number(workerd ? new URL(workerd.url).port : 0);
    workerd = await startWorkerd({ bundle: builtFile("worker.js"), folder, port, secrets });
    return { url: workerd.url, token: secrets.OWNER_CODE };
  };
}

const ownerLink = ({ url, token }) => `${url}/#owner=${token}`;

test("a second owner with the same host name leaves an online one alone, and replaces an offline one", async () => {
  const deploy = deployments();
  const [first, twin, reinstalled] = [newMachine(), newMachine(), newMachine()];
  const { name } = await first.json(["join", ownerLink(await deploy())]);

  const code = await deploy();
  const agent = await connectHost(first);
  expect(await twin.json(["join", ownerLink(code)])).toMatchObject({ name: `${name}-2` });
  expect((await first.json(["status"])).hosts).toMatchObject([{ name, online: true }, { name: `${name}-2` }]);

  await agent.stop();
  expect(await reinstalled.json(["join", ownerLink(await deploy())])).toMatchObject({ name });
  expect((await first.run(["status"])).stderr).toContain("revoked or replaced");
});

test("a renamed machine leaves nothing under its old name", async () => {
  const deploy = deployments();
  const previous = await becomeOwner(await deploy(), { name: "old" });
  const { url, owner_token } = await becomeOwner(await deploy(), { name: "new", previous });
  expect((await client(url, owner_token).get("/members")).body).toMatchObject({
    hosts: [{ name: "new" }],
    owners: [{ name: "new" }],
  });
});

test("leave to run goes neither from one relay to the next, nor back", async () => {
  const [home, work, desk] = [newMachine(), newMachine(), newMachine()];
  const [homeRelay] = await Promise.all([home.local(), work.local()]);
  await desk.json(["allow-run", "on"]);
  await joinHost(home, desk, "desk");
  await connectHost(desk);
  expect((await homeRelay.get(`/hosts/desk${SCREEN}`)).body.error).toBe("run_not_allowed");
  expect((await desk.run(["status"])).stderr).toContain("a host but no owner");

  const moved = await desk.run(["join", (await work.json(["invite", "desk"])).link, "--allow-run"]);
  expect(moved.stdout).toContain(`has left ${homeRelay.url}`);
  expect((await homeRelay.get(`/hosts/desk${SCREEN}`)).body.error).toBe("run_not_allowed");
});

test("a second `local` that cannot start does not switch running on in the first", async () => {
  const laptop = newMachine();
  const relay = await laptop.local();
  // As after a night's sleep.
  const locks = join(laptop.root, "state/locks");
  for (const claim of readdirSync(locks)) utimesSync(join(locks, claim), 0, 0);
  expect((await laptop.run(["local", "--allow-run"])).code).toBe(1);
  expect((await relay.get(SCREEN)).body.error).toBe("run_not_allowed");
});

test("a state folder that cannot be made gets one line", async () => {
  const laptop = newMachine({ state: "a file" }, {});
  expect(await laptop.run(["allow-run", "on"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^slashwire: .*state.*\n$/),
  });
});
