// Callers that drop their connection to the real relay, seen from a scripted host.
import { on, once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import { encodeFrame, encodeReply } from "../../shared/frames.ts";
import { MAX_IN_FLIGHT_PER_DEVICE } from "../../shared/limits.ts";
import { client } from "../support/slashwire.ts";
import { newMachine } from "./setup.ts";

async function scriptedHost() {
  const laptop = newMachine();
  const relay = await laptop.local();
  const { link } = await laptop.json(["invite", "desk"]);
  const { body } = await client(relay.url, link.match(/sw1\.[\w.-]+/)[0]).post("/redeem", { role: "host" });
  const socket = new WebSocket(`${relay.url}/connect`, { headers: { authorization: `Bearer ${body.token}` } });
  onTestFinished(() => socket.terminate());
  const frames = on(socket, "message");
  const next = async () => JSON.parse((await frames.next()).value[0]);
  const ask = (frame) => {
    socket.send(encodeFrame(frame));
    return next();
  };
  await once(socket, "open");
  await ask({ type: "hello", version: "1.2.3", can_run: true });

  /** Resolves once the host has the request. */
  async function call(path, body = undefined) {
    const headers = { authorization: `Bearer ${relay.token}` };
    const request = http.request(`${relay.url}/hosts/desk${path}`, { method: body ? "POST" : "GET", headers });
    request.on("error", () => {}).end(body && JSON.stringify(body));
    const { type, id } = await next();
    expect(type).toBe("request");
    return { id, request };
  }
  const reply = (id) => socket.send(encodeReply({ id, status: 200, gzipped: false, body: Buffer.from("{}") }));
  return { next, call, reply, confirm: (id) => ask({ type: "confirm", id }) };
}

/** Bare workerd takes an orderly close for a caller that has only finished sending. */
const drop = (request) => request.socket.resetAndDestroy();

const PROMPT = ["/session/w1:p2/prompt", { text: "hello" }];

test("a request whose caller has gone is cancelled, and keeps its place only if it is being typed", async () => {
  const host = await scriptedHost();
  const answered = await host.call("/panes");
  host.reply(answered.id);
  await once(answered.request, "response");
  drop(answered.request);
  const typing = await host.call(...PROMPT);
  expect(await host.confirm(typing.id)).toMatchObject({ verdict: "proceed" });
  const waiting = await host.call(...PROMPT);

  for (const { id, request } of [typing, waiting]) {
    drop(request);
    expect(await host.next()).toMatchObject({ type: "cancel", id });
  }
  expect(await host.confirm(waiting.id)).toMatchObject({ verdict: "expired" });
  expect(await host.confirm(typing.id)).toMatchObject({ verdict: "proceed" });
});

test("callers that have gone hold none of their device's places", async () => {
  const host = await scriptedHost();
  for (let count = 0; count <= MAX_IN_FLIGHT_PER_DEVICE; count++) {
    const { id, request } = await host.call("/panes");
    drop(request);
    expect(await host.next()).toMatchObject({ type: "cancel", id });
  }
});
