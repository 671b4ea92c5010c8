import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectHost, connections, joinHost, newMachine, PATIENTLY } from "./setup.ts";

/** Records its calls, and answers for systemctl and launchctl alike. With a file `crashes`, the job has no process. */
const MANAGER = `#!/bin/sh
cd "{root}"
case "$*" in
  *is-active*|print*)
    [ -e loaded ] || { echo inactive; exit 3; }
    if [ -e crashes ]; then echo activating; elif [ "$1" = print ]; then echo "  pid = 1"; else echo active; fi
    exit ;;
  *"enable --now"*|bootstrap*) [ -e refuses ] && { echo "No bus" >&2; exit 5; }; touch loaded ;;
  *disable*|bootout*) rm -f loaded ;;
esac
echo "$@" >> calls
`;

/** A joined machine with a stand-in for its service manager, so that the real one is never touched. */
async function hostWith(manager, variables = {}) {
  const laptop = newMachine();
  const relay = await laptop.local();
  const desk = newMachine({ [`bin/${manager}`]: MANAGER, "as-mac.cjs": AS_MAC }, variables);
  chmodSync(join(desk.root, "bin", manager), 0o755);
  desk.env.PATH = `${desk.root}/bin:${desk.env.PATH}`;
  desk.env.SLASHWIRE_HOME = join(desk.root, 'my "100%" $tate & <more>');
  await joinHost(laptop, desk, "desk");
  return { laptop, relay, desk, calls: () => readFileSync(join(desk.root, "calls"), "utf8").trim().split("\n") };
}
const AS_MAC = 'Object.defineProperty(process, "platform", { value: "darwin" });';

test.runIf(process.platform === "linux")("the systemd unit is valid, started, and removed again", async () => {
  const { desk, calls } = await hostWith("systemctl");
  const { file } = await desk.json(["service", "install"]);
  expect(file).toBe(join(desk.root, "home/.config/systemd/user/slashwire.service"));
  expect(calls().slice(-2)).toEqual(["--user daemon-reload", "--user enable --now slashwire.service"]);

  const env = { ...desk.env, XDG_RUNTIME_DIR: join(desk.root, "run") };
  mkdirSync(env.XDG_RUNTIME_DIR);
  expect(spawnSync("systemd-analyze", ["--user", "verify", file], { env, encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
  const parsed = execFileSync("systemd-analyze", ["--user", "verify", file], {
    env: { ...env, SYSTEMD_LOG_LEVEL: "debug" },
    encoding: "utf8",
    stdio: "pipe",
  });
  expect(parsed).toContain(`Environment: SLASHWIRE_HOME=${desk.env.SLASHWIRE_HOME}\n`);
  expect(parsed).toContain(`Environment: PATH=${desk.root}/bin:`);

  await desk.json(["service", "uninstall"]);
  expect(calls().at(-1)).toBe("--user disable --now slashwire.service");
  expect(existsSync(file)).toBe(false);
});

test("the launchd agent connects with its own environment alone, and is not restarted once revoked", async () => {
  const { laptop, relay, desk, calls } = await hostWith("launchctl", { NODE_OPTIONS: "--require ./as-mac.cjs" });
  const { file } = await desk.json(["service", "install"]);
  const domain = `gui/${process.getuid()}`;
  const target = `${domain}/slashwire.host`;
  expect(calls()).toEqual([`bootout ${target}`, `enable ${target}`, `bootstrap ${domain} ${file}`]);

  const toJson = "import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
  const job = JSON.parse(execFileSync("python3", ["-c", toJson], { input: readFileSync(file) }));
  expect(job.KeepAlive).toEqual({ SuccessfulExit: false });
  const [program, ...args] = job.ProgramArguments;
  const child = spawn(program, args, { env: { HOME: desk.env.HOME, ...job.EnvironmentVariables }, cwd: "/" });
  const exit = once(child, "exit");
  onTestFinished(() => void child.kill());

  await expect.poll(async () => (await relay.get("/hosts/desk/panes")).status, PATIENTLY).toBe(200);
  await laptop.json(["revoke", "desk"]);
  expect((await exit)[0]).toBe(0);
});

test.for([
  ["systemctl", 'Object.defineProperty(process, "platform", { value: "linux" });'],
  ["launchctl", AS_MAC],
])("a job that %s takes, and that does not stay up, is a failure", async ([manager, platform]) => {
  const relay = { url: "https://relay.example", name: "desk", host_token: "token" };
  const files = {
    [`bin/${manager}`]: MANAGER,
    "as.cjs": platform,
    crashes: "",
    "state/config.json": { json: { relay } },
  };
  const desk = newMachine(files, { NODE_OPTIONS: "--require ./as.cjs" });
  chmodSync(join(desk.root, "bin", manager), 0o755);
  desk.env.PATH = `${desk.root}/bin:${desk.env.PATH}`;
  expect(await desk.run(["service", "install"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("does not stay up"),
  });
});

test("`connect` beside the service is refused, and the service waits for a `connect` that came first", async () => {
  const { relay, desk } = await hostWith("systemctl");
  const first = await connectHost(desk);
  expect(await desk.run(["connect"])).toMatchObject({ code: 1, stderr: expect.stringContaining("already running") });
  const service = desk.start(["connect", "--supervised"]);
  await expect.poll(() => service.output.stderr, PATIENTLY).toContain(" waiting ");
  expect(first.output.stderr).not.toContain("disconnected");
  expect((await relay.get("/hosts/desk/panes")).status).toBe(200);

  await first.stop();
  await expect.poll(() => connections(service), PATIENTLY).toBe(1);
});

test.runIf(process.platform === "linux")(
  "setup joins, does without a service manager, and takes its link twice",
  async () => {
    const { laptop, relay, desk } = await hostWith("systemctl");
    writeFileSync(join(desk.root, "refuses"), "");
    const { link } = await laptop.json(["invite", "attic"]);
    const attic = async () => (await relay.get("/hosts")).body.hosts.find(({ name }) => name === "attic");

    const { stdout } = await desk.run(["setup", link]);
    expect(stdout).toMatch(/no terminal to ask in.*No bus.*in the background.*attic is online/s);
    expect(await attic()).toMatchObject({ online: true, can_run: false });
    expect(await desk.run(["setup", link, "--allow-run"])).toMatchObject({ code: 0 });
    await expect.poll(attic, PATIENTLY).toMatchObject({ online: true, can_run: true });

    await desk.json(["service", "uninstall"]);
    await expect.poll(attic, PATIENTLY).toMatchObject({ online: false });
  },
);
