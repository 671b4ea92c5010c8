// The Worker, the hub and the host's link against a minimal relay, each with a host that has its reply at hand.
import { once } from "node:events";
import { join } from "node:path";
import WebSocket from "ws";
import { startWorkerd } from "../../agent/setup/workerd.ts";
import { tempFolder } from "../support/files.ts";
import { sender } from "./http.ts";
import { startHub } from "./hub.ts";
import { reportRatio } from "./report.ts";
import { medians } from "./timing.ts";

const ROUNDS = 6_000;
/** About the replies for 22, 250 and 750 files. */
const REPLY_KILOBYTES = [5, 50, 150];

export async function relay(onEnd) {
  let listing;
  const reply = () => Buffer.from(JSON.stringify(listing));
  const [ours, minimal] = [await startOurs(reply, onEnd), await startMinimal(reply, onEnd)];
  const get = await sender(2 * ROUNDS * REPLY_KILOBYTES.length, ours.pair);

  for (const kilobytes of REPLY_KILOBYTES) {
    const command = (_, index) => ({ name: `command-${index}`, description: "Does one thing. ".repeat(10) });
    listing = { commands: Array.from({ length: kilobytes * 5 }, command) };
    const times = await medians(
      { ours: () => get(`${ours.url}/commands?pane=here`), minimal: () => get(`${minimal.url}/commands?pane=here`) },
      { rounds: ROUNDS, seconds: 8 },
    );
    reportRatio(`${kilobytes} KB, against a minimal relay`, times.ours, times.minimal, { atMost: 1.25 });
  }
}

async function startOurs(reply, onEnd) {
  const hub = await startHub(onEnd);
  const respond = async ({ id }) => ({ id, status: 200, gzipped: false, body: reply() });
  await new Promise((onWelcome) => hub.connect({ respond, onWelcome }));
  return hub;
}

async function startMinimal(reply, onEnd) {
  const bundle = join(import.meta.dirname, "minimal-relay.js");
  const workerd = await startWorkerd({ bundle, folder: tempFolder(onEnd), port: 0, secrets: {} });
  onEnd(workerd.stop);
  const socket = new WebSocket(workerd.url, { perMessageDeflate: false });
  onEnd(() => socket.terminate());
  socket.on("message", (frame) => socket.send(Buffer.concat([Buffer.from(JSON.parse(frame).id), reply()])));
  await once(socket, "open");
  return workerd;
}
