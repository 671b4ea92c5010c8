import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tempFolder, writeFiles } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";
import { canMount, smallDisk } from "../support/small-disk.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";

test.runIf(canMount).each(["fill", "makeReadOnly"])("after %s, nothing is typed but a stop", async (spoil) => {
  const [root, disk] = [tempFolder(onTestFinished), await smallDisk(onTestFinished)];
  const owner = machine(root, onTestFinished);
  const relay = await owner.local();
  const desk = machine(root, onTestFinished, { SLASHWIRE_HOME: disk.path });
  await desk.json(["join", (await owner.json(["invite", "desk"])).link, "--allow-run"]);
  // The next line needs a new block.
  writeFiles(disk.path, { "audit.log": `${" ".repeat(4_000)}\n` });
  const agent = await startStandInAgent(tmuxServer(desk.env, onTestFinished), root);
  const { output } = desk.start(["connect"]);
  await expect.poll(() => output.stderr, { timeout: 30_000 }).toContain("connected");
  const post = (route, body) => relay.post(`/hosts/desk/session/${agent.id}/${route}`, body);

  const undo = await disk[spoil]();
  expect((await post("prompt", { text: "hello" })).body).toEqual({
    error: "command_failed",
    detail: expect.stringMatching(/cannot write its records, so it typed nothing/),
  });
  expect(agent.bytesReceived()).toBe(0);
  agent.openApproval();
  await expect.poll(agent.pane.capture, { timeout: 30_000 }).toContain("Do you want");
  expect((await post("keys", { key: "esc" })).status).toBe(200);
  expect(agent.answers()).toEqual(["Cancelled"]);

  await undo();
  expect((await post("prompt", { text: "hello" })).status).toBe(200);
  expect(JSON.parse(readFileSync(join(disk.path, "audit.log"), "utf8"))).toMatchObject({
    action: "prompt",
    outcome: "ok",
  });
});
