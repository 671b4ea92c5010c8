// Devices that listen while panes change and links fail. Each must end up with what the hosts have, and no more.
import { setTimeout as pause } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { MAX_UNACKNOWLEDGED_UPDATES } from "../../shared/limits.ts";
import { listenTo } from "../support/listener.ts";
import { PANE, startHost } from "./host.ts";
import { startRelay } from "./relay.ts";
import { check, choices, figure, finish, short, tally, times, until, withProcess } from "./scenario.ts";

const [HOSTS, DEVICES, ROUNDS] = short ? [2, 4, 1] : [8, 32, 5];
/** workerd evicts an object that has been idle for 10 s. */
const LULL_MS = 11_000;

const { pick } = choices(3);
const relay = await startRelay();
const hosts = [];
while (hosts.length < HOSTS) hosts.push(await startHost(relay, `host-${hosts.length}`));
const tokens = await Promise.all(times(DEVICES, (index) => relay.enrol("device", `device-${index}`)));
const devices = tokens.map((token, index) => ({ token, host: hosts[index % HOSTS] }));
const caused = [];
let sockets = 0;
let changes = 0;

/** As the page does, a device comes back whenever its socket has ended. */
async function keepListening(device) {
  for (;;) {
    const listener = await listenTo({ url: relay.url, token: device.token }, withProcess).catch(() => undefined);
    if (listener) {
      sockets++;
      device.listener = listener;
      listener.follow(PANE, device.host.name);
      await listener.closed;
    }
    await pause(100);
  }
}

function changePanes() {
  changes++;
  for (const { name, pane } of hosts) pane.screen = `${name} at ${changes}\r\n${pane.screen.slice(0, 500)}`;
}

async function flood(ms) {
  const timer = setInterval(changePanes, 10);
  await pause(ms);
  clearInterval(timer);
}

async function agree() {
  changePanes();
  for (const device of devices) {
    const { token, host } = device;
    await until(`a device has the screen of ${host.name}`, async () => {
      const { code, body } = await relay.request(token, `/hosts/${host.name}/session/${PANE}/screen`);
      return (code === "ok" && isDeepStrictEqual(device.listener?.of(host.name).screen, body)) || pause(200, false);
    });
    const strays = hosts.filter((other) => other !== host && device.listener.of(other.name).screen);
    check(strays.length === 0, "a device was sent a screen that it does not follow");
  }
}

const FAULTS = {
  /** The device's own socket stays up, so only the hub can tell it. */
  async "cuts between host and relay"() {
    const { host, listener } = pick(devices);
    const resume = host.stall();
    await until(`a device hears that ${host.name} is late`, () => {
      listener.send({ type: "check" });
      return listener.hosts.some(({ name, late }) => name === host.name && late) || pause(250, false);
    });
    changePanes();
    resume();
  },
  async "killed hosts"() {
    const { host, listener } = pick(devices);
    await host.kill();
    await until(`a device hears that ${host.name} has gone`, () =>
      listener.hosts.some(({ name, online }) => name === host.name && !online),
    );
    host.launch();
  },
  async "slow readers"() {
    const { host, listener } = pick(devices);
    const [catchUp, before] = [listener.fallBehind(), listener.frames.length];
    await flood(3_000);
    const updates = listener.frames
      .slice(before)
      .filter((frame) => frame.startsWith(`{"type":"update","host":"${host.name}"`));
    check(updates.length <= MAX_UNACKNOWLEDGED_UPDATES, `a slow reader was sent ${updates.length} updates`);
    catchUp();
  },
  "hub resets": () => Promise.all([flood(500), relay.resetHub()]),
  "relay restarts": () => relay.restart(() => flood(500)),
};

for (const device of devices) void keepListening(device);
await agree();
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, fault] of Object.entries(FAULTS)) {
    await fault();
    caused.push(name);
    await agree();
  }
}

const [incarnation, socketsBefore] = [await relay.incarnation(), sockets];
let lull = LULL_MS;
await until("the hub has hibernated under its listeners", async () => {
  await pause(lull);
  lull += LULL_MS / 2;
  return (await relay.incarnation()) !== incarnation;
});
await agree();
check(sockets === socketsBefore, "a device lost its socket while the hub hibernated");
finish(
  `${DEVICES} devices on ${figure(sockets)} sockets followed ${HOSTS} hosts through ${tally(caused)}, 1 hibernation`,
);
