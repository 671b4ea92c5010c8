import { evictDurableObject } from "cloudflare:test";
import { afterEach, describe, expect, test, vi } from "vitest";
import { CLOSE } from "../../shared/frames.ts";
import {
  call,
  connect,
  fetchRelay,
  get,
  LISTING,
  linkedRelay,
  moveClock,
  newRelay,
  post,
  RUN,
  refusal,
} from "./relay.ts";

afterEach(() => vi.useRealTimers());

describe("a relayed request", () => {
  test("reaches the host, and its reply comes back byte for byte", async () => {
    const { phone, host } = await linkedRelay();
    const pending = fetchRelay(`${LISTING}&limit=7`, { headers: { authorization: `Bearer ${phone}` } });
    const request = await host.next();
    expect(request).toMatchObject({
      protocol: 1,
      operation: "commands",
      input: { pane: "w1:p2", limit: 7 },
      device: "phone",
      accepts_gzip: false,
    });

    host.reply(request, "{ not even  JSON é");
    const response = await pending;
    expect(await response.text()).toBe("{ not even  JSON é");
    expect(response.headers.get("cache-control")).toBe("no-store");
  });

  test("keeps the host's own status", async () => {
    const { phone, host } = await linkedRelay();
    const pending = get(phone, LISTING);
    host.reply(await host.next(), '{"error":"not_an_agent"}', { status: 404 });
    expect(refusal(await pending)).toEqual([404, "not_an_agent"]);
  });

  test("gets its own reply when replies come out of order", async () => {
    const { phone, host } = await linkedRelay();
    const pending = ["a", "b", "c"].map((pane) => get(phone, `/commands?pane=${pane}`));
    const requests = [await host.next(), await host.next(), await host.next()];
    for (const request of requests.reverse()) host.reply(request, JSON.stringify(request.input.pane));
    expect((await Promise.all(pending)).map(({ body }) => body)).toEqual(["a", "b", "c"]);
  });

  test("takes its pane from the path, decoded, whatever the body says", async () => {
    const { phone, host } = await linkedRelay();
    const pending = post(
      phone,
      "/hosts/desk/session/acme%2Fw1:p2/command",
      { command: "x", pane: "other" },
      { "idempotency-key": "k" },
    );
    const request = await host.next();
    expect(request).toMatchObject({ input: { pane: "acme/w1:p2", command: "x" }, idempotency_key: "k" });
    host.reply(request, "{}");
    await pending;
  });

  test.for([
    ["gzip, br", true],
    ["br;q=1, gzip;q=0.5", true],
    ["gzip;q=0", false],
    ["identity", false],
  ])("with Accept-Encoding %s asks for gzip: %s", async ([header, expected]) => {
    const { phone, host } = await linkedRelay();
    const pending = get(phone, LISTING, { "accept-encoding": header });
    const request = await host.next();
    host.reply(request, "{}");
    await pending;
    expect(request.accepts_gzip).toBe(expected);
  });

  test("is still answered after the hub has hibernated", async () => {
    const { phone, host, hub } = await linkedRelay();
    await evictDurableObject(hub, { webSockets: "hibernate" });
    const pending = get(phone, LISTING);
    host.reply(await host.next(), '"awake"');
    expect((await pending).body).toBe("awake");
  });
});

describe("bad input", () => {
  test.for([
    ["GET", "/commands", undefined, "pane"],
    ["GET", "/commands?pane=", undefined, "pane"],
    ["GET", "/commands?pane=a%0Ab", undefined, "pane"],
    ["GET", `${LISTING}&limit=5001`, undefined, "limit"],
    ["GET", `${LISTING}&limit=1.5`, undefined, "limit"],
    ["GET", `${LISTING}&surface=all`, undefined, "surface"],
    ["POST", RUN, "{", "JSON"],
    ["POST", RUN, "[]", "JSON object"],
    ["POST", RUN, {}, "command"],
    ["POST", "/session/w1:p2/keys", { key: "ctrl+c" }, "key"],
  ])("%s %s %j is 400, naming %s", async ([method, path, body, cause]) => {
    const { phone, host } = await linkedRelay();
    const reply = await call(phone, method, path, body);
    expect(refusal(reply)).toEqual([400, "bad_request"]);
    expect(reply.body.detail).toContain(cause);
    expect(host.unread).toEqual([]);
  });

  test("an unknown route is a 404 in the API's shape", async () => {
    expect(refusal(await get("x", "/nothing"))).toEqual([404, "not_found"]);
  });

  test("a frame that cannot be read is refused, and disturbs no request", async () => {
    const { phone, host } = await linkedRelay();
    const pending = get(phone, LISTING);
    const request = await host.next();
    for (const frame of [
      "{",
      "null",
      '{"protocol":1,"type":"nope"}',
      '{"protocol":2,"type":"hello"}',
      new Uint8Array(3),
      new Uint8Array(60),
    ]) {
      host.socket.send(frame);
      expect(await host.next()).toMatchObject({ type: "refusal", detail: expect.any(String) });
    }
    host.reply(request, "{}", { status: 101 });
    expect((await host.next()).detail).toContain("101");
    host.reply(request, '"fine"');
    expect((await pending).body).toBe("fine");
  });
});

describe("a host that fails", () => {
  test("is 503 when it is offline, or has not said hello", async () => {
    const relay = await newRelay();
    const phone = await relay.pair();
    expect(refusal(await get(phone, LISTING))).toEqual([503, "host_offline"]);
    await connect(await relay.join(), { hello: false });
    expect(refusal(await get(phone, LISTING))).toEqual([503, "host_offline"]);
  });

  test("is 502 for its own requests alone when its socket goes", async () => {
    const { phone, host, join } = await linkedRelay();
    const other = await connect(await join("other"));
    const lost = get(phone, `/hosts/desk${LISTING}`);
    const kept = get(phone, `/hosts/other${LISTING}`);
    await host.next();
    host.socket.close();
    expect((await lost).body).toEqual({ error: "link_lost", detail: expect.any(String) });
    other.reply(await other.next(), "{}");
    expect((await kept).status).toBe(200);
  });

  test("is 504 at the deadline, and its late reply answers nobody else", async () => {
    const { phone, host } = await linkedRelay();
    const pending = get(phone, LISTING);
    const late = await host.next();
    expect(refusal(await pending)).toEqual([504, "deadline"]);
    expect(await host.confirm(late)).toBe("expired");

    const next = get(phone, LISTING);
    const request = await host.next();
    host.reply(late, '"late"');
    host.reply(request, '"fresh"');
    expect((await next).body).toBe("fresh");
  });

  test("is offline once it has missed its heartbeats, and was last seen when it was last heard", async () => {
    const { phone, host } = await linkedRelay();
    const [before] = (await get(phone, "/hosts")).body.hosts;
    moveClock(31_000);
    expect((await get(phone, "/hosts")).body.hosts).toEqual([{ ...before, online: false, can_run: false }]);
    expect(await host.closed).toBe(CLOSE.silent);
  });

  test("cannot tell a device that its token is dead", async () => {
    const { phone, host } = await linkedRelay();
    const pending = get(phone, LISTING);
    host.reply(await host.next(), '{"error":"unauthorized"}', { status: 401 });
    expect(refusal(await pending)).toEqual([500, "internal"]);
  });

  test("cannot answer for another host", async () => {
    const { phone, host, join } = await linkedRelay();
    const other = await connect(await join("other"));
    const pending = get(phone, `/hosts/desk${LISTING}`);
    const request = await host.next();
    other.reply(request, '"other"');
    expect(await other.confirm(request)).toBe("expired");
    host.reply(request, '"desk"');
    expect((await pending).body).toBe("desk");
  });
});

describe("confirming before typing", () => {
  async function pendingRun() {
    const relay = await linkedRelay();
    const pending = post(relay.phone, RUN, { command: "x" });
    return { ...relay, pending, request: await relay.host.next() };
  }

  test("a run that was confirmed and then lost may have been typed", async () => {
    const { host, request, pending } = await pendingRun();
    expect(await host.confirm(request)).toBe("proceed");
    host.socket.close();
    expect((await pending).body).toMatchObject({ error: "link_lost", may_have_typed: true });
  });

  test("is refused for a device revoked meanwhile", async () => {
    const { host, request, pending, revoke } = await pendingRun();
    await revoke("phone");
    expect(await host.confirm(request)).toBe("revoked");
    expect((await pending).body).toEqual({ error: "unauthorized", detail: expect.any(String) });
  });

  test("is refused when too little of the deadline is left", async () => {
    const { host, request, pending } = await pendingRun();
    moveClock(25_000);
    expect(await host.confirm(request)).toBe("expired");
    host.socket.close();
    await pending;
  });
});
