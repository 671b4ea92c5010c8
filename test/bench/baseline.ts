// This build against another, such as the last release: `BASELINE=path/to/dist/slashwire.cjs npm run bench -- baseline`.
import { tempFolder } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";
import { sender } from "./http.ts";
import { reportRatio } from "./report.ts";
import { medians } from "./timing.ts";
import { SIZES, writeTree } from "./trees.ts";

export const BASELINE = process.env.BASELINE;

/** Starts `slashwire local` on a machine's home and tmux server, and resolves to a way to call it. */
export async function startBuild(root, onEnd, { program = undefined, cwd = root } = {}) {
  const desk = machine(root, onEnd, { SLASHWIRE_HOME: tempFolder(onEnd) }, program);
  const relay = await desk.local(["--allow-run"], { cwd });
  const send = await sender(8_000, async (name) => (await desk.json(["pair", name, "--token"])).token);
  const call =
    (path, body = undefined) =>
    () =>
      send(relay.url + path, { body });
  return { ...relay, call };
}

export async function baseline(onEnd) {
  if (!BASELINE) return console.log("  Set BASELINE to another build's slashwire.cjs.");
  for (const size of SIZES) {
    const root = tempFolder(onEnd);
    const { launch } = writeTree(root, "claude", size);
    const ours = await startBuild(root, onEnd, { cwd: launch.cwd });
    const theirs = await startBuild(root, onEnd, { cwd: launch.cwd, program: BASELINE });
    async function compare(what, path, body = undefined, target = {}) {
      const times = await medians(
        { ours: ours.call(path, body), theirs: theirs.call(path, body) },
        { rounds: 2_000, seconds: 8 },
      );
      reportRatio(what, times.ours, times.theirs, target);
    }

    await compare(`GET /commands, ${size} files`, "/commands?pane=here&limit=5000", undefined, { atMost: 1.1 });
    if (size === 250) {
      const { id } = await startStandInAgent(tmuxServer(machine(root, onEnd).env, onEnd), root);
      await compare("the same in a tmux pane", `/commands?pane=${id}`, undefined, { atMost: 1.1 });
      await compare("GET /panes", "/panes");
      await compare("GET /screen", `/session/${id}/screen`);
      await compare("POST /prompt", `/session/${id}/prompt`, { text: "two words" });
    }
    await Promise.all([ours.stop(), theirs.stop()]);
  }
}
