// What Cloudflare throws in the hub's place.
import { expect, test, vi } from "vitest";
import { fetchRelay, LISTING, newRelay, RUN } from "./relay.ts";

const thrown = (message, flags = {}) => Object.assign(new Error(message), flags);
const RETRYABLE = thrown("Network connection lost.", { retryable: true });

/** Sends one request to a hub that throws `errors` in turn, and then answers. */
async function ask(method, path, errors) {
  const phone = await (await newRelay()).pair();
  const left = [...errors];
  const call = async () => (left.length > 0 ? Promise.reject(left.shift()) : { status: 200, body: "{}" });
  const HUB = { getByName: vi.fn(() => ({ relay: call, answer: call })) };
  const response = await fetchRelay(path, { method, headers: { authorization: `Bearer ${phone}` } }, { HUB });
  return { status: response.status, ...(await response.json()), stubs: HUB.getByName.mock.calls.length };
}

test.for([LISTING, "/hosts"])("GET %s is tried again on a new stub, twice at most", async (path) => {
  expect(await ask("GET", path, [RETRYABLE, RETRYABLE])).toEqual({ status: 200, stubs: 3 });
  expect(await ask("GET", path, [RETRYABLE, RETRYABLE, RETRYABLE])).toMatchObject({ error: "link_lost", stubs: 3 });
});

test("a run, and a read from an overloaded hub, are not tried again", async () => {
  expect(await ask("POST", RUN, [RETRYABLE])).toMatchObject({ error: "link_lost", may_have_typed: true, stubs: 1 });
  const overloaded = thrown("Durable Object is overloaded.", { retryable: true, overloaded: true });
  expect(await ask("GET", LISTING, [overloaded])).toMatchObject({ error: "link_lost", stubs: 1 });
});

test.for([
  ["volume of requests", undefined],
  ["duration", true],
])("past the free plan's %s, the refusal names the limit", async ([limit, mayHaveTyped]) => {
  const error = thrown(`Exceeded allowed ${limit} in Durable Objects free tier.`);
  const refusal = { status: 503, error: "daily_limit", detail: expect.stringContaining("midnight UTC"), stubs: 1 };
  expect(await ask("GET", "/hosts", [error])).toEqual(refusal);
  expect(await ask("POST", RUN, [error])).toEqual({ ...refusal, may_have_typed: mayHaveTyped });
});
