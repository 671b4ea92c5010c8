import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { Pending } from "../../../agent/host/pending.ts";
import { MAX_LOOKUPS_PER_DEVICE, responder } from "../../../agent/host/respond.ts";
import { LIST_DEADLINE_MS } from "../../../shared/limits.ts";
import { tempFolder } from "../../support/files.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

/** A host on which the flooder's lookups hang until `hung` is settled. */
function floodedHost() {
  const folder = tempFolder(onTestFinished);
  const hung = Promise.withResolvers();
  const lookUp = vi.fn(async (device) => {
    if (device === "flooder") await hung.promise;
    return { id: device, kind: "claude", launch: { cwd: folder, args: [], env: { HOME: folder } } };
  });
  const respond = responder({ panes: { find: lookUp }, settings: () => ({}) });
  async function list(device) {
    const pending = new Pending(LIST_DEADLINE_MS, () => {});
    onTestFinished(() => pending.end());
    return (await respond({ id: "", operation: "commands", input: { pane: device }, device }, pending)).status;
  }
  const flood = Promise.all(Array.from({ length: 3 * MAX_LOOKUPS_PER_DEVICE }, () => list("flooder")));
  return { hung, lookUp, list, flood };
}

test("a flood holds only so many lookups open, and a failed one gives its place back", async () => {
  vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const { hung, lookUp, list, flood } = floodedHost();
  expect(await list("phone")).toBe(200);
  expect(lookUp).toHaveBeenCalledTimes(MAX_LOOKUPS_PER_DEVICE + 1);

  hung.reject(new Error("Herdr has gone."));
  await flood;
  expect(lookUp).toHaveBeenCalledTimes(3 * MAX_LOOKUPS_PER_DEVICE + 1);
});

test("no work is begun for a request that the hub has given up on", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  const { hung, lookUp, flood } = floodedHost();
  await vi.advanceTimersByTimeAsync(LIST_DEADLINE_MS + 1);
  hung.resolve();
  expect(new Set((await flood).slice(MAX_LOOKUPS_PER_DEVICE))).toEqual(new Set([504]));
  expect(lookUp).toHaveBeenCalledTimes(MAX_LOOKUPS_PER_DEVICE);
});
