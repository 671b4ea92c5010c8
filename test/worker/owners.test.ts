import { describe, expect, test } from "vitest";
import { call, fetchRelay, get, newRelay, post, refusal } from "./relay.ts";

test("a machine that another takes the name of is no longer an owner", async () => {
  const relay = await newRelay();
  await relay.join("laptop");
  expect((await get(relay.owner, "/members")).status).toBe(200);

  const caller = { hub: relay.owner.split(".")[1], id: "another code" };
  const input = { fields: { name: "desk" } };
  const desk = JSON.parse((await relay.hub.answer({ caller, origin: "", operation: "claim", input })).body).token;
  await relay.join("desk");
  expect((await get(desk, "/members")).status).toBe(401);
});

describe("the owner code", () => {
  const claim = async (bearer, OWNER_CODE, name = "laptop") => {
    const init = { method: "POST", headers: { authorization: `Bearer ${bearer}` }, body: JSON.stringify({ name }) };
    const response = await fetchRelay("/claim", init, { OWNER_CODE });
    return { status: response.status, body: await response.json() };
  };

  test("makes one owner, and a new code makes another with everything kept", async () => {
    const [first, second] = [crypto.randomUUID(), crypto.randomUUID()];
    const { token } = (await claim(first, first)).body;
    expect(refusal(await claim(first, first))).toEqual([401, "invitation_expired"]);
    expect(refusal(await claim(first, second))).toEqual([401, "unauthorized"]);

    const { invitation } = (await post(token, "/invitations", { role: "device", name: "phone" })).body;
    await post(invitation, "/redeem", { role: "device" });
    expect(refusal(await claim(second, second, "phone"))).toEqual([409, "name_taken"]);
    const other = (await claim(second, second, "reinstalled")).body.token;
    expect((await get(other, "/members")).body).toMatchObject({
      devices: [{ name: "phone" }],
      owners: [{ name: "laptop" }, { name: "reinstalled" }],
    });

    const open = (await post(token, "/invitations", { role: "device", name: "tablet" })).body.invitation;
    await call(other, "DELETE", "/members/laptop");
    expect((await get(token, "/members")).status).toBe(401);
    expect(refusal(await post(open, "/redeem", { role: "device" }))).toEqual([401, "invitation_expired"]);
  });

  test("does nothing when it is unset or short", async () => {
    expect((await claim("undefined", undefined)).status).toBe(401);
    expect((await claim("short", "short")).status).toBe(401);
  });
});
