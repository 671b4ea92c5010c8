// A relay with a hub of its own, and scripted hosts on real sockets.
import { env } from "cloudflare:workers";
import { vi } from "vitest";
import { encodeFrame, encodeReply } from "../../shared/frames.ts";
import worker from "../../worker/index.ts";

export const ORIGIN = "https://relay.example";
export const LISTING = "/commands?pane=w1:p2";
export const RUN = "/session/w1:p2/command";
export const moveClock = (ms) => vi.setSystemTime(Date.now() + ms);

export function fetchRelay(path, init = {}, variables = {}) {
  return worker.fetch(new Request(new URL(path, ORIGIN), init), { ...env, ...variables }, {});
}

export async function call(token, method, path, body = undefined, headers = {}) {
  const response = await fetchRelay(path, {
    method,
    headers: { authorization: `Bearer ${token}`, ...headers },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  return { status: response.status, headers: response.headers, body: await response.json() };
}

export const get = (token, path, headers = {}) => call(token, "GET", path, undefined, headers);
export const post = (token, path, body = {}, headers = {}) => call(token, "POST", path, body, headers);
export const refusal = ({ status, body }) => [status, body.error];

export async function newRelay() {
  const name = crypto.randomUUID();
  const hub = env.HUB.getByName(name);
  const input = { fields: { name: "laptop" } };
  const claimed = await hub.answer({ caller: { hub: name, id: "code" }, origin: ORIGIN, operation: "claim", input });
  const owner = JSON.parse(claimed.body).token;

  const invite = async (member) => (await post(owner, "/invitations", member)).body.invitation;
  const enrol = async (member) => (await post(await invite(member), "/redeem", { role: member.role })).body.token;
  return {
    hub,
    owner,
    invite,
    pair: (name = "phone", limits = {}) => enrol({ role: "device", name, ...limits }),
    join: (name = "desk") => enrol({ role: "host", name }),
    revoke: (name) => call(owner, "DELETE", `/members/${name}`),
  };
}

export async function connect(token, { hello = true, can_run = true, can_watch = undefined } = {}) {
  const response = await fetchRelay("/connect", {
    headers: { authorization: `Bearer ${token}`, upgrade: "websocket" },
  });
  const socket = response.webSocket;
  const unread = [];
  const waiting = [];
  socket.addEventListener("message", ({ data }) => {
    const frame = data === "pong" ? data : JSON.parse(data);
    if (waiting.length > 0) waiting.shift()(frame);
    else unread.push(frame);
  });
  const closed = new Promise((resolve) => socket.addEventListener("close", ({ code }) => resolve(code)));
  socket.accept();

  const host = {
    socket,
    closed,
    unread,
    next: () => (unread.length > 0 ? unread.shift() : new Promise((resolve) => waiting.push(resolve))),
    send: (frame) => socket.send(encodeFrame(frame)),
    reply({ id }, text, { status = 200, gzipped = false } = {}) {
      socket.send(
        encodeReply({ id, status, gzipped, body: typeof text === "string" ? new TextEncoder().encode(text) : text }),
      );
    },
    async hello() {
      host.send({ type: "hello", version: "1.2.3", can_run, can_watch });
      await host.next();
    },
    async confirm({ id }) {
      host.send({ type: "confirm", id });
      return (await host.next()).verdict;
    },
  };
  if (hello) await host.hello();
  return host;
}

/** One device and one connected host. */
export async function linkedRelay() {
  const relay = await newRelay();
  const hostToken = await relay.join();
  return { ...relay, hostToken, phone: await relay.pair(), host: await connect(hostToken) };
}
