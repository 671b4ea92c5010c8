// Steady traffic to many hosts, while everything between a device and a pane fails in turn.
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { VERDICT_WINDOW_MS } from "../../shared/frames.ts";
import { LIST_DEADLINE_MS } from "../../shared/limits.ts";
import { startHost } from "./host.ts";
import { startRelay } from "./relay.ts";
import { check, choices, figure, finish, short, tally, times, until } from "./scenario.ts";
import { traffic } from "./traffic.ts";

const [REQUESTS, HOSTS, STAGES] = short ? [2_000, 10, 2] : [20_000, 50, 8];
const DEVICES = 5;
const BATCH = 10;
const BATCH_EVERY_MS = 60;
/** On a slow machine the rate drops, so that errors come from the faults and not from the load. */
const MAX_WAITING = 32;
const REQUESTS_PER_FAULT = 100;
const SLOW_FAULTS = ["half-open links", "long stalls"];
const QUICK_FAULTS = ["kills", "brief stalls", "kills"];
/** workerd evicts an object that has been idle for 10 s. */
const LULL_MS = 11_000;

const { below, oneIn, pick } = choices(2);
const relay = await startRelay();
const devices = await Promise.all(times(DEVICES, (index) => relay.enrol("device", `device-${index}`)));
const hosts = [];
while (hosts.length < HOSTS) hosts.push(await startHost(relay, `host-${hosts.length}`));
const requests = traffic(relay, devices);
const healthy = new Set(hosts);
const caused = [];
const pending = [];
let hostFaults = 0;

const stallFor = (ms) => async (host) => {
  const resume = host.stall();
  await pause(ms);
  resume();
};

const HOST_FAULTS = {
  async kills(host) {
    await host.kill();
    await pause(500 + below(1_500));
    host.launch();
  },
  "brief stalls": stallFor(VERDICT_WINDOW_MS + 500),
  "long stalls": stallFor(LIST_DEADLINE_MS + 1_000),
  /** The old link stays silent until the host has made a new one, and then delivers all that it held. */
  async "half-open links"(host) {
    const before = host.connections();
    const resume = host.stall();
    await until(`${host.name} has a new link`, () => host.connections() > before);
    resume();
  },
};

const RELAY_FAULTS = {
  "hub resets": () => relay.resetHub(),
  "relay restarts": () => relay.restart(() => pause(below(1_000))),
};

function answering(host) {
  return until(`${host.name} answers`, async () => (await requests.listCommands(host)) === "ok" || pause(500, false));
}

/** Strikes in the middle of a run, where a fault can do most harm. */
async function cause(name, fault) {
  const host = pick([...healthy]);
  healthy.delete(host);
  await answering(host);
  const run = requests.run(host);
  pending.push(run);
  await Promise.race([once(host.typing, oneIn(3) ? "paste" : "enter"), run]);
  caused.push(name);
  await fault(host);
  healthy.add(host);
}

/** Sends at a steady rate, which does not wait for broken hosts, and meanwhile breaks one after another. */
async function sendUnderFaults(count) {
  const target = requests.sent() + count;
  while (requests.sent() < target) {
    await pause(BATCH_EVERY_MS);
    if (requests.waitingFor(healthy) >= MAX_WAITING) continue;
    pending.push(...times(BATCH, () => requests.askAnything(hosts)));
    if (requests.sent() < hostFaults * REQUESTS_PER_FAULT || healthy.size <= HOSTS * 0.4) continue;
    const order = short && hostFaults >= SLOW_FAULTS.length ? QUICK_FAULTS : [...SLOW_FAULTS, ...QUICK_FAULTS];
    const name = order[hostFaults++ % order.length];
    pending.push(cause(name, HOST_FAULTS[name]));
  }
}

async function settle() {
  while (pending.length > 0) await Promise.all(pending.splice(0));
  await Promise.all(hosts.map(answering));
}

/** Falls silent until the hub has lost its memory. The hosts' sockets must outlive that. */
async function hibernate() {
  const connections = () => hosts.map((host) => host.connections()).join();
  const [incarnation, before] = [await relay.incarnation(), connections()];
  let lull = LULL_MS;
  await until("the hub has hibernated", async () => {
    await pause(lull);
    lull += LULL_MS / 2;
    return (await relay.incarnation()) !== incarnation;
  });
  caused.push("hibernations");
  check(connections() === before, "a host lost its link while the hub hibernated");
}

for (let stage = 0; stage < STAGES; stage++) {
  const count = REQUESTS / STAGES;
  await sendUnderFaults(count * 0.9);
  // Breaking every link would cut the stalls short, before their deadlines.
  if (stage === 0) await settle();
  const [name, fault] = Object.entries(RELAY_FAULTS)[stage % 2];
  await Promise.all([cause(name, fault), sendUnderFaults(count * 0.1)]);
}
await settle();
await hibernate();
for (const host of hosts) {
  host.clearPane();
  const codes = [await requests.listCommands(host), await requests.run(host, false)];
  check(codes.join() === "ok,ok", `${host.name} answered ${codes.join(" and ")} once the faults were over`);
}

for (const name of Object.keys({ ...HOST_FAULTS, ...RELAY_FAULTS }))
  check(caused.includes(name), `there were no ${name}`);
const { runs, typed, replays } = requests.checkRuns(hosts);
const { replies } = requests;
const slowest = (ofRuns) => Math.max(...replies.filter(({ isRun }) => isRun === ofRuns).map(({ ms }) => ms));
finish(
  `${figure(replies.length)} requests to ${HOSTS} hosts through ${tally(caused)}: ` +
    `${tally(replies.map(({ code }) => code))}; slowest listing ${figure(slowest(false))} ms, ` +
    `slowest run ${figure(slowest(true))} ms; ${figure(runs)} runs, ${figure(typed)} typed, ${figure(replays)} replays`,
);
