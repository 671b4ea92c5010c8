import { runInDurableObject } from "cloudflare:test";
import { afterEach, describe, expect, test, vi } from "vitest";
import { MAX_BODY_BYTES, MAX_FRAME_BYTES, MAX_IN_FLIGHT_PER_DEVICE, REQUEST_BURST } from "../../shared/limits.ts";
import { get, LISTING, linkedRelay, moveClock, post, RUN, refusal } from "./relay.ts";

afterEach(() => vi.useRealTimers());

describe("limits", () => {
  test("a large body is 413", async () => {
    const { phone, host } = await linkedRelay();
    expect(refusal(await post(phone, RUN, { command: "x", arguments: "a".repeat(MAX_BODY_BYTES) }))).toEqual([
      413,
      "too_large",
    ]);
    expect(host.unread).toEqual([]);
  });

  test("a large reply is 413", async () => {
    const { phone, host } = await linkedRelay();
    const pending = get(phone, LISTING);
    host.reply(await host.next(), new Uint8Array(MAX_FRAME_BYTES));
    expect(refusal(await pending)).toEqual([413, "too_large"]);
  });

  test("one device fills only its share of a host", async () => {
    const { phone, host, pair } = await linkedRelay();
    const tablet = await pair("tablet");
    const held = Array.from({ length: MAX_IN_FLIGHT_PER_DEVICE }, () => post(phone, RUN, { command: "x" }));
    for (const _ of held) await host.next();

    const refused = await get(phone, LISTING);
    expect(refusal(refused)).toEqual([429, "rate_limited"]);
    expect(refused.headers.get("retry-after")).toBe("1");

    const pending = get(tablet, LISTING);
    host.reply(await host.next(), "{}");
    expect((await pending).status).toBe(200);
    host.socket.close();
    await Promise.all(held);
  });

  test("a token past its burst waits, and others do not", async () => {
    const { phone, hub, pair } = await linkedRelay();
    const tablet = await pair("tablet");
    moveClock(0);
    const request = { caller: { id: phone.split(".")[3] }, operation: "device", input: { fields: {} } };
    await runInDurableObject(hub, async (instance) => {
      for (let count = 1; count < REQUEST_BURST; count++) await instance.answer(request);
    });
    expect((await get(phone, "/device")).status).toBe(200);
    expect(refusal(await get(phone, "/device"))).toEqual([429, "rate_limited"]);
    expect((await get(tablet, "/device")).status).toBe(200);
    moveClock(1_000);
    expect((await get(phone, "/device")).status).toBe(200);
  });

  test("a list of many hosts counts as several requests", async () => {
    const { phone, hub, join } = await linkedRelay();
    for (let count = 1; count < 25; count++) await join(`host-${count}`);
    moveClock(0);
    const request = { caller: { id: phone.split(".")[3] }, operation: "hosts", input: { fields: {} } };
    await runInDurableObject(hub, async (instance) => {
      for (let count = 1; count < REQUEST_BURST / 2; count++) await instance.answer(request);
    });
    expect((await get(phone, "/hosts")).body.hosts).toHaveLength(25);
    expect(refusal(await get(phone, "/hosts"))).toEqual([429, "rate_limited"]);
  });

  test("a device's copy links push out its own oldest, and never the link that would replace it", async () => {
    const { phone, invite } = await linkedRelay();
    const replacement = await invite({ role: "device", name: "phone" });
    const copies = [];
    while (copies.length < 11) copies.push((await post(phone, "/device/copies")).body.invitation);
    const redeem = async (invitation) => (await post(invitation, "/redeem", { role: "device" })).status;
    expect([await redeem(copies[0]), await redeem(copies[1]), await redeem(replacement)]).toEqual([401, 200, 200]);
    expect((await get(phone, "/device")).status).toBe(401);
  });
});
