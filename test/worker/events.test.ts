import { evictDurableObject } from "cloudflare:test";
import { afterEach, expect, test, vi } from "vitest";
import { CLOSE, encodeUpdate } from "../../shared/frames.ts";
import { MAX_SOCKETS_PER_DEVICE, MAX_SOCKETS_WITHOUT_TOKEN } from "../../shared/limits.ts";
import { connect, fetchRelay, get, moveClock, newRelay, ORIGIN, refusal } from "./relay.ts";

afterEach(() => vi.useRealTimers());

function opened({ webSocket: socket }) {
  const unread = [];
  socket.addEventListener("message", ({ data }) => void unread.push(data));
  const closed = new Promise((resolve) => socket.addEventListener("close", ({ code }) => resolve(code)));
  socket.accept();
  const text = () => vi.waitUntil(() => unread.shift(), { timeout: 20_000, interval: 5 });
  const send = (frame) => socket.send(JSON.stringify(frame));
  return { socket, unread, closed, send, text, next: async () => JSON.parse(await text()) };
}

const upgrade = (token) =>
  fetchRelay("/events", { headers: { upgrade: "websocket", authorization: `Bearer ${token}` } });
/** As the Worker passes on a socket that has no header. Each test has a hub of its own, which only a token could name. */
const anonymous = async ({ hub }) => opened(await hub.fetch(`${ORIGIN}/events`, { headers: { upgrade: "websocket" } }));

async function listening(limits = {}) {
  const relay = await newRelay();
  const hostToken = await relay.join();
  const host = await connect(hostToken, { can_watch: true });
  const token = await relay.pair("phone", limits);
  const phone = opened(await upgrade(token));
  return { ...relay, hostToken, host, token, phone, first: await phone.next(), watch: await host.next() };
}

test("an update passes unread, also after hibernation, and its acknowledgement goes back", async () => {
  const { hub, host, phone, first, watch } = await listening();
  expect(first).toMatchObject({ device: { name: "phone" }, hosts: [{ name: "desk", live: true, late: false }] });
  phone.send({ type: "follow", id: 7, host: "desk", pane: "tmux:1" });
  expect(await host.next()).toMatchObject({ id: watch.id, may_run: true, follow: { id: 7, pane: "tmux:1" } });

  await evictDurableObject(hub);
  host.socket.send(encodeUpdate(watch.id, "not even JSON"));
  expect(await phone.text()).toBe('{"type":"update","host":"desk"}\nnot even JSON');
  phone.send({ type: "ack", host: "desk", id: "abc" });
  expect(await host.next()).toMatchObject({ type: "ack", id: watch.id, update: "abc" });
  phone.socket.close();
  expect(await host.next()).toMatchObject({ type: "unwatch", id: watch.id });
});

test("a host that comes back is told what is followed, and an older one is told nothing", async () => {
  const { host, hostToken, phone, watch } = await listening();
  phone.send({ type: "follow", id: 1, host: "desk", pane: "tmux:1" });
  await host.next();
  host.socket.close();
  expect((await phone.next()).hosts).toMatchObject([{ online: false, live: false }]);
  const older = await connect(hostToken);
  expect((await phone.next()).hosts).toMatchObject([{ online: true, live: false }]);
  const newer = await connect(hostToken, { can_watch: true });
  expect(await newer.next()).toMatchObject({ type: "watch", id: watch.id, follow: { pane: "tmux:1" } });
  expect(older.unread).toEqual([]);
});

test("revoking a device ends its socket and its streams", async () => {
  const { host, phone, revoke, token } = await listening();
  await revoke("phone");
  expect(await phone.closed).toBe(CLOSE.revoked);
  expect((await host.next()).type).toBe("unwatch");
  expect((await upgrade(token)).status).toBe(401);
});

test("a device follows only what its token may read, and hears only from hosts within its reach", async () => {
  const { host, phone, watch, join } = await listening({ list_only: true, host: "desk" });
  expect(watch.may_run).toBe(false);
  phone.send({ type: "follow", id: 1, host: "desk", pane: "tmux:1" });
  expect((await phone.next()).error).toBe("list_only");
  const other = await connect(await join("other"), { can_watch: true });
  other.socket.send(encodeUpdate(watch.id, "{}"));
  expect((await other.next()).type).toBe("unwatch");
  phone.send({ type: "ack", host: "other", id: "abc" });
  expect((await phone.next()).error).toBe("wrong_host");
  phone.socket.send("nonsense");
  expect((await phone.next()).error).toBe("bad_request");
  expect(host.unread).toEqual([]);
});

test("a socket without a header must begin with a device's token", async () => {
  const relay = await listening();
  const good = await anonymous(relay);
  good.send({ type: "auth", token: relay.token });
  expect((await good.next()).type).toBe("hosts");
  for (const frame of [{ type: "check" }, { type: "auth", token: "guess" }, { type: "auth", token: relay.hostToken }]) {
    const bad = await anonymous(relay);
    bad.send(frame);
    expect(await bad.closed).toBe(CLOSE.revoked);
    expect(bad.unread.map((text) => JSON.parse(text).type)).toEqual(["refusal"]);
  }
  expect(refusal(await get(relay.token, "/events"))).toEqual([400, "bad_request"]);
  expect((await fetchRelay("http://relay.example/events", { headers: { upgrade: "websocket" } })).status).toBe(403);
});

test("sockets are limited, and those that show no token are soon closed", async () => {
  const relay = await listening();
  const waiting = [];
  while (waiting.length <= MAX_SOCKETS_WITHOUT_TOKEN) waiting.push(await anonymous(relay));
  expect(await Promise.race(waiting.map(({ closed }) => closed))).toBe(CLOSE.silent);
  for (let count = 0; count < MAX_SOCKETS_PER_DEVICE; count++) opened(await upgrade(relay.token));
  expect(await relay.phone.closed).toBe(CLOSE.replaced);
  await Promise.all(waiting.map(({ closed }) => closed));
  expect(waiting.flatMap(({ unread }) => unread)).toEqual([]);
}, 30_000);

test("a check tells of a host whose heartbeat is overdue, and a silent device is dropped", async () => {
  const { host, phone, watch } = await listening();
  moveClock(3_000);
  phone.send({ type: "check" });
  expect((await phone.next()).hosts).toMatchObject([{ online: true, late: true }]);
  phone.send({ type: "check" });
  expect(await phone.text()).toBe("pong");
  moveClock(16_000);
  host.socket.send(encodeUpdate(watch.id, "{}"));
  expect(await phone.closed).toBe(CLOSE.silent);
  expect((await host.next()).type).toBe("unwatch");
});
