// What an MCP server that misbehaves may cost, with real processes and sockets.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { getPrompt, listPrompts, MAX_OUTPUT } from "../../../agent/commands/mcp/client.ts";
import { tempFolder } from "../../support/files.ts";
import { everythingOverStdio, floodingServer, scriptedServer } from "../../support/mcp-servers.ts";

const PATIENCE = { timeout: 20_000 };
const NOTIFICATION = '{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":"x"}}';

let folder = "";
beforeEach(() => {
  folder = tempFolder(onTestFinished);
  vi.stubEnv("SLASHWIRE_HOME", folder);
  return () => vi.unstubAllEnvs();
});

/** A server whose script can end with `exec "$@"` to become a working one. */
function shell(script) {
  const { command, args } = everythingOverStdio();
  return { command: "/bin/sh", args: ["-c", `echo $$ >> pids; ${script}`, "sh", command, ...args] };
}

const STUBBORN_CHILD = `(trap '' TERM; exec sleep 60) & echo $! >> pids`;
const pids = () => (existsSync(join(folder, "pids")) ? readFileSync(join(folder, "pids"), "utf8").match(/\d+/g) : []);
const isAlive = (pid) => /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);

async function expectAllEnded(count) {
  expect(pids()).toHaveLength(count);
  await expect.poll(() => pids().filter(isAlive), PATIENCE).toEqual([]);
}

describe("no process is left", () => {
  test("by a server that answered, whether its child was orphaned or has its own group", async () => {
    const detach = `console.log(child_process.spawn("sleep", ["60"], { detached: true, stdio: "ignore" }).pid + "")`;
    const launcher = `mkfifo ready; "$1" -e '${detach}' > ready & head -n 1 ready >> pids`;
    expect(await listPrompts(shell(`(${STUBBORN_CHILD}); ${launcher}; exec "$@"`))).not.toEqual([]);
    await expectAllEnded(3);
  });

  test("by a server that has exited, and its failure does not wait for the deadline", async () => {
    await expect(listPrompts(shell(`${STUBBORN_CHILD}; exit 1`))).rejects.toThrow("Connection closed");
    await expectAllEnded(2);
  });

  test.each(["SIGINT", "SIGKILL"])("by a host that ends on %s", async (signal) => {
    const script = `(await import(process.argv[1])).listPrompts(JSON.parse(process.argv[2]))`;
    const server = JSON.stringify(shell(`read request; ${STUBBORN_CHILD}; wait`));
    const host = spawn(process.execPath, ["-e", script, resolve("agent/commands/mcp/client.ts"), server]);
    onTestFinished(() => void host.kill("SIGKILL"));
    await expect.poll(pids, PATIENCE).toHaveLength(2);
    host.kill(signal);
    await expectAllEnded(2);
  });
});

describe("a flood is stopped at the limit", () => {
  test.each([
    ["junk lines", "yes", "2000 lines"],
    ["JSON that is no message", "yes {}", "2000 lines"],
    ["notifications", `yes '${NOTIFICATION}'`, "2000 lines"],
    ["one endless line", "cat /dev/zero", "8 MiB"],
  ])("%s over stdio", async (_, flood, limit) => {
    await expect(listPrompts(shell(`${STUBBORN_CHILD}; ${flood}; wait`))).rejects.toThrow(`sent more than ${limit}`);
    await expectAllEnded(2);
  });

  test.each([
    ["junk lines", "text/event-stream", "y\r", "2000 lines"],
    ["notifications", "text/event-stream", `data: ${NOTIFICATION}\n\n`, "2000 lines"],
    ["one endless line", "text/event-stream", "y", "8 MiB"],
    ["an endless body", "application/json", " \n", "8 MiB"],
  ])("%s over HTTP", async (_, type, text, limit) => {
    const { server, hungUp } = await floodingServer(onTestFinished, type, text);
    await expect(getPrompt(server, "greet", {})).rejects.toThrow(`sent more than ${limit}`);
    await hungUp;
  });
});

test("a chatty server and a long list are within the limit", async () => {
  const chatter = `yes starting | head -n ${MAX_OUTPUT.lines - 100}; echo '{"level":"info"}'`;
  expect(await listPrompts(shell(`${chatter}; exec "$@"`))).not.toEqual([]);

  const prompts = Array.from({ length: 5_000 }, (_, index) => ({ name: `p${index}`, description: "x".repeat(1_000) }));
  const server = await scriptedServer(onTestFinished, { "prompts/list": () => ({ prompts }) });
  expect(await listPrompts(server)).toHaveLength(5_000);
});

test("a program that does not exist is named", async () => {
  await expect(listPrompts({ command: "/no/such/program", args: [] })).rejects.toThrow(
    /^\/no\/such\/program .* not found/,
  );
  await expect(listPrompts({ command: folder, args: [] })).rejects.toThrow(`${folder} could not be run`);
  await expect(listPrompts({ command: "/no/such=program", args: [] })).rejects.toThrow("/no/such=program ENOENT");
});
