import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { responder } from "../../../agent/host/respond.ts";
import { MAX_LOOKUPS_PER_DEVICE } from "../../../agent/host/turns.ts";
import { LIST_DEADLINE_MS } from "../../../shared/limits.ts";
import { tempFolder } from "../../support/files.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** `served` names the device of each listing, as its walk begins. */
function busyHost(lookUp = async (_device) => {}) {
  const folder = tempFolder(onTestFinished);
  const served = [];
  const paneOf = (device) => ({
    kind: "claude",
    get launch() {
      served.push(device);
      return { cwd: folder, args: [], env: { HOME: folder } };
    },
  });
  const respond = responder({ panes: { find: (id) => lookUp(id).then(() => paneOf(id)) }, settings: () => ({}) });
  const list = (device) => respond({ id: "", operation: "commands", input: { pane: device }, device });
  return { served, list, flood: (count) => Array.from({ length: count }, () => list("flooder")) };
}

test("a device that asks during another's flood is served within two turns", async () => {
  const { served, list, flood } = busyHost();
  const flooding = flood(20);
  await flooding[4];
  // Like a frame on the socket, this request needs the event loop to turn.
  await new Promise(setImmediate);
  const before = served.length;
  expect((await list("phone")).status).toBe(200);
  expect(before).toBeLessThan(10);
  expect(served.indexOf("phone")).toBeLessThan(before + 2);
  expect((await Promise.all(flooding)).map(({ status }) => status)).toEqual(Array(20).fill(200));
});

test("a flood holds only so many lookups open, and a failed one gives its place back", async () => {
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const hung = Promise.withResolvers();
  const lookUp = vi.fn(async (device) => device === "flooder" && hung.promise);
  const { list, flood } = busyHost(lookUp);
  const flooding = flood(3 * MAX_LOOKUPS_PER_DEVICE);
  expect((await list("phone")).status).toBe(200);
  expect(lookUp).toHaveBeenCalledTimes(MAX_LOOKUPS_PER_DEVICE + 1);

  hung.reject(new Error("Herdr has gone."));
  await Promise.all(flooding);
  expect(lookUp).toHaveBeenCalledTimes(3 * MAX_LOOKUPS_PER_DEVICE + 1);
});

test("no work is done for a request that the hub has given up on", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  const { served, list, flood } = busyHost();
  const [first, ...late] = flood(4);
  await first;
  vi.advanceTimersByTime(LIST_DEADLINE_MS + 1);
  expect((await Promise.all([...late, list("phone")])).map(({ status }) => status)).toEqual([504, 504, 504, 200]);
  expect(served).toEqual(["flooder", "phone"]);
});
