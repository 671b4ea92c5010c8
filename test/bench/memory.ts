// The resident memory of `slashwire connect`, above that of a Node process that does nothing.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { tempFolder, writeFiles } from "../support/files.ts";
import { startHerdr } from "../support/herdr-double.ts";
import { machine, productNode } from "../support/slashwire.ts";
import { sender } from "./http.ts";
import { startHub } from "./hub.ts";
import { report } from "./report.ts";
import { writeTree } from "./trees.ts";

const REQUESTS = 100_000;
const CALLERS = 4;

const megabytes = ({ pid }) => Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`])) / 1_024;

export async function memory(onEnd) {
  const hub = await startHub(onEnd);
  const root = writeFiles(tempFolder(onEnd), { "state/config.json": { json: { relay: hub.enrolment } } });
  const { launch } = writeTree(root, "claude", 22);
  const desk = machine(root, onEnd);
  const herdr = await startHerdr(desk.env, onEnd, { penalty: false });
  const pane = herdr.addPane({ agent: "claude", cwd: launch.cwd });

  const empty = spawn(productNode, ["-e", "setInterval(() => {}, 60_000)"], { env: desk.env });
  onEnd(() => empty.kill());
  const { child: host } = desk.start(["connect"]);
  await once(host.stderr, "data");
  // V8 gives back the garbage of the start after about ten idle seconds.
  await pause(15_000);
  const above = () => megabytes(host) - megabytes(empty);
  report("idle", above(), " MB", { atMost: 30, note: `above ${Math.round(megabytes(empty))} MB` });

  const get = await sender(REQUESTS, hub.pair);
  async function serve(count) {
    const call = async () => {
      for (let sent = 0; sent < count / CALLERS; sent++)
        await get(`${hub.url}/commands?pane=${pane.id}`, { gzip: true });
    };
    await Promise.all(Array.from({ length: CALLERS }, call));
    return above();
  }
  const halfway = await serve(REQUESTS / 2);
  const after = await serve(REQUESTS / 2);
  report(`after ${REQUESTS} listings of 22 files`, after, " MB", { atMost: 50 });
  report("growth over the second half of them", after - halfway, " MB");
}
