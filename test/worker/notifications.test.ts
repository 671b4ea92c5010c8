// The hub's side of notifications. `fetch` is replaced throughout, so no address here is ever called.
import { evictDurableObject, runInDurableObject } from "cloudflare:test";
import { encodeBase64Url } from "hono/utils/encode";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { connect, get, linkedRelay, post, refusal } from "./relay.ts";

const ENDPOINT = "https://fcm.googleapis.com/fcm/send/one";
const ASKED = { type: "news", pane: "tmux:1", instance: "i", sort: "asked", event: "e" };

beforeEach(
  () => void vi.spyOn(globalThis, "fetch").mockImplementation(async () => new Response(null, { status: 201 })),
);
afterEach(() => vi.restoreAllMocks());

async function subscribe(device, endpoint = ENDPOINT, keys = {}) {
  const { publicKey } = await crypto.subtle.generateKey({ name: "ECDH", namedCurve: "P-256" }, true, ["deriveBits"]);
  const p256dh = encodeBase64Url(await crypto.subtle.exportKey("raw", publicKey));
  return post(device, "/device/subscribe", { endpoint, keys: { p256dh, auth: "A".repeat(22), ...keys } });
}

test("only the browsers' push services are accepted, and loopback is not one outside `local`", async () => {
  const { phone } = await linkedRelay();
  for (const endpoint of [
    "https://push.example/a",
    "https://fcm.googleapis.com.example/a",
    "https://fcm.googleapis.com@push.example/a",
    "https://name:word@fcm.googleapis.com/a",
    "https://fcm.googleapis.com:8443/a",
    "http://fcm.googleapis.com/a",
    "https://notpush.apple.com/a",
    "http://127.0.0.1:1/a",
    "https://localhost/a",
    "not an address",
  ]) {
    expect(refusal(await subscribe(phone, endpoint)), endpoint).toEqual([400, "bad_request"]);
  }
  expect((await subscribe(phone, ENDPOINT, { p256dh: "B".repeat(87) })).body.detail).toContain("P-256");
  expect((await get(phone, "/device/notifications")).body.endpoints).toEqual([]);

  const real = [
    ENDPOINT,
    "https://jmt17.google.com/fcm/send/a",
    "https://updates.push.services.mozilla.com/wpush/v2/a",
    "https://web.push.apple.com/a",
    "https://wns2-par02p.notify.windows.com/w/?token=a",
    `${ENDPOINT}-too-many`,
  ];
  for (const endpoint of real) expect((await subscribe(phone, endpoint)).status, endpoint).toBe(200);
  expect((await get(phone, "/device/notifications")).body.endpoints).toEqual(real.slice(1));
  expect(fetch).not.toHaveBeenCalled();
});

test("a host is asked for news only while a device that reaches it is subscribed", async () => {
  const { phone, host, hostToken, pair, join, revoke } = await linkedRelay();
  await join("other");
  const elsewhere = await pair("tablet", { host: "other" });
  await subscribe(elsewhere, `${ENDPOINT}-tablet`);
  const isWanted = async (socket = host) => (await socket.next()).wants_news === true;

  await subscribe(phone);
  expect(await isWanted()).toBe(true);
  await post(elsewhere, "/device/unsubscribe", { endpoint: ENDPOINT });
  expect((await get(phone, "/device/notifications")).body.endpoints).toEqual([ENDPOINT]);
  await post(phone, "/device/unsubscribe", { endpoint: ENDPOINT });
  expect(await isWanted()).toBe(false);

  await subscribe(phone);
  expect(await isWanted()).toBe(true);
  const replacement = await pair("phone");
  expect(await isWanted()).toBe(false);

  await subscribe(replacement);
  const again = await connect(hostToken, { hello: false });
  again.send({ type: "hello", version: "1.2.3", can_run: true });
  expect(await isWanted(again)).toBe(true);
  await revoke("phone");
  expect(await isWanted(again)).toBe(false);
});

test("an event is sent once, though the hub restarts, and none of its text is stored", async () => {
  const { hub, phone, host } = await linkedRelay();
  await subscribe(phone);
  const message = { title: "secret title", text: "secret text" };
  const waiting = () => expect.poll(async () => (await get(phone, "/device/notifications")).body.waiting);
  host.send({ ...ASKED, message });
  await expect.poll(() => fetch.mock.calls.length).toBe(1);

  await evictDurableObject(hub);
  host.send({ ...ASKED, message });
  host.send({ ...ASKED, pane: "tmux:2" });
  await waiting().toBe(2);
  host.send({ ...ASKED, sort: "answered" });
  await waiting().toBe(1);
  expect(fetch).toHaveBeenCalledTimes(1);

  host.send({ ...ASKED, message });
  await expect.poll(() => fetch.mock.calls.length).toBe(2);
  const stored = await runInDurableObject(hub, (_, { storage: { sql } }) =>
    ["push_keys", "subscriptions", "mutes", "pane_events"].map((table) => sql.exec(`SELECT * FROM ${table}`).toArray()),
  );
  expect(JSON.stringify(stored)).not.toContain("secret");
});
