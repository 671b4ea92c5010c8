// The ways in that the README and docs/deploying.md describe, each from a copy of the checkout and on the caller's own Node.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { client, machine, productNode } from "../support/slashwire.ts";

const env = { ...process.env, PATH: `${dirname(productNode)}:${process.env.PATH}` };
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const checkout = tempFolder(afterAll);

beforeAll(() => {
  const files = run(".", "git", "ls-files", "--cached", "--others", "--exclude-standard").trim().split("\n");
  for (const file of files.filter(existsSync)) cpSync(file, join(checkout, file));
  run(checkout, "git", "init");
  run(checkout, "git", "add", ".");
  run(checkout, "git", "-c", "user.name=test", "-c", "user.email=test@example.test", "commit", "--message=Copy");
});

/** Starts a program in a process group of its own, and resolves to the first match of `ready` in its output. */
async function start(command, options, ready) {
  const child = spawn(command[0], command.slice(1), { ...options, detached: true });
  const ended = once(child, "close");
  onTestFinished(async () => {
    process.kill(-child.pid, "SIGTERM");
    await ended;
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  await expect.poll(() => output, { timeout: 480_000, interval: 200 }).toMatch(ready);
  return ready.exec(output)[0];
}

/** The frontmatter needs the full YAML parser, so the lazily loaded libraries must be installed too. */
async function expectListing(command, cwd, variables = {}) {
  const root = tempFolder(onTestFinished);
  writeFiles(root, { "home/.claude/commands/ship.md": '---\ndescription: "Ship\n  it"\ntools: {a: [b]}\n---\n' });
  const options = { cwd, env: { ...machine(root, onTestFinished).env, ...variables } };
  const { url, token } = JSON.parse(await start(command, options, /\{"url".*\}/));
  expect((await client(url, token).get("/commands?pane=here")).body.commands[0]).toMatchObject({
    name: "ship",
    description: "Ship it",
  });
  expect(await (await fetch(url)).text()).toContain("<title>slashwire");
}

test("npm start, in a fresh clone", async () => {
  const {
    npm_config_userconfig = join(env.HOME, ".npmrc"),
    npm_config_cache = join(env.HOME, ".npm"),
    NODE_EXTRA_CA_CERTS,
  } = env;
  await expectListing(["npm", "start", "--", "--json"], checkout, {
    npm_config_userconfig,
    npm_config_cache,
    NODE_EXTRA_CA_CERTS,
  });
});

test("a tarball from npm pack in a fresh clone, installed globally", async () => {
  const [clone, prefix] = [tempFolder(onTestFinished), tempFolder(onTestFinished)];
  run(clone, "git", "clone", checkout, ".");
  run(clone, "npm", "install", "--global", "--prefix", prefix, `./${run(clone, "npm", "pack", "--silent").trim()}`);
  rmSync(clone, { recursive: true });
  await expectListing([join(prefix, "bin/slashwire"), "local", "--json"], prefix);
});

test("a git URL, installed into a project", async () => {
  const project = writeFiles(tempFolder(onTestFinished), { "package.json": "{}" });
  run(project, "npm", "install", `git+file://${checkout}`);
  await expectListing([join(project, "node_modules/.bin/slashwire"), "local", "--json"], project);
});

test("plain wrangler: a dry run, and `wrangler dev` with an owner's link", async () => {
  const [secret, code] = [crypto.randomUUID(), crypto.randomUUID()];
  run(checkout, "npm", "run", "build");
  writeFiles(checkout, { ".dev.vars": `SIGNING_SECRET=${secret}\nOWNER_CODE=${code}\n` });
  const wrangler = [process.execPath, "node_modules/wrangler/bin/wrangler.js"];
  const options = { cwd: checkout, env: { ...env, XDG_CONFIG_HOME: tempFolder(onTestFinished) } };
  expect(
    execFileSync(wrangler[0], [wrangler[1], "deploy", "--dry-run", "--secrets-file", ".dev.vars"], {
      ...options,
      encoding: "utf8",
      stdio: "pipe",
    }),
  ).toContain("env.HUB (Hub)");

  const address = ["--ip", "127.0.0.1", "--port", "0", "--inspector-port", "0"];
  const url = await start([...wrangler, "dev", ...address], options, /(?<=Ready on \S*)http:\/\/127\.0\.0\.1:\d+/);
  const root = tempFolder(onTestFinished);
  const laptop = machine(root, onTestFinished, {}, join(checkout, "dist/slashwire.cjs"));
  await laptop.json(["join", `${url}/#owner=${code}`]);
  laptop.start(["connect"]);
  const device = await laptop.json(["pair", "script", "--token"]);
  await expect
    .poll(async () => (await client(device.url, device.token).get("/panes")).body, { timeout: 60_000 })
    .toEqual({ panes: [] });
});
