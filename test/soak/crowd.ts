// A thousand hosts on one hub, and bystanders who must be answered while one device floods or one Herdr hangs.
import { Agent } from "node:http";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { serve } from "../../agent/host/serve.ts";
import { createPanes } from "../../agent/panes/index.ts";
import { MAX_IN_FLIGHT_PER_DEVICE } from "../../shared/limits.ts";
import { writeFiles } from "../support/files.ts";
import { startHerdr } from "../support/herdr-double.ts";
import { PANE, startHost } from "./host.ts";
import { startRelay } from "./relay.ts";
import { check, choices, figure, finish, root, short, tally, times, until, withProcess } from "./scenario.ts";

const HOSTS = 1_000;
const TROUBLE_MS = short ? 2_000 : 15_000;
const FLOOD_CONNECTIONS = 2 * MAX_IN_FLIGHT_PER_DEVICE;
/** The flood asks for more listings than its host can make. */
const FLOODED_FILES = short ? 250 : 2_500;
const SETTINGS = { allow_run: false, command_folders: [], mcp_servers: {} };

const { pick } = choices();
const relay = await startRelay();
const bystander = await relay.enrol("device", "bystander");
writeFiles(root, { state: { directory: true } });

/** The host agent's own code, in this process: a thousand processes would only measure the machine. */
async function startSmallHost(name) {
  const cwd = writeFiles(join(root, "crowd", name), { [`.claude/commands/on-${name}.md`]: "A command" });
  const panes = createPanes({ here: { kind: "claude", cwd }, env: { HOME: join(root, "home"), TMUX_TMPDIR: root } });
  const enrolment = { url: relay.url.origin, name, host_token: await relay.enrol("host", name) };
  serve({ panes, settings: () => SETTINGS }, enrolment, new AbortController().signal).then((reason) =>
    check(false, `${name} stopped: ${reason}`),
  );
}

/** Resolves to the milliseconds that it took. */
async function expectListing(name, pane = "here") {
  const { code, body, ms } = await relay.request(bystander, `/hosts/${name}/commands?pane=${pane}`);
  check(body.commands?.[0].name === `on-${name}`, `${name} did not give its listing: ${code} ${body.detail ?? ""}`);
  return ms;
}

/** Keeps `connections` busy with `path` while the bystander lists a pane of `host`, and the other hosts. */
async function during({ path, connections, host, pane, allowed }) {
  const token = await relay.enrol("device", "troublemaker");
  const agent = new Agent({ keepAlive: true });
  const endsAt = performance.now() + TROUBLE_MS;
  async function repeat(step) {
    const results = [];
    do results.push(await step());
    while (performance.now() < endsAt);
    return results;
  }
  const now = (ask) => repeat(() => pause(100).then(ask));
  const [same, others, ...trouble] = await Promise.all([
    now(() => expectListing(host.name, pane)),
    now(() => expectListing(pick(names))),
    ...times(connections, () => repeat(async () => (await relay.request(token, path, { agent })).code)),
  ]);
  agent.destroy();
  const codes = trouble.flat();
  for (const code of new Set(codes)) check(allowed.includes(code), `${path} got ${code}`);
  return `(${tally(codes)}) bystanders waited at most ${figure(Math.max(...same))} ms for ${host.name}, ${figure(Math.max(...others))} ms elsewhere`;
}

const [flooded, hung] = await Promise.all([startHost(relay, "flooded"), startHost(relay, "hung")]);
const large = writeFiles(
  join(root, "large"),
  Object.fromEntries(times(FLOODED_FILES, (index) => [`.claude/commands/c${index}.md`, "A command"])),
);
const largePane = flooded.herdr.addPane({ agent: "claude", cwd: large });
const sound = await startHerdr(hung.env, withProcess, { session: "sound" });
const soundPane = sound.addPane({ agent: "claude", cwd: hung.project });
hung.herdr.stuck = true;

const names = times(HOSTS - 2, (index) => `host-${index}`);
async function forEachName(step) {
  const queue = names.values();
  await Promise.all(
    times(8, async () => {
      for (const name of queue) await step(name);
    }),
  );
}
await forEachName(startSmallHost);
await until("every host is online", async () => (await relay.countOnline()) === HOSTS);
await forEachName(expectListing);

const flood = {
  connections: FLOOD_CONNECTIONS,
  host: flooded,
  pane: PANE,
  allowed: ["ok", "rate_limited", "deadline"],
};
const listings = await during({ ...flood, path: `/hosts/flooded/commands?pane=${largePane.id}` });
const hub = await during({ ...flood, path: "/hosts" });
const herdr = await during({
  path: `/hosts/hung/commands?pane=${PANE}`,
  connections: MAX_IN_FLIGHT_PER_DEVICE,
  host: hung,
  pane: soundPane.id,
  allowed: ["deadline"],
});
check((await relay.countOnline()) === HOSTS, "not every host stayed online");

finish(
  `${figure(HOSTS)} hosts each gave their own listing; in a flood of listings ${listings}; ` +
    `in a flood of /hosts ${hub}; with a hung Herdr ${herdr}`,
);
