// How long a host takes to come back, once a stopped relay listens again.
import { EventEmitter, once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { startHub } from "./hub.ts";
import { report } from "./report.ts";

const OUTAGES_MS = [0, 100, 500, 1_000, 2_000, 3_000, 4_000, 5_000];

export async function reconnect(onEnd) {
  const hub = await startHub(onEnd);
  const host = new EventEmitter();
  hub.connect({ onWelcome: () => host.emit("welcome") });
  await once(host, "welcome");

  const waits = [];
  for (const outage of OUTAGES_MS) {
    await hub.stop();
    await pause(outage);
    const welcome = once(host, "welcome");
    await hub.start();
    const listening = performance.now();
    await welcome;
    waits.push(performance.now() - listening);
  }
  report(`the slowest of ${waits.length} returns`, Math.max(...waits) / 1_000, " s", { atMost: 2 });
}
