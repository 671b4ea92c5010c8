// GET /messages through the Worker, on generated records. Each agent is a stand-in process in a real tmux pane.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { KINDS } from "../../agent/kinds/registry.ts";
import { tempFolder, writeFiles } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";
import { tmuxServer } from "../support/tmux.ts";
import { BASELINE, startBuild } from "./baseline.ts";
import { report, reportRatio } from "./report.ts";
import { medians } from "./timing.ts";

const PAGES_BACK = 40;

/** It shows what it is told once its record, which may need its pid, has been written. */
const STAND_IN = `
const fs = require("node:fs");
process.stdin.setRawMode(true).resume();
process.on("SIGUSR2", () => {
  const { title = "", screen = "", holdsOpen } = JSON.parse(fs.readFileSync(process.env.SHOW, "utf8"));
  if (holdsOpen) fs.readSync(fs.openSync(holdsOpen.path, "r"), Buffer.alloc(holdsOpen.offset));
  process.stdout.write("\\x1b[2J\\x1b[H\\x1b]0;" + title + "\\x07" + screen);
});`;

const megabytesOf = ({ pid }) => Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1_024;

async function openPane(tmux, root, kind, megabytes) {
  const [home, cwd, show] = ["home", "project", "show.json"].map((name) => join(root, `${megabytes}`, name));
  for (const folder of [home, cwd]) mkdirSync(folder, { recursive: true });
  const pane = tmux.open([process.execPath, join(root, "bin", kind)], { cwd, variables: { HOME: home, SHOW: show } });
  await pause(1_000);
  const { writeRecord } = await import(`./records/${kind}.ts`);
  writeFiles("/", { [show]: { json: await writeRecord({ home, cwd, pid: pane.pid, megabytes }) } });
  process.kill(pane.pid, "SIGUSR2");
  await pause(300);
  return `/session/${pane.id}`;
}

export async function conversation(onEnd) {
  for (const { name: kind } of KINDS) {
    const root = writeFiles(tempFolder(onEnd), { [`bin/${kind}`]: STAND_IN });
    const tmux = tmuxServer(machine(root, onEnd).env, onEnd);
    const [small, large] = [await openPane(tmux, root, kind, 1), await openPane(tmux, root, kind, 200)];
    const host = await startBuild(root, onEnd);
    const other = BASELINE ? await startBuild(root, onEnd, { program: BASELINE }) : host;

    async function page(path) {
      const body = JSON.parse(await host.call(path)());
      if (body.messages.length !== 50) throw new Error(`${kind} gave ${body.messages.length} messages: ${body.reason}`);
      return body;
    }
    await page(`${small}/messages`);
    const before = megabytesOf(host.child);
    let older = `${large}/messages`;
    await page(older);
    const memory = megabytesOf(host.child) - before;
    for (let back = 0; back < PAGES_BACK; back++) older = `${large}/messages?before=${(await page(older)).before}`;

    const times = await medians({
      small: host.call(`${small}/messages`),
      large: host.call(`${large}/messages`),
      older: host.call(older),
      screen: other.call(`${small}/screen`),
    });
    reportRatio(`${kind}: 200 MB against 1 MB`, times.large, times.small, { atMost: 1.5 });
    reportRatio(`${kind}: 200 MB against ${BASELINE ? "the baseline's " : ""}GET /screen`, times.large, times.screen, {
      atMost: 1.5,
    });
    reportRatio(`${kind}: ${PAGES_BACK} pages back against the newest`, times.older, times.large, { atMost: 1.5 });
    report(`${kind}: memory for the 200 MB record`, memory, " MB", { atMost: 20 });
    await Promise.all([host.stop(), other.stop()]);
    tmux.kill();
    rmSync(join(root, "200"), { recursive: true });
  }
}
