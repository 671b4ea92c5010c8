// The ways in that the README and docs/deploying.md describe, each from a copy of the checkout and on the caller's own Node.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import net from "node:net";
import { dirname, join } from "node:path";
import { parse } from "smol-toml";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { writeRecord } from "../bench/records/opencode.ts";
import { tempFolder, writeFiles } from "../support/files.ts";
import { hasHerdr, herdrServer } from "../support/herdr-server.ts";
import { listen } from "../support/network.ts";
import { client, machine, productNode } from "../support/slashwire.ts";
import { standIn, started } from "../support/stand-in.ts";
import { tmuxServer } from "../support/tmux.ts";

const SLOWLY = { timeout: 120_000, interval: 1_000 };
const env = { ...process.env, PATH: `${dirname(productNode)}:${process.env.PATH}` };
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const checkout = tempFolder(afterAll);

/** A machine has a home of its own, and still needs the caller's way to a registry. */
const NPM_SETTINGS = {
  npm_config_userconfig: join(env.HOME, ".npmrc"),
  npm_config_cache: join(env.HOME, ".npm"),
  ...Object.fromEntries(
    Object.entries(env).filter(([name]) =>
      /^(npm_config_(userconfig|cache|registry)|NODE_EXTRA_CA_CERTS|(https|no)_proxy)$/i.test(name),
    ),
  ),
};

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
async function expectListing(command, cwd) {
  const root = tempFolder(onTestFinished);
  writeFiles(root, { "home/.claude/commands/ship.md": '---\ndescription: "Ship\n  it"\ntools: {a: [b]}\n---\n' });
  const options = { cwd, env: machine(root, onTestFinished, NPM_SETTINGS).env };
  const { url, token } = JSON.parse(await start(command, options, /\{"url".*\}/));
  expect((await client(url, token).get("/commands?pane=here")).body.commands[0]).toMatchObject({
    name: "ship",
    description: "Ship it",
  });
  expect(await (await fetch(url)).text()).toContain("<title>slashwire");
  return { hasFetched: existsSync(join(root, "state/packages")) };
}

test("npm start, in a fresh clone", async () => {
  expect(await expectListing(["npm", "start", "--", "--json"], checkout)).toEqual({ hasFetched: false });
});

describe("a tarball from npm pack in a fresh clone, installed globally", () => {
  const prefix = tempFolder(afterAll);
  const program = join(prefix, "bin/slashwire");
  const newMachine = () => machine(tempFolder(onTestFinished), onTestFinished, NPM_SETTINGS, program);
  const fetched = ({ root }, name) => readdirSync(join(root, "state/packages", name));

  beforeAll(() => {
    const clone = join(prefix, "clone");
    run(prefix, "git", "clone", checkout, clone);
    run(clone, "npm", "install", "--global", "--prefix", prefix, `./${run(clone, "npm", "pack", "--silent").trim()}`);
    rmSync(clone, { recursive: true });
  }, 600_000);

  test("takes under 15 MB", () => {
    expect(Number.parseInt(run(prefix, "du", "-sk", "."), 10) * 1024).toBeLessThan(15_000_000);
  });

  test("has every library that is loaded lazily", () => {
    const source = readFileSync("agent/system/libraries.ts", "utf8");
    const names = [...source.matchAll(/load\("(.+?)"\)/g)].map(([, name]) => name);
    expect(names.sort()).toEqual(Object.keys(manifest.dependencies));
  });

  test("carries the licences of what is bundled", () => {
    const text = readFileSync(join(prefix, "lib/node_modules/slashwire/dist/LICENSES.txt"), "utf8");
    for (const name of ["commander", "hono", "preact"])
      expect(text).toMatch(new RegExp(`== ${name} .*\n\n[^=]*Copyright`));
  });

  test("fetches workerd, and lists", async () => {
    expect(await expectListing([program, "local", "--json"], prefix)).toEqual({ hasFetched: true });
  });

  test("says when it is offline, survives a stopped fetch, and needs the registry only once", async () => {
    const desk = newMachine();
    const online = { ...desk.env };
    async function useRegistry(server) {
      const npm_config_registry = `http://127.0.0.1:${await listen(server, onTestFinished)}`;
      Object.assign(desk.env, {
        npm_config_registry,
        npm_config_cache: join(desk.root, "cache"),
        no_proxy: "127.0.0.1",
      });
    }
    const goOffline = () => useRegistry(net.createServer((socket) => socket.resetAndDestroy()));

    await goOffline();
    expect(await desk.run(["local"])).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/^Fetching workerd .*\n.*cannot reach its registry/),
    });

    const silent = net.createServer();
    await useRegistry(silent);
    const waiting = desk.start(["local"]);
    await once(silent, "connection");
    await waiting.stop();
    expect(fetched(desk, "workerd")).toEqual([]);

    delete desk.env.npm_config_registry;
    Object.assign(desk.env, online);
    await (await desk.local()).stop();
    await goOffline();
    expect((await desk.local()).output.stderr).not.toContain("Fetching");
  });

  test("reads OpenCode's database, on an old Node after a fetch that no request waits for or repeats", async () => {
    const desk = newMachine();
    const { title } = await writeRecord({ home: desk.env.HOME, cwd: desk.root, megabytes: 0.1 });
    const variables = { SHOW: `\x1b]0;${title}\x07` };
    const pane = tmuxServer(desk.env, onTestFinished).open(standIn(desk.root, "bin/opencode"), { variables });
    await started(pane);
    async function messages() {
      const { stdout, stderr } = await desk.run(["messages", pane.id]);
      return stdout + stderr;
    }

    if (run(".", productNode, "-p", "Boolean(process.getBuiltinModule?.('node:sqlite'))").trim() === "false") {
      const online = { ...desk.env };
      const registry = net.createServer((socket) => socket.resetAndDestroy());
      Object.assign(desk.env, {
        npm_config_registry: `http://127.0.0.1:${await listen(registry, onTestFinished)}`,
        npm_config_cache: join(desk.root, "cache"),
        no_proxy: "127.0.0.1",
      });
      expect(await messages()).toContain("is fetching");
      await expect.poll(messages, SLOWLY).toContain("cannot reach its registry");

      delete desk.env.npm_config_registry;
      Object.assign(desk.env, online);
      expect(await messages()).toContain("cannot reach its registry");
      const attempt = "state/packages/@photostructure/sqlite/attempt.json";
      writeFiles(desk.root, { [attempt]: { json: { time: 0, reason: "It failed long ago." } } });
    }
    await expect.poll(messages, SLOWLY).toContain("> Look at case 0");
  });

  test("two deploys at once both get wrangler", async () => {
    const desk = newMachine();
    const deploy = () => desk.run(["deploy", "--dry-run", "--json"], { node: process.execPath });
    const success = { code: 0, stdout: '{"dry_run":true}\n' };
    expect(await Promise.all([deploy(), deploy()])).toMatchObject([success, success]);
    expect(fetched(desk, "wrangler")).toEqual([manifest.devDependencies.wrangler]);
  });
});

test("a git URL, installed into a project", async () => {
  const project = writeFiles(tempFolder(onTestFinished), { "package.json": "{}" });
  run(project, "npm", "install", `git+file://${checkout}`);
  await expectListing([join(project, "node_modules/.bin/slashwire"), "local", "--json"], project);
});

test("a git URL, installed globally, which `invite` then prints", async () => {
  const prefix = tempFolder(onTestFinished);
  const install = ["npm", "install", "--global", "--install-links"];
  run(prefix, ...install, "--prefix", prefix, `git+file://${checkout}`);
  const laptop = machine(tempFolder(onTestFinished), onTestFinished, NPM_SETTINGS, join(prefix, "bin/slashwire"));
  await laptop.local();
  expect((await laptop.run(["invite", "desk"])).stdout).toContain(`${install.join(" ")} 'git+file://${checkout}'`);
});

test.runIf(hasHerdr("plugin"))("the Herdr plugin starts the host agent with Herdr, and pairs a phone", async () => {
  const [command, ...args] = parse(readFileSync("herdr-plugin.toml", "utf8")).build[0].command;
  run(checkout, command, ...args);
  const newMachine = () =>
    machine(tempFolder(onTestFinished), onTestFinished, {}, join(checkout, "dist/slashwire.cjs"));
  const [laptop, desk] = [newMachine(), newMachine()];
  const relay = await laptop.local();
  // The desk stands for a machine that has deployed.
  await desk.json(["join", (await laptop.json(["invite", "desk"])).link]);
  const state = (root, name) => JSON.parse(readFileSync(join(root, "state", name), "utf8"));
  const { owner_token } = state(laptop.root, "local.json").relay;
  writeFiles(desk.root, {
    "state/config.json": { json: { relay: { ...state(desk.root, "config.json").relay, owner_token } } },
  });

  const first = await herdrServer(desk.env, onTestFinished);
  first.run(["plugin", "link", checkout]);
  await first.kill();
  const herdr = await herdrServer(desk.env, onTestFinished);
  await expect.poll(async () => (await relay.get("/hosts/desk/panes")).status, SLOWLY).toBe(200);

  herdr.open();
  herdr.run(["plugin", "action", "invoke", "slashwire.pair"]);
  const newestPane = () => JSON.parse(herdr.run(["pane", "list"])).result.panes.at(-1).pane_id;
  const screen = () => herdr.run(["pane", "read", newestPane(), "--source", "visible"]);
  await expect.poll(screen, SLOWLY).toContain("[y/N]");
  herdr.run(["pane", "send-text", newestPane(), "y\r"]);
  await expect.poll(screen, SLOWLY).toMatch(/█.*#pair=.*Press Enter to close/s);
  expect(state(desk.root, "config.json").allow_run).toBe(true);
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
