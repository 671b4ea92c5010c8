// A state folder that cannot be written.
import { chownSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { canMount, smallDisk } from "../support/small-disk.ts";
import { connectHost, joinHost, newMachine, PATIENTLY } from "./setup.ts";

const findings = async (machine) => JSON.parse((await machine.run(["doctor", "--json"])).stdout).findings;
/** Whether a request that needs `run` gets as far as looking for its pane. */
async function mayRun(relay, prefix = "") {
  const { body } = await relay.get(`${prefix}/session/tmux:99/screen`);
  expect(["pane_not_found", "run_not_allowed"]).toContain(body.error);
  return body.error === "pane_not_found";
}

async function switchOff(machine) {
  const { code, stdout, stderr } = await machine.run(["allow-run", "off", "--json"]);
  expect(code).toBe(0);
  const { marker } = JSON.parse(stdout);
  onTestFinished(() => rmSync(marker, { force: true }));
  return { marker, stderr };
}

async function machineOnSmallDisk() {
  const disk = await smallDisk(onTestFinished);
  return { disk, desk: newMachine({}, { SLASHWIRE_HOME: disk.path }) };
}

describe.runIf(canMount)("on a real file system", () => {
  test.for([
    ["full", "fill", "Free some space", /until `slashwire allow-run on`\.\n.*ENOSPC/],
    ["read-only", "makeReadOnly", "Mount that disk", /at a restart.*\n.*EROFS/],
  ])("that is %s, allow-run works and doctor fails", { timeout: 120_000 }, async ([, spoil, fix, notice]) => {
    const { disk, desk } = await machineOnSmallDisk();
    const laptop = newMachine();
    const relay = await laptop.local();
    await joinHost(laptop, desk, "desk");
    await desk.json(["allow-run", "on"]);
    await connectHost(desk);
    const repair = await disk[spoil]();

    const { marker, stderr } = await switchOff(desk);
    expect(stderr).toMatch(notice);
    expect(await mayRun(relay, "/hosts/desk")).toBe(false);
    const shown = async () => (await relay.get("/hosts")).body.hosts.find(({ name }) => name === "desk").can_run;
    await expect.poll(shown, PATIENTLY).toBe(false);

    const doctor = await desk.run(["doctor"]);
    expect(doctor).toMatchObject({ code: 1, stdout: expect.stringMatching(`fail  state: .*\n +${fix}`) });
    expect(doctor.stdout).toContain(marker);

    await desk.json(["allow-run", "on"]);
    expect(await mayRun(relay, "/hosts/desk")).toBe(true);

    await switchOff(desk);
    await repair();
    expect(await mayRun(relay, "/hosts/desk")).toBe(false);
    expect(await desk.json(["allow-run", "off"])).toEqual({ allow_run: false });
    expect(JSON.parse(readFileSync(join(disk.path, "config.json"), "utf8")).allow_run).toBe(false);
    expect([existsSync(marker), readdirSync(disk.path).sort()]).toEqual([false, ["config.json", "locks"]]);
  });

  test("with room for half the config, the config stays whole", async () => {
    const { disk, desk } = await machineOnSmallDisk();
    const text = JSON.stringify({ command_folders: ["x".repeat(8_000)] });
    writeFileSync(join(disk.path, "config.json"), text);
    await disk.fill(4096);
    expect(await desk.run(["allow-run", "on"])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/config.json: ENOSPC/),
    });
    expect(readFileSync(join(disk.path, "config.json"), "utf8")).toBe(text);
    expect(readdirSync(disk.path).sort()).toEqual(["config.json", "filler"]);
  });

  test.runIf(process.getuid() === 0)("another user's marker is ignored, and does not stand in the way", async () => {
    const { disk, desk } = await machineOnSmallDisk();
    await desk.json(["allow-run", "on"]);
    await disk.makeReadOnly();
    const { marker } = await switchOff(desk);
    chownSync(marker, 12345, 12345);
    expect(JSON.stringify(await findings(desk))).not.toContain("kept off");
    expect((await switchOff(desk)).marker).not.toBe(marker);
  });
});

test("allow-run off outlasts the repair of a broken config, and `local --allow-run` lifts it for itself alone", async () => {
  const desk = newMachine({ "state/config.json": '{"allow_run": true' });
  const path = join(desk.root, "state/config.json");
  await switchOff(desk);
  writeFileSync(path, '{"allow_run": true}');
  expect(await mayRun(await desk.local(["--allow-run"]))).toBe(true);
  expect(JSON.parse(readFileSync(path, "utf8")).allow_run).toBe(false);
});

test.for([
  ["audit.log", { directory: true }],
  ["locks", "a file"],
  ["runs", "a file"],
])("doctor fails when %s cannot be written", async ([name, content]) => {
  expect(await findings(newMachine({ [`state/${name}`]: content }))).toContainEqual(
    expect.objectContaining({ subject: "state", state: "fail", detail: expect.stringContaining(`state/${name} `) }),
  );
});
