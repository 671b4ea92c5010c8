import { on, once } from "node:events";
import http from "node:http";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { WebSocketServer } from "ws";
import { serve } from "../../../agent/host/serve.ts";
import { tempFolder } from "../../support/files.ts";
import { listen } from "../../support/network.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test("a host that cannot watch its settings still connects, and still tells of a change", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  vi.stubEnv("SLASHWIRE_HOME", join(tempFolder(onTestFinished), "missing"));
  const logged = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const server = http.createServer();
  const connected = once(new WebSocketServer({ server }), "connection");
  const url = `http://127.0.0.1:${await listen(server, onTestFinished)}`;
  const settings = { allow_run: false };
  const stop = new AbortController();
  const serving = serve({ settings: () => settings }, { url, name: "desk", host_token: "token" }, stop.signal);

  const [link] = await Promise.race([connected, serving]);
  const messages = on(link, "message");
  const canRun = async () => JSON.parse((await messages.next()).value[0]).can_run;
  expect(await canRun()).toBe(false);
  settings.allow_run = true;
  vi.advanceTimersByTime(5_000);
  expect(await canRun()).toBe(true);
  expect(logged.mock.calls.join()).toContain("watch_failed");

  stop.abort();
  await serving;
  expect(vi.getTimerCount()).toBe(0);
});
