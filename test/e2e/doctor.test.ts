import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startHerdr } from "../support/herdr-double.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";
import { connectHost, joinHost, newMachine } from "./setup.ts";

async function examine(machine) {
  const { code, stdout } = await machine.run(["doctor", "--json"]);
  const failures = JSON.parse(stdout).findings.filter(({ state }) => state === "fail");
  expect(code).toBe(failures.length > 0 ? 1 : 0);
  return failures.map(({ subject, fix }) => `${subject}: ${fix}`);
}

test("it follows a host from joining to being revoked, without disturbing its link", { timeout: 120_000 }, async () => {
  const [laptop, desk] = [newMachine(), newMachine()];
  const relay = await laptop.local();
  expect(await examine(laptop)).toEqual([]);

  await joinHost(laptop, desk, "desk");
  expect(await examine(desk)).toEqual([expect.stringMatching(/^host agent: .*service install/)]);
  const host = await connectHost(desk);
  expect(await examine(desk)).toEqual([]);
  expect(host.output.stderr).not.toContain("disconnected");

  await laptop.json(["revoke", "desk"]);
  expect(await examine(desk)).toEqual([expect.stringMatching(/^token: .*slashwire join/)]);
  await relay.stop();
  expect(await examine(desk)).toEqual([expect.stringMatching(/^relay: .*network/)]);
});

test("it reports a broken or exposed config and an old Herdr", async () => {
  expect(await examine(newMachine({ "state/config.json": "{" }))).toEqual([expect.stringMatching(/^config: Correct/)]);

  const desk = newMachine({ "state/config.json": "{}" });
  chmodSync(join(desk.root, "state/config.json"), 0o644);
  await startHerdr(desk.env, onTestFinished, { version: "0.7.5" });
  expect(await examine(desk)).toEqual([expect.stringContaining("chmod 600"), expect.stringContaining("0.8.2")]);
});

test("it names each skipped file and why", async () => {
  const desk = newMachine({
    "home/.claude/commands/ship.md": "The user's",
    ".claude/commands/ship.md": "The project's",
    "home/.gemini/commands/bad.toml": 'description = "x"\nprompt = ',
  });
  const { stdout } = await desk.run(["doctor"]);
  expect(stdout).toContain(`${desk.root}/.claude/commands/ship.md\n        shadowed: `);
  expect(stdout).toContain(`${desk.root}/home/.gemini/commands/bad.toml:2\n        broken: `);
});

/** As macOS treats a service. */
const DENY_DOCUMENTS = `
const fs = require("node:fs");
const { readdirSync } = fs;
fs.readdirSync = (path, options) => {
  if (path.includes("/Documents/")) throw Object.assign(new Error("Operation not permitted"), { code: "EPERM" });
  return readdirSync(path, options);
};`;

test("a folder that only the host agent is denied is in its listing, and fails here", {
  timeout: 120_000,
}, async () => {
  const laptop = newMachine();
  const desk = newMachine({ "deny.cjs": DENY_DOCUMENTS, "Documents/shop/.claude/commands/ship.md": "Ship it" });
  const relay = await laptop.local();
  await joinHost(laptop, desk, "desk");
  const agent = await startStandInAgent(tmuxServer(desk.env, onTestFinished), desk.root, { folder: "Documents/shop" });
  desk.env.NODE_OPTIONS = `--require ${desk.root}/deny.cjs`;
  await connectHost(desk);
  delete desk.env.NODE_OPTIONS;

  const folder = join(agent.project, ".claude/commands");
  for (const surface of ["pane", "runner"]) {
    expect((await relay.get(`/hosts/desk/commands?pane=${agent.id}&surface=${surface}`)).body.denied).toContain(folder);
  }
  expect(await desk.run(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(`fail  host agent's access: It is denied .*${folder}`),
  });
});
