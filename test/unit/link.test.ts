import { afterEach, describe, expect, test, vi } from "vitest";
import { Link, retryDelay } from "../../agent/host/link.ts";
import { Pending } from "../../agent/host/pending.ts";
import { VERDICT_WINDOW_MS } from "../../shared/frames.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe("retrying", () => {
  test("stays under 2 s, with jitter, however long the relay is out of reach", () => {
    const delays = Array.from({ length: 2_000 }, (_, failures) => retryDelay(failures, 0));
    expect(Math.max(...delays)).toBeLessThanOrEqual(1_500);
    expect(new Set(delays).size).toBeGreaterThan(1_000);
  });

  test("slows to a minute when the relay keeps refusing", () => {
    expect(retryDelay(20, 20)).toBeLessThanOrEqual(1_500);
    expect(retryDelay(5_000, 5_000)).toBeGreaterThanOrEqual(30_000);
    expect(retryDelay(5_000, 5_000)).toBeLessThanOrEqual(60_000);
  });

  test("goes on after an attempt that throws", async () => {
    const logged = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const lines = () => logged.mock.calls.join("");
    vi.stubEnv("https_proxy", "http://[");
    vi.stubEnv("no_proxy", "other.test");
    const stop = new AbortController();
    const running = new Link({ url: "https://127.0.0.1:1", token: "t" }, {}).run(stop.signal);

    await expect.poll(lines, { timeout: 20_000 }).toContain("Invalid URL");
    vi.stubEnv("no_proxy", "*");
    await expect.poll(lines, { timeout: 20_000 }).toContain("ECONNREFUSED");
    stop.abort();
    expect(await running).toBeUndefined();
  });
});

describe("a verdict", () => {
  function outcome(meanwhile) {
    vi.useFakeTimers();
    const pending = new Pending(30_000, () => {});
    const required = pending.confirm().then(
      () => "typed",
      ({ code }) => code,
    );
    meanwhile(pending);
    pending.deliver("proceed");
    return required;
  }

  test.for([
    ["that comes promptly", "typed", () => {}],
    ["for a revoked device", "unauthorized", (pending) => pending.deliver("revoked")],
    ["held up on the link", "deadline", () => vi.advanceTimersByTime(VERDICT_WINDOW_MS)],
    ["read after the machine slept", "deadline", () => vi.setSystemTime(Date.now() + 60_000)],
    ["whose link has gone", "deadline", (pending) => pending.cancel()],
  ])("%s ends as: %s", async ([, expected, meanwhile]) => {
    expect(await outcome(meanwhile)).toBe(expected);
  });
});
