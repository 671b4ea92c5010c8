import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { joinHost, newMachine, PATIENTLY } from "./setup.ts";

/** A joined machine whose service manager only records its calls, so that the real one is never touched. */
async function hostWith(manager, variables = {}) {
  const laptop = newMachine();
  const relay = await laptop.local();
  const desk = newMachine(
    { [`bin/${manager}`]: '#!/bin/sh\necho "$@" >> "{root}/calls"\n', "as-mac.cjs": AS_MAC },
    variables,
  );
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
  expect(calls().at(-1)).toBe(`load -w ${file}`);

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
