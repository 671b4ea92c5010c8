import { evictDurableObject, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { get, newRelay, post, refusal } from "./relay.ts";

// As format 1 was released. Every later release must open these, so neither may ever change.
const FORMAT_1 = `
  CREATE TABLE format (version INTEGER NOT NULL);
  CREATE TABLE members (id TEXT PRIMARY KEY, role TEXT NOT NULL, name TEXT NOT NULL, list_only INTEGER NOT NULL,
    host TEXT, last_seen INTEGER, version TEXT, UNIQUE (role, name));
  CREATE TABLE invitations (id TEXT PRIMARY KEY, issuer TEXT NOT NULL REFERENCES members (id) ON DELETE CASCADE,
    expires INTEGER NOT NULL, role TEXT NOT NULL, name TEXT NOT NULL, list_only INTEGER NOT NULL, host TEXT);
  CREATE TABLE used_owner_codes (fingerprint TEXT PRIMARY KEY);
  INSERT INTO format VALUES (1);
  INSERT INTO members VALUES ('hhhhhhhhhhhhhhhhhhhhhh', 'host', 'desk', 0, NULL, 1798761600000, '0.1.0');
  INSERT INTO members VALUES ('dddddddddddddddddddddd', 'device', 'phone', 1, 'desk', NULL, NULL);`;
const FORMAT_1_TOKEN = "sw1.stored.device.dddddddddddddddddddddd.I5z7G9sa9svRLG6Sp8k4o9Yof0vrCJDnAB8Ce31Q06w";

test("tables and tokens of format 1 open whole", async () => {
  const hub = env.HUB.getByName("stored");
  await runInDurableObject(hub, async (_, { storage }) => {
    await storage.deleteAll();
    storage.sql.exec(FORMAT_1);
  });
  await evictDurableObject(hub);

  expect((await get(FORMAT_1_TOKEN, "/device")).body).toEqual({ name: "phone", list_only: true, host: "desk" });
  expect((await get(FORMAT_1_TOKEN, "/hosts")).body.hosts).toEqual([
    { name: "desk", online: false, last_seen: "2027-01-01T00:00:00.000Z", version: "0.1.0", can_run: false },
  ]);

  const pane = { host: "desk", pane: "tmux:1", instance: "i" };
  const { body } = await post(FORMAT_1_TOKEN, "/device/mute", { ...pane, muted: true });
  expect(body).toEqual({ public_key: expect.stringMatching(/^[\w-]{87}$/), endpoints: [], muted: [pane], waiting: 0 });
  await evictDurableObject(hub);
  expect((await get(FORMAT_1_TOKEN, "/device/notifications")).body).toEqual(body);
});

test("tables from a newer release are refused and left alone", async () => {
  const { hub, owner } = await newRelay();
  const setFormat = async (version) => {
    await runInDurableObject(hub, (_, { storage }) => void storage.sql.exec("UPDATE format SET version = ?", version));
    await evictDurableObject(hub);
  };
  await setFormat(99);
  expect(refusal(await get(owner, "/members"))).toEqual([500, "not_configured"]);
  await setFormat(2);
  expect((await get(owner, "/members")).body.owners).toEqual([{ name: "laptop" }]);
});
