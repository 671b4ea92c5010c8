// From a host's news to a push service, through the built relay on bare workerd.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import { encodeFrame } from "../../shared/frames.ts";
import { startPushService } from "../support/push-service.ts";
import { client } from "../support/slashwire.ts";
import { newMachine, PATIENTLY } from "./setup.ts";

const bodies = (browser) => expect.poll(() => browser.messages.map(({ body, fault }) => body ?? fault), PATIENTLY);

test("the relay encrypts for each device what it may see, and heeds mutes, 429 and 410", async () => {
  const computer = newMachine();
  const relay = await computer.local();
  const service = await startPushService(onTestFinished);
  const owner = client(relay.url, JSON.parse(readFileSync(join(computer.root, "state/local.json"))).relay.owner_token);
  async function enrol(member) {
    const { invitation } = (await owner.post("/invitations", member)).body;
    return client(relay.url, (await client(relay.url, invitation).post("/redeem", member)).body.token);
  }
  const { token } = await enrol({ role: "host", name: "desk" });
  const host = new WebSocket(`${relay.url}/connect`, { headers: { authorization: `Bearer ${token}` } });
  onTestFinished(() => host.terminate());
  const hostFrames = [];
  host.on("message", (frame) => hostFrames.push(frame));
  await once(host, "open");
  host.send(encodeFrame({ type: "hello", version: "1", can_run: true, can_watch: true }));
  const tell = (text, pane = "tmux:1", sort = "asked") =>
    host.send(encodeFrame({ type: "news", pane, instance: "i", sort, event: text, message: { title: "pi", text } }));

  const phone = await service.subscribe(relay);
  const viewer = await enrol({ role: "device", name: "viewer", list_only: true });
  const tablet = await service.subscribe(viewer);
  tell("Run it? ✓");
  await bodies(phone).toEqual(["Run it? ✓"]);
  await bodies(tablet).toEqual(["Needs input"]);
  expect(phone.messages[0]).toMatchObject({ title: "pi · desk", host: "desk", pane: "tmux:1", waiting: 1 });

  await viewer.post("/device/mute", { host: "desk", pane: "tmux:1", instance: "i", muted: true });
  tell("And this?");
  await bodies(phone).toHaveLength(2);
  tell("Done.", "tmux:2", "finished");
  await bodies(phone).toHaveLength(3);
  await bodies(tablet).toEqual(["Needs input", "Finished"]);
  const [first, second, third] = phone.requests.map(({ headers }) => headers.topic);
  expect([second === first, third === first]).toEqual([true, false]);

  phone.refusals.push([429, { "retry-after": "1" }]);
  tell("After the pause");
  await bodies(phone).toContain("After the pause");
  expect(phone.requests[4].at - phone.requests[3].at).toBeGreaterThan(900);

  const page = new WebSocket(`${relay.url}/events`, { headers: { authorization: `Bearer ${relay.token}` } });
  onTestFinished(() => page.terminate());
  await once(page, "message");
  page.send(JSON.stringify({ type: "follow", id: 1, host: "desk", pane: "tmux:3" }));
  await expect.poll(() => hostFrames.join(), PATIENTLY).toContain("tmux:3");
  tell("Seen on the page", "tmux:3");
  await bodies(tablet).toHaveLength(3);
  tell("Not seen", "tmux:4");
  await bodies(phone).toContain("Not seen");
  await bodies(phone).not.toContain("Seen on the page");
  await bodies(tablet).toHaveLength(4);

  const doctor = async () =>
    JSON.parse((await computer.run(["doctor", "--json"])).stdout)
      .findings.filter(({ subject }) => subject === "notifications")
      .map(({ state, detail }) => `${state}: ${detail}`);
  tablet.refusals.push([410]);
  expect(await doctor()).toEqual([
    "ok: The push service took a test for local-client.",
    expect.stringMatching(/^warn: .* viewer.* dropped/),
  ]);
  expect(phone.messages.at(-1).body).toBe("Notifications work.");
  expect((await viewer.get("/device/notifications")).body.endpoints).toEqual([]);

  const failure = async () =>
    (await client(relay.url, token).post("/host/test-notifications")).body.deliveries[0].failure;
  const elsewhere = service.newBrowser();
  phone.refusals.push([307, { location: elsewhere.subscription.endpoint }], [429, { "retry-after": "3600" }]);
  expect(await failure()).toContain("answered 307");
  expect(elsewhere.requests).toEqual([]);
  await failure();
  const asked = phone.requests.length;
  expect(await failure()).toContain("pause");
  expect(phone.requests).toHaveLength(asked);
}, 180_000);
