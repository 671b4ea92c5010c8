import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { MAX_QUEUED_PER_PANE } from "../../../agent/run/attempt.ts";
import { KEY_LIFETIME_MS, MAX_KEYS_PER_DEVICE } from "../../../agent/run/idempotency.ts";
import { lock } from "../../../agent/system/lock.ts";
import { ApiError } from "../../../shared/errors.ts";
import { writeFiles } from "../../support/files.ts";
import { gate, refusal, testHost } from "./host.ts";

const FILES = { "project/.agents/commands/say.md": "Say $ARGUMENTS" };
const KEY = { idempotencyKey: "key-1" };
const MAY_HAVE_TYPED = { extras: { may_have_typed: true } };
const records = ({ root }) => readdirSync(join(root, "state/runs")).map((name) => join(root, "state/runs", name));

describe("a pane's queue", () => {
  test("keeps runs in order under any spelling of the pane, and resolves each when its turn comes", async () => {
    const host = testHost(FILES);
    const held = gate();
    const first = host.prompt("one", held);
    await held.reached;
    const rest = [host.run("late", { pane: "default/w1:p1" }), host.prompt("three")];
    await new Promise(setImmediate);
    writeFiles(host.root, { "project/.agents/commands/late.md": "two" });
    held.release();
    await Promise.all([first, ...rest]);
    expect(host.submitted).toEqual(["one", "two", "three"]);
  });

  test("is bounded, and refuses what waited for an agent that has been replaced", async () => {
    const host = testHost();
    const held = gate();
    const first = host.prompt("one", held);
    await held.reached;
    const waiting = Array.from({ length: MAX_QUEUED_PER_PANE - 1 }, () => host.prompt("x").catch(({ code }) => code));
    await expect(host.prompt("x")).rejects.toEqual(refusal("rate_limited"));
    host.pane.instance = "second";
    held.release();
    await first;
    expect(new Set(await Promise.all(waiting))).toEqual(new Set(["stale_instance"]));
    expect(host.submitted).toEqual(["one"]);
  });

  test("drops a run whose caller has gone", async () => {
    const [host, held, caller] = [testHost(), gate(), new AbortController()];
    const first = host.prompt("one", held);
    await held.reached;
    const second = host.prompt("two", { signal: caller.signal }).catch(({ code }) => code);
    caller.abort(new ApiError("deadline", "Gone."));
    held.release();
    await first;
    expect([await second, host.submitted]).toEqual(["deadline", ["one"]]);
  });

  test("refuses a stale instance", async () => {
    const host = testHost(FILES);
    await expect(host.run("say", { instance: "older" })).rejects.toEqual(refusal("stale_instance", { status: 409 }));
    expect(host.sent).toEqual([]);
    await host.run("say", { instance: "first" });
    expect(host.submitted).toEqual(["Say"]);
  });

  test("waits for another process, but not for a dead one", async () => {
    const host = testHost();
    const script = `
      const { lock } = await import(${JSON.stringify(resolve("agent/system/lock.ts"))});
      await lock("w1:p1", new AbortController().signal);
      console.log("locked");
      process.stdin.resume();`;
    const other = spawn(process.execPath, ["--input-type=module", "-e", script], {
      env: { SLASHWIRE_HOME: join(host.root, "state") },
    });
    onTestFinished(() => void other.kill());
    await once(other.stdout, "data");

    expect(await lock("w1:p1", AbortSignal.timeout(100))).toBeUndefined();
    const run = host.prompt("after", { confirm: async () => expect(other.killed).toBe(true) });
    await new Promise(setImmediate);
    other.kill("SIGKILL");
    await run;
    expect(host.submitted).toEqual(["after"]);
    expect(readdirSync(join(host.root, "state/locks"))).toEqual([]);
  });
});

describe("an Idempotency-Key", () => {
  test("types once, and repeats get the first outcome without a screen", async () => {
    const host = testHost(FILES);
    const send = () => host.run("say", { arguments: "hello", model: "m" }, KEY);
    const [first, ...repeats] = await Promise.all([send(), send(), send()]);
    host.panes.length = 0;
    expect(first.replayed).toBeUndefined();
    for (const repeat of [...repeats, await send()]) {
      expect(repeat).toMatchObject({
        info: first.info,
        model: "m",
        replayed: true,
        parts: [{ text: "Command executed" }],
      });
    }
    expect(host.submitted).toEqual(["Say hello"]);
  });

  test("presses a key once", async () => {
    const host = testHost();
    host.screen.ask();
    const { revision } = await host.handlers.screen({ pane: "w1:p1" }, host.call());
    const press = () => host.handlers.pressKey({ pane: "w1:p1", key: "1", revision }, host.call(KEY));
    expect((await press()).text).toContain("Answered: Yes");
    host.screen.ask();
    expect(await press()).toMatchObject({ text: "", revision: "", replayed: true });
    expect(host.answers).toEqual(["Yes"]);
  });

  test("belongs to one request, and to one device", async () => {
    const host = testHost(FILES);
    await host.run("say", { arguments: "a" }, KEY);
    await expect(host.run("say", { arguments: "b" }, KEY)).rejects.toEqual(refusal("idempotency_conflict"));
    await expect(host.prompt("Say a", KEY)).rejects.toEqual(refusal("idempotency_conflict"));
    await host.run("say", { arguments: "c" }, { ...KEY, device: "tablet" });
    expect(host.submitted).toEqual(["Say a", "Say c"]);
  });

  test("is free again after a refusal that typed nothing", async () => {
    const host = testHost();
    host.screen.ask();
    await expect(host.prompt("hello", KEY)).rejects.toEqual(refusal("dialog_open"));
    host.screen.press("esc");
    const confirm = () => Promise.reject(new ApiError("deadline", "Too late."));
    await expect(host.prompt("hello", { ...KEY, confirm })).rejects.toEqual(refusal("deadline", { extras: {} }));
    expect(host.sent).toEqual([]);
    await host.prompt("hello", KEY);
    expect(host.submitted).toEqual(["hello"]);
  });

  test("repeats a failure that may have typed, and tries nothing again", async () => {
    const host = testHost();
    host.pane.terminal.paste = vi.fn(() => Promise.reject(new Error("the terminal went away")));
    const first = await host.prompt("hello", KEY).catch((error) => error);
    expect(first).toEqual(refusal("command_failed", MAY_HAVE_TYPED));
    expect((await host.prompt("hello", KEY).catch((error) => error)).body).toEqual(first.body);
    expect(host.pane.terminal.paste).toHaveBeenCalledTimes(1);
  });

  test("is on disk before the first key, so that a crash ends in may_have_typed", async () => {
    const [crashed, held] = [testHost(), gate()];
    const run = crashed.prompt("hello", { ...KEY, confirm: held.confirm });
    await held.reached;
    const restarted = testHost();
    cpSync(join(crashed.root, "state/runs"), join(restarted.root, "state/runs"), { recursive: true });
    await expect(restarted.prompt("hello", KEY)).rejects.toEqual(refusal("command_failed", MAY_HAVE_TYPED));
    expect(restarted.sent).toEqual([]);
    held.release();
    await run;
  });

  test.each(["{", '{"format": 2}'])("types nothing if its record is %s", async (content) => {
    const host = testHost();
    await host.prompt("hello", KEY);
    writeFileSync(records(host)[0], content);
    await expect(host.prompt("hello", KEY)).rejects.toEqual(refusal("command_failed"));
    expect(host.submitted).toEqual(["hello"]);
  });

  test("expires after a day, and is never dropped to make room", async () => {
    const host = testHost();
    await host.prompt("one", KEY);
    const [record] = records(host);
    for (let count = 1; count < MAX_KEYS_PER_DEVICE; count++) writeFileSync(`${record}${count}`, "");
    await expect(host.prompt("two", { idempotencyKey: "key-2" })).rejects.toEqual(refusal("rate_limited"));
    await host.prompt("three", { ...KEY, device: "tablet" });

    const yesterday = new Date(Date.now() - KEY_LIFETIME_MS - 1000);
    utimesSync(record, yesterday, yesterday);
    await host.prompt("two", { idempotencyKey: "key-2" });
    expect(records(host)).not.toContain(record);
    expect(host.submitted).toEqual(["one", "three", "two"]);
  });
});

describe("the audit log", () => {
  test("has a line for each run, and neither it nor a record holds user text", async () => {
    const host = testHost(FILES);
    await host.run("SAY", { pane: "default/w1:p1", arguments: "private" }, { idempotencyKey: "private-1" });
    await host.prompt("private", { idempotencyKey: "private-2" });
    await host.prompt("private", { idempotencyKey: "private-2" });
    await host.run("private").catch(() => {});

    const line = { format: 1, time: expect.stringMatching(/^\d{4}-.*Z$/), device: "phone", pane: "w1:p1" };
    expect(host.audited()).toEqual([
      { ...line, action: "command", name: "say", outcome: "ok" },
      { ...line, action: "prompt", name: null, outcome: "ok" },
      { ...line, action: "prompt", name: null, outcome: "ok", replayed: true },
      { ...line, action: "command", name: null, outcome: "command_not_found" },
    ]);
    expect(records(host)).toHaveLength(2);
    for (const path of [host.auditPath, ...records(host)]) {
      expect(statSync(path).mode & 0o777).toBe(0o600);
      expect(readFileSync(path, "utf8")).not.toMatch(/private|Stand-in/);
    }
  });

  test("is set aside once it reaches a megabyte", async () => {
    const host = testHost();
    appendFileSync(host.auditPath, "\n".repeat(1024 * 1024));
    await host.run("help");
    expect(statSync(host.auditPath).size).toBeLessThan(1024);
    expect(statSync(`${host.auditPath}.1`).size).toBe(1024 * 1024);
  });

  test("has its line before the first key, and still one line afterwards", async () => {
    const [host, held] = [testHost(), gate()];
    const run = host.prompt("hello", held);
    await held.reached;
    expect([host.audited(), host.sent]).toMatchObject([[{ action: "prompt", outcome: "typing" }], []]);
    await host.run("private", { pane: "w1:p9" }).catch(() => {});
    held.release();
    await run;
    expect(host.audited().map(({ outcome }) => outcome)).toEqual(["ok", "pane_not_found"]);
  });

  test.each(["audit.log/in-the-way", "locks", "runs"])("with %s unwritable, only Esc is typed", async (path) => {
    const host = testHost({ [`state/${path}`]: "" });
    await expect(host.prompt("hello", KEY)).rejects.toEqual(refusal("command_failed", { extras: {} }));
    expect(host.sent).toEqual([]);
    await host.handlers.pressKey({ pane: "w1:p1", key: "esc" }, host.call(KEY));
    expect(host.sent).toEqual(["esc"]);
  });
});
