// A device on GET /events, written from docs/reference/events.md. Needs no vitest.
import { once } from "node:events";
import WebSocket from "ws";
import { applyPatch, TOPICS } from "../../shared/events.ts";

/** Resolves once the hub has listed the hosts. `of(host)` holds the latest body of each topic. */
export async function listenTo({ url, token }, onEnd) {
  const socket = new WebSocket(new URL("/events", url), { headers: { authorization: `Bearer ${token}` } });
  const bodies = new Map();
  const send = (frame) => socket.send(JSON.stringify(frame));
  let unacknowledged;
  const listener = {
    socket,
    send,
    hosts: [],
    /** Every frame but the pongs, as text. */
    frames: [],
    closed: new Promise((resolve) => socket.on("close", resolve)),
    of: (host = listener.hosts[0].name) => bodies.get(host) ?? {},
    follow: (pane, host = listener.hosts[0].name) => send({ type: "follow", id: 1, host, pane }),
    /** Acknowledges nothing until the returned function is called. */
    fallBehind() {
      unacknowledged = [];
      return () => {
        unacknowledged.forEach(send);
        unacknowledged = undefined;
      };
    },
  };

  socket.on("message", (data) => {
    if (`${data}` === "pong") return;
    listener.frames.push(`${data}`);
    const [frame, update] = `${data}`.split("\n").map((line) => JSON.parse(line));
    if (frame.type === "hosts") listener.hosts = frame.hosts;
    if (frame.type !== "update") return;
    const known = listener.of(frame.host);
    for (const topic of TOPICS) if (update[topic]) known[topic] = applyPatch(known[topic] ?? {}, update[topic]);
    bodies.set(frame.host, known);
    const ack = { type: "ack", host: frame.host, id: update.id };
    if (unacknowledged) unacknowledged.push(ack);
    else send(ack);
  });
  socket.on("error", () => {});
  onEnd(() => socket.terminate());
  await once(socket, "message");
  const beat = setInterval(() => socket.send("ping"), 2_000).unref();
  void listener.closed.then(() => clearInterval(beat));
  return listener;
}
