// Whole processes, from spawn to exit.
import { execFileSync } from "node:child_process";
import { tempFolder } from "../support/files.ts";
import { builtFile, machine, productNode } from "../support/slashwire.ts";
import { reportRatio } from "./report.ts";
import { medians } from "./timing.ts";
import { KINDS, writeTree } from "./trees.ts";

export async function startup(onEnd) {
  async function measure(what, args, { kind = "claude", size = 22, atMost = 2 } = {}) {
    const root = tempFolder(onEnd);
    const options = { cwd: writeTree(root, kind, size).launch.cwd, env: machine(root, onEnd).env };
    const node =
      (...words) =>
      () =>
        execFileSync(productNode, words, options);
    const times = await medians(
      { empty: node("-e", "0"), ours: node(builtFile("slashwire.cjs"), ...args) },
      { seconds: 4 },
    );
    reportRatio(`${what}, against node -e 0`, times.ours, times.empty, { atMost: atMost ?? undefined });
  }

  await measure("--help", ["--help"]);
  await measure("list, claude, 22 files", ["list"]);
  for (const kind of KINDS) await measure(`list, ${kind}, 250 files`, ["list", "--agent", kind], { kind, size: 250 });
  await measure("list, claude, 2500 files", ["list"], { size: 2_500, atMost: null });
  await measure("panes", ["panes"], { atMost: null });
}
