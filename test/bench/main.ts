// `npm run bench [-- section…]`. SEED chooses other trees. docs/performance.md has the method.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import build from "../support/build.ts";
import { productNode } from "../support/slashwire.ts";
import { baseline } from "./baseline.ts";
import { conversation } from "./conversation.ts";
import { discovery } from "./discovery.ts";
import { files } from "./files.ts";
import { liveHerdr, liveTmux } from "./live.ts";
import { memory } from "./memory.ts";
import { measurePage, measureScrolling } from "./page.ts";
import { herdr, running, tmux } from "./panes.ts";
import { push } from "./push.ts";
import { reconnect } from "./reconnect.ts";
import { relay } from "./relay.ts";
import { report } from "./report.ts";
import { request } from "./request.ts";
import { startup } from "./startup.ts";

async function page() {
  const { toPaint, cpu, commands, browser } = await measurePage();
  report(`keystroke to paint, ${commands} commands, median`, toPaint.p50, " ms", { atMost: 16, note: browser });
  report("the same, 95th percentile", toPaint.p95, " ms");
  report("the page's own work for it, 95th percentile", cpu.p95, " ms", { atMost: 16 });
  const scrolling = await measureScrolling();
  report(`its work for a frame, scrolling ${scrolling.messages} messages, mean`, scrolling.cpu, " ms", { atMost: 16 });
}

const SECTIONS = {
  discovery,
  request,
  baseline,
  conversation,
  files,
  relay,
  reconnect,
  startup,
  memory,
  tmux,
  herdr,
  running,
  push,
  page,
  "live-tmux": liveTmux,
  "live-herdr": liveHerdr,
};

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
if (!chosen.every((name) => name in SECTIONS)) throw new Error(`The sections are ${Object.keys(SECTIONS).join(", ")}.`);

build();
const version = execFileSync(productNode, ["--version"], { encoding: "utf8" }).trim();
console.log(`${cpus().length} × ${cpus()[0].model}; slashwire on Node ${version}, the benchmark on ${process.version}`);
for (const name of chosen) {
  console.log(`\n${name}`);
  const endings = [];
  try {
    await SECTIONS[name]((ending) => endings.unshift(ending));
  } finally {
    for (const ending of endings) await ending();
  }
}
