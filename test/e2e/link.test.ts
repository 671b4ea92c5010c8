import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { decodeReply, encodeFrame } from "../../shared/frames.ts";
import { httpsProxy, listen, router, tlsFront } from "../support/network.ts";
import { connectHost, connections, joinHost, newMachine, PATIENTLY } from "./setup.ts";

const DESK_PANES = "/hosts/desk/panes";

test("a host comes back by itself from a silent, half-open link", async () => {
  const [laptop, desk] = [newMachine(), newMachine()];
  const relay = await laptop.local();
  const home = await router(relay.url, onTestFinished);
  await joinHost(laptop, desk, "desk", home.url);
  const host = await connectHost(desk);

  home.stall();
  await expect.poll(() => connections(host), PATIENTLY).toBe(2);
  expect(host.output.stderr).toContain("went silent");
  expect((await relay.get(DESK_PANES)).status).toBe(200);
});

test("a host that slept through a relay restart, and woke to a wrong clock, comes back", async () => {
  const jumpOnWake = "const now = Date.now; process.on('SIGCONT', () => { Date.now = () => now() - 864e5; });";
  const laptop = newMachine();
  const desk = newMachine({ "clock.cjs": jumpOnWake }, { NODE_OPTIONS: "--require ./clock.cjs" });
  const relay = await laptop.local();
  await joinHost(laptop, desk, "desk");
  const host = await connectHost(desk);

  host.child.kill("SIGSTOP");
  await relay.stop();
  await laptop.local(["--port", new URL(relay.url).port]).finally(() => host.child.kill("SIGCONT"));
  await expect.poll(async () => (await relay.get(DESK_PANES)).status, PATIENTLY).toBe(200);
});

test("a host agent on a copy of the machine replaces the first, which says so and stops", async () => {
  const [laptop, desk] = [newMachine(), newMachine()];
  const relay = await laptop.local();
  await joinHost(laptop, desk, "desk");
  const first = await connectHost(desk);
  await connectHost(newMachine({ "state/config.json": readFileSync(join(desk.root, "state/config.json"), "utf8") }));
  expect(await first.ended).toMatchObject({ code: 1, stderr: expect.stringContaining("replaced this one") });
  expect((await relay.get(DESK_PANES)).status).toBe(200);
});

test("HTTPS_PROXY carries the invitation and the link, unless NO_PROXY says otherwise", async () => {
  const laptop = newMachine();
  const relay = await laptop.local();
  const front = await tlsFront(laptop.root, "localhost", () => new URL(relay.url).port, onTestFinished);
  const address = `localhost:${front.port}`;
  const proxy = await httpsProxy({ [address]: front.port }, onTestFinished);
  const variables = { HTTPS_PROXY: proxy.url, NODE_EXTRA_CA_CERTS: front.certificate };

  for (const desk of [
    newMachine({}, variables),
    newMachine({}, { ...variables, NO_PROXY: "example.test,localhost" }),
  ]) {
    await joinHost(laptop, desk, "desk", `https://${address}`);
    await connectHost(desk);
    expect((await relay.get(DESK_PANES)).status).toBe(200);
    expect(proxy.tunnels).toEqual([address, address]);
  }
});

/** A host whose relay is the scripted `server`. */
async function hostOf(server) {
  const url = `http://127.0.0.1:${await listen(server, onTestFinished)}`;
  const config = { format: 1, relay: { url, name: "desk", host_token: "token" } };
  return newMachine({ "state/config.json": { json: config } }).start(["connect"]);
}

test("a portal's 401 and a broken handshake are retried, since only the relay can revoke", async () => {
  const answers = [
    "HTTP/1.1 401 Log in\r\nContent-Length: 6\r\n\r\n<html>",
    "nonsense\r\n\r\n",
    "HTTP/1.1 302 Found\r\nLocation: /\r\n\r\n",
  ];
  const hub = new WebSocketServer({ noServer: true });
  const server = http.createServer().on("upgrade", (request, socket, head) => {
    if (answers.length > 0) socket.end(answers.shift());
    else hub.handleUpgrade(request, socket, head, (link) => link.send(encodeFrame({ type: "welcome" })));
  });
  const host = await hostOf(server);
  await expect.poll(() => connections(host), PATIENTLY).toBe(1);
});

test("Cloudflare's own page for a used-up day is named as that", async () => {
  const server = http.createServer((_, response) => response.writeHead(429).end("error code: 1027"));
  const host = await hostOf(server);
  await expect.poll(() => host.output.stderr, PATIENTLY).toContain("midnight UTC");
});

test("the host decides, whatever a relay sends", async () => {
  const server = http.createServer();
  const connected = once(new WebSocketServer({ server }), "connection");
  await hostOf(server);
  const [link, request] = await connected;
  expect(request.headers["user-agent"]).toMatch(/^slashwire\/\d/);
  expect(JSON.parse((await once(link, "message"))[0])).toMatchObject({ protocol: 1, type: "hello", can_run: false });

  async function ask(operation, input) {
    link.send(
      encodeFrame({ type: "request", id: crypto.randomUUID(), operation, input, device: "phone", accepts_gzip: false }),
    );
    const { status, body } = decodeReply((await once(link, "message"))[0]);
    return [status, JSON.parse(body).error];
  }
  for (const frame of ["{", '{"protocol":9}', '{"protocol":1,"type":"request"}', Buffer.from([0xff])]) link.send(frame);
  expect(await ask("runCommand", { pane: "tmux:0", command: "help" })).toEqual([403, "run_not_allowed"]);
  expect(await ask("teleport", {})).toEqual([404, "host_too_old"]);
  expect(await ask("constructor", {})).toEqual([404, "host_too_old"]);
  expect(await ask("commands", { pane: 7 })).toEqual([400, "bad_request"]);
  expect(await ask("panes", {})).toEqual([200, undefined]);
});
