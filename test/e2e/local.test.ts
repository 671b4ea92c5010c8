import { execFileSync, execSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../support/files.ts";
import { listen } from "../support/network.ts";
import { client } from "../support/slashwire.ts";
import { newMachine, ownNames, PATIENTLY } from "./setup.ts";

const HERE = "/commands?pane=here";
const processesUsing = (folder) =>
  execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(folder));

test("a file is in the very next listing, first, and gone once deleted", async () => {
  const laptop = newMachine({ "home/.claude/commands/alpha.md": "A user's command" });
  const relay = await laptop.local();
  expect(ownNames(await relay.get(HERE))).toEqual(["alpha"]);

  writeFiles(laptop.root, { ".claude/commands/ship.md": "---\ndescription: Ship it\nargument-hint: [env]\n---\n" });
  const { body } = await relay.get(HERE);
  expect(body).toMatchObject({ pane: "here", agent_kind: "claude" });
  expect(body.commands[0]).toEqual({
    name: "ship",
    description: "Ship it",
    argument_hint: "[env]",
    source: "command",
    scope: "project",
  });

  rmSync(join(laptop.root, ".claude/commands/ship.md"));
  expect(ownNames(await relay.get(HERE))).toEqual(["alpha"]);
});

test("the curl line that it prints works, and so does its page link", async () => {
  const laptop = newMachine({ ".claude/commands/ship.md": "Ship it" });
  const { output } = laptop.start(["local"]);
  await expect.poll(() => output.stdout, PATIENTLY).toContain("--allow-run");

  const reply = execSync(/curl .*/.exec(output.stdout)[0], { env: laptop.env, stdio: "pipe" });
  expect(JSON.parse(reply).commands[0].name).toBe("ship");
  const [, url, invitation] = /(\S+)\/#pair=(\S+)/.exec(output.stdout);
  expect((await client(url, invitation).post("/redeem", { role: "device" })).status).toBe(200);
});

test("a large reply is gzipped once, and only for a caller that accepts it", async () => {
  const files = Array.from({ length: 600 }, (_, index) => [`.claude/commands/c${index}.md`, `Command number ${index}`]);
  const relay = await newMachine(Object.fromEntries(files)).local();
  const [gzipped, plain] = [await relay.get(HERE), await relay.get(HERE, { "accept-encoding": "identity" })];
  expect([gzipped.headers.get("content-encoding"), plain.headers.get("content-encoding")]).toEqual(["gzip", null]);
  expect(gzipped.body).toEqual(plain.body);
  expect(plain.body.commands).toHaveLength(500);
  expect(ownNames(await relay.get(`${HERE}&limit=5000`))).toHaveLength(600);
});

test("it keeps its port and tokens, in private files, and logs none", async () => {
  const laptop = newMachine();
  const first = await laptop.local();
  const { code, stderr } = await first.stop();
  expect(code).toBe(0);
  expect(stderr).not.toContain("sw1.");
  expect(statSync(join(laptop.root, "state/local.json")).mode & 0o777).toBe(0o600);

  const { output } = laptop.start(["local", "--json"]);
  await expect.poll(() => output.stdout, PATIENTLY).toBe(`${JSON.stringify({ url: first.url, token: first.token })}\n`);
  expect((await first.get(HERE)).status).toBe(200);
});

test.for(["SIGINT", "SIGTERM", "SIGKILL"])("%s leaves no process behind", async (signal) => {
  const laptop = newMachine();
  const relay = await laptop.local();
  expect(processesUsing(laptop.root)).not.toEqual([]);
  await relay.stop(signal);
  await expect.poll(() => processesUsing(laptop.root), PATIENTLY).toEqual([]);
  expect((await (await laptop.local()).get(HERE)).status).toBe(200);
});

test("it refuses a second start, a busy port and an unknown kind, and says why", async () => {
  const laptop = newMachine();
  const port = String(await listen(net.createServer(), onTestFinished));
  const failure = (text) => ({ code: 1, stdout: "", stderr: expect.stringContaining(text) });
  expect(await laptop.run(["local", "--port", port])).toEqual(failure(`Port ${port} is in use`));
  expect(await laptop.run(["local", "--agent", "emacs"])).toEqual(failure("claude, codex"));

  const relay = await laptop.local();
  expect(await laptop.run(["local", "--port", "0"])).toEqual(failure("already running"));
  expect((await relay.get(HERE)).status).toBe(200);
});

test("allow-run reaches a running host, and --allow-run lasts for one start", async () => {
  const laptop = newMachine();
  const canRun = async (relay) => (await relay.get("/hosts")).body.hosts[0].can_run;
  const first = await laptop.local(["--allow-run"]);
  expect(await canRun(first)).toBe(true);
  await first.stop();

  const relay = await laptop.local();
  const screen = async () => (await relay.get("/session/tmux:9/screen")).body.error;
  expect([await canRun(relay), await screen()]).toEqual([false, "run_not_allowed"]);
  await laptop.json(["allow-run", "on"]);
  expect(await screen()).toBe("pane_not_found");
  await expect.poll(() => canRun(relay), PATIENTLY).toBe(true);
  await laptop.json(["allow-run", "off"]);
  expect(await screen()).toBe("run_not_allowed");
});

test("it leaves a deployment's credentials alone, and stores no listing", async () => {
  const config = JSON.stringify({
    format: 1,
    relay: { url: "https://relay.example", name: "a", host_token: "h", owner_token: "o" },
  });
  const laptop = newMachine({ "state/config.json": config, ".claude/commands/ship.md": "An unmistakable description" });
  const relay = await laptop.local();
  await relay.get(HERE);
  await relay.stop();

  expect(readFileSync(join(laptop.root, "state/config.json"), "utf8")).toBe(config);
  const stored = readdirSync(join(laptop.root, "state"), { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  expect(stored.some(({ name }) => name.endsWith(".sqlite"))).toBe(true);
  for (const file of stored)
    expect(readFileSync(join(file.parentPath, file.name), "latin1")).not.toContain("unmistakable");
});
