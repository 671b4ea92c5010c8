import { runInDurableObject } from "cloudflare:test";
import { afterEach, describe, expect, test, vi } from "vitest";
import { CLOSE } from "../../shared/frames.ts";
import { HUB_ROUTES } from "../../shared/hub-routes.ts";
import { INVITATION_LIFETIME_MS } from "../../shared/limits.ts";
import { HOST_ROUTES } from "../../shared/routes.ts";
import { signToken } from "../../worker/tokens.ts";
import { call, connect, fetchRelay, get, linkedRelay, newRelay, post, refusal } from "./relay.ts";

afterEach(() => vi.useRealTimers());

describe("every route with every credential", () => {
  const routes = [
    ...Object.values(HOST_ROUTES).flatMap((route) => [route, { ...route, path: `/hosts/desk${route.path}` }]),
    ...Object.values(HUB_ROUTES),
    { method: "GET", path: "/connect", needs: "host" },
  ];

  async function credentials() {
    const relay = await newRelay();
    const [device, host, revoked] = [await relay.pair(), await relay.join(), await relay.pair("lost")];
    await relay.revoke("lost");
    const [, hub, , id] = device.split(".");
    const members = {
      owner: [relay.owner, ["owner"]],
      host: [host, ["host"]],
      device: [device, ["list", "run"]],
      "list-only device": [await relay.pair("viewer", { list_only: true }), ["list"]],
      invitation: [await relay.invite({ role: "device", name: "new" }), ["invitation"]],
    };
    const strangers = {
      none: "",
      nonsense: "abc",
      "another relay's": await signToken("another relay's signing secret, long enough", { hub, role: "device", id }),
      "role changed": device.replace(".device.", ".owner."),
      "hub changed": device.replace(hub, "main"),
      "signature cut": device.slice(0, -1),
    };
    return { members, strangers, revoked };
  }

  test.for(routes)("$method $path takes only: $needs", async ({ method, path, needs }) => {
    const { members, strangers, revoked } = await credentials();
    const send = (token) => call(token, method, path.replace(/:\w+/, "nobody"), method === "POST" ? {} : undefined);
    const isDevices = needs === "list" || needs === "run";

    for (const [name, token] of Object.entries(strangers))
      expect(refusal(await send(token)), name).toEqual([401, "unauthorized"]);
    expect((await send(revoked)).status).toBe(isDevices || needs === "owner code" ? 401 : 403);
    for (const [name, [token, allowed]] of Object.entries(members)) {
      const { status } = await send(token);
      if (allowed.includes(needs)) expect([200, 400, 404, 503], name).toContain(status);
      else expect(status, name).toBe(needs === "owner code" ? 401 : 403);
    }
  });
});

describe("the Worker alone", () => {
  test.for([undefined, "", "short"])("refuses everything when its secret is %j", async (SIGNING_SECRET) => {
    for (const path of ["/", "/hosts", "/openapi.json"]) {
      const response = await fetchRelay(path, {}, { SIGNING_SECRET });
      expect([response.status, (await response.json()).error]).toEqual([500, "not_configured"]);
    }
  });

  test("rejects a bad signature without touching a hub", async () => {
    const { phone } = await linkedRelay();
    const HUB = { getByName: vi.fn() };
    const response = await fetchRelay(
      "/hosts",
      { headers: { authorization: `Bearer ${phone.replace(".device.", ".host.")}` } },
      { HUB },
    );
    expect(response.status).toBe(401);
    expect(HUB.getByName).not.toHaveBeenCalled();
  });

  test("takes a token only in Authorization, and only over TLS or loopback", async () => {
    const { phone } = await linkedRelay();
    const headers = { authorization: `Bearer ${phone}` };
    expect((await fetchRelay(`/hosts?token=${phone}`, { headers: { cookie: `token=${phone}` } })).status).toBe(401);
    expect((await fetchRelay("http://relay.example/hosts", { headers })).status).toBe(403);
    expect((await fetchRelay("http://127.0.0.1:1/hosts", { headers })).status).toBe(200);
  });

  test("lets other origins call with a bearer, never with cookies", async () => {
    const headers = {
      origin: "https://app.example",
      "access-control-request-method": "POST",
      "access-control-request-headers": "authorization,idempotency-key",
    };
    const preflight = await fetchRelay("/session/w1:p2/command", { method: "OPTIONS", headers });
    expect(preflight.status).toBe(204);
    expect(preflight.headers.get("access-control-allow-headers")).toBe("authorization,idempotency-key");
    for (const response of [preflight, await fetchRelay("/hosts", { headers })]) {
      expect(response.headers.get("access-control-allow-origin")).toBe("*");
      expect(response.headers.has("access-control-allow-credentials")).toBe(false);
    }
  });

  test("describes its routes in OpenAPI", async () => {
    const { paths } = await (await fetchRelay("/openapi.json")).json();
    expect(Object.keys(paths)).toHaveLength(2 * Object.keys(HOST_ROUTES).length + Object.keys(HUB_ROUTES).length);
    expect(paths["/commands"].get.parameters).toContainEqual(
      expect.objectContaining({ name: "pane", in: "query", required: true }),
    );
    const run = paths["/hosts/{host}/session/{pane}/command"].post;
    expect(run.parameters.map(({ name }) => name)).toEqual(["host", "pane", "Idempotency-Key"]);
    expect(run.requestBody.content["application/json"].schema.required).toEqual(["command"]);
  });
});

describe("an invitation", () => {
  const redeem = (invitation, role = "device") => post(invitation, "/redeem", { role });

  test("works once, even when redeemed many times at once", async () => {
    const invitation = await (await newRelay()).invite({ role: "device", name: "phone" });
    const replies = await Promise.all(Array.from({ length: 8 }, () => redeem(invitation)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 401, 401, 401, 401, 401, 401, 401]);
  });

  test("gives the same token to a repeat of the same attempt, to no other, and not once that device is replaced", async () => {
    const relay = await newRelay();
    const invitation = await relay.invite({ role: "device", name: "phone" });
    const attempt = crypto.randomUUID();
    const redeemAs = (attempt) => post(invitation, "/redeem", { role: "device", attempt });
    const { body } = await redeemAs(attempt);
    expect((await redeemAs(attempt)).body).toEqual(body);
    expect((await get(body.token, "/device")).status).toBe(200);
    for (const other of [crypto.randomUUID(), undefined])
      expect(refusal(await redeemAs(other))).toEqual([401, "invitation_expired"]);

    await redeem(await relay.invite({ role: "device", name: "phone" }));
    expect(refusal(await redeemAs(attempt))).toEqual([401, "invitation_expired"]);
  });

  test("expires", async () => {
    const invitation = await (await newRelay()).invite({ role: "device", name: "phone" });
    vi.setSystemTime(Date.now() + INVITATION_LIFETIME_MS);
    expect(refusal(await redeem(invitation))).toEqual([401, "invitation_expired"]);
  });

  test("is not spent by the wrong role", async () => {
    const invitation = await (await newRelay()).invite({ role: "host", name: "desk" });
    expect(refusal(await redeem(invitation, "device"))).toEqual([403, "wrong_role"]);
    expect((await redeem(invitation, "host")).status).toBe(200);
  });

  test("ends when its name is revoked", async () => {
    const relay = await newRelay();
    const invitation = await relay.invite({ role: "device", name: "phone" });
    expect((await relay.revoke("phone")).status).toBe(200);
    expect((await redeem(invitation)).status).toBe(401);
  });

  test.for([
    [{ role: "device", name: "desk" }, 409, "name_taken"],
    [{ role: "host", name: "phone" }, 409, "name_taken"],
    [{ role: "device", name: "a", host: "nowhere" }, 404, "host_not_found"],
    [{ role: "device", name: "a", listOnly: true }, 400, "bad_request"],
    [{ role: "device", name: "../a" }, 400, "bad_request"],
    [{ role: "owner", name: "a" }, 400, "bad_request"],
  ])("for %j is refused", async ([member, ...expected]) => {
    expect(refusal(await post((await linkedRelay()).owner, "/invitations", member))).toEqual(expected);
  });

  test("for a copy shares the device's limits, and is revoked with it", async () => {
    const { pair, revoke } = await linkedRelay();
    const viewer = await pair("viewer", { list_only: true, host: "desk" });
    const link = async () => (await post(viewer, "/device/copies")).body;
    const [first, second] = [await link(), await link()];
    expect(first.link).toBe(`https://relay.example/#pair=${first.invitation}`);

    const copy = (await redeem(first.invitation)).body.token;
    for (const token of [viewer, copy])
      expect((await get(token, "/device")).body).toEqual({ name: "viewer", list_only: true, host: "desk" });
    await revoke("viewer");
    expect((await get(copy, "/device")).status).toBe(401);
    expect((await redeem(second.invitation)).status).toBe(401);
  });
});

describe("replacing and revoking", () => {
  test("pairing again kills the old token and its copy links", async () => {
    const { phone, pair } = await linkedRelay();
    const { invitation } = (await post(phone, "/device/copies")).body;
    const again = await pair();
    expect((await get(phone, "/hosts")).status).toBe(401);
    expect((await post(invitation, "/redeem", { role: "device" })).status).toBe(401);
    expect((await get(again, "/hosts")).status).toBe(200);
  });

  test("joining again ends the old host, and devices bound to the name keep working", async () => {
    const { host, hostToken, join, pair } = await linkedRelay();
    const bound = await pair("bound", { host: "desk" });
    const again = await connect(await join());
    expect(await host.closed).toBe(CLOSE.replaced);
    expect((await get(hostToken, "/host")).status).toBe(401);
    const pending = get(bound, "/panes");
    again.reply(await again.next(), "{}");
    expect((await pending).status).toBe(200);
  });

  test("revoking a host closes its socket, fails its requests and bars its return", async () => {
    const { phone, host, hostToken, revoke } = await linkedRelay();
    const pending = get(phone, "/panes");
    await host.next();
    await revoke("desk");
    expect(await host.closed).toBe(CLOSE.revoked);
    expect((await pending).status).toBe(502);
    expect((await get(hostToken, "/connect", { upgrade: "websocket" })).status).toBe(401);
    expect(refusal(await revoke("desk"))).toEqual([404, "not_found"]);
  });

  test("an owner that revokes its own machine stays an owner", async () => {
    const { owner, join, revoke } = await newRelay();
    await join("laptop");
    await revoke("laptop");
    expect((await get(owner, "/members")).body).toEqual({ hosts: [], devices: [], owners: [{ name: "laptop" }] });
  });

  test("a second connection replaces the first, but only by saying hello", async () => {
    const { phone, host, hostToken } = await linkedRelay();
    const second = await connect(hostToken, { hello: false });
    const pending = get(phone, "/panes");
    await host.next();
    await second.hello();
    expect(await host.closed).toBe(CLOSE.replaced);
    expect((await pending).status).toBe(502);
    expect((await get(phone, "/hosts")).body.hosts[0].online).toBe(true);
  });
});

describe("several hosts", () => {
  test("a bare route needs the only host in reach, online or not", async () => {
    const { phone, host, join, pair } = await linkedRelay();
    await join("attic");
    expect((await get(phone, "/panes")).body).toMatchObject({ error: "host_required", hosts: ["attic", "desk"] });
    expect(refusal(await get(phone, "/hosts/cellar/panes"))).toEqual([404, "host_not_found"]);

    const bound = await pair("bound", { host: "attic" });
    expect(refusal(await get(bound, "/panes"))).toEqual([503, "host_offline"]);
    for (const name of ["desk", "cellar"])
      expect(refusal(await get(bound, `/hosts/${name}/panes`))).toEqual([403, "wrong_host"]);
    expect((await get(bound, "/hosts")).body.hosts).toEqual([
      { name: "attic", online: false, last_seen: null, version: null, can_run: false },
    ]);
    expect(host.unread).toEqual([]);
  });

  test("GET /hosts follows heartbeats, settings and the end of a link", async () => {
    const { phone, host, pair } = await linkedRelay();
    const desk = async (token = phone) => (await get(token, "/hosts")).body.hosts[0];
    expect(await desk()).toMatchObject({ online: true, version: "1.2.3", can_run: true });
    expect((await desk(await pair("viewer", { list_only: true }))).can_run).toBe(false);

    const first = (await desk()).last_seen;
    await vi.waitFor(async () => {
      host.socket.send("ping");
      expect(await host.next()).toBe("pong");
      expect((await desk()).last_seen > first).toBe(true);
    });

    host.send({ type: "hello", version: "1.2.3", can_run: false });
    await host.next();
    expect((await desk()).can_run).toBe(false);
    host.socket.close();
    await expect.poll(() => desk()).toMatchObject({ online: false, version: "1.2.3", last_seen: expect.any(String) });
  });
});

describe("the hub's tables", () => {
  test("hold no token", async () => {
    const { hub, phone, owner, hostToken } = await linkedRelay();
    const rows = await runInDurableObject(hub, (_, { storage }) =>
      JSON.stringify(storage.sql.exec("SELECT * FROM members").toArray()),
    );
    for (const token of [phone, owner, hostToken]) expect(rows).not.toContain(token.split(".").at(-1));
  });
});
