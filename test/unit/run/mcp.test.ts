import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { DEADLINE_MS } from "../../../agent/commands/mcp/client.ts";
import { serversStopped } from "../../../agent/commands/mcp/prompts.ts";
import { everythingOverHttp, everythingOverStdio, scriptedServer } from "../../support/mcp-servers.ts";
import { PATIENCE, refusal, testHost } from "./host.ts";

const prompts = ({ entries }) => entries.filter(({ source }) => source === "mcp");
const names = (found) => prompts(found).map(({ name }) => name);
const message = (text, role = "user") => ({ role, content: { type: "text", text } });
const offering = (label, ...list) =>
  scriptedServer(onTestFinished, {
    "prompts/list": () => ({ prompts: list.map((name) => ({ name })) }),
    "prompts/get": ({ name }) => ({ messages: [message(`${name} from ${label}`)] }),
  });
const isAlive = (pid) => /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim());

/** So that the machine's speed decides nothing. The test of dead servers keeps the real deadline. */
function liftDeadline() {
  const schedule = setTimeout;
  const spy = vi
    .spyOn(globalThis, "setTimeout")
    .mockImplementation((task, ms, ...args) => schedule(task, ms === DEADLINE_MS ? 3_600_000 : ms, ...args));
  onTestFinished(() => spy.mockRestore());
}

describe.each([
  ["stdio", everythingOverStdio],
  ["streamable HTTP", everythingOverHttp],
])("the reference server over %s", { timeout: 90_000 }, (_, start) => {
  beforeEach(liftDeadline);

  test("has its prompts listed and sent", async () => {
    const host = testHost({}, { mcp_servers: { everything: await start(onTestFinished) } });
    expect(prompts(await host.list())).toContainEqual(
      expect.objectContaining({
        name: "args-prompt",
        argument_hint: "<city> [state]",
        description: expect.any(String),
      }),
    );
    await host.run("Args_Prompt", { arguments: " Albany  New York " });
    await host.run("resource-prompt", { arguments: "Text 1" });
    expect(host.submitted).toEqual([
      "What's weather in Albany, New York?",
      expect.stringMatching(/following resource:\n\nResource 1/),
    ]);
  });

  test("types nothing for a missing argument, or one that it rejects", async () => {
    const host = testHost({}, { mcp_servers: { everything: await start(onTestFinished) } });
    await expect(host.run("args-prompt")).rejects.toEqual(
      refusal("bad_request", { message: "The argument city is missing: /args-prompt <city> [state]" }),
    );
    await expect(host.run("resource-prompt", { arguments: "Text none" })).rejects.toEqual(
      refusal("command_failed", {
        status: 500,
        message: expect.stringMatching(/^Command failed: .*resourceId/),
        extras: {},
      }),
    );
    expect(host.sent).toEqual([]);
  });
});

test("lists are followed over their pages, with the configured headers, and never kept", async () => {
  const pages = ["a", "b", "c"];
  const server = await scriptedServer(onTestFinished, {
    "prompts/list": ({ cursor = "0" }, { authorization }) => ({
      prompts: [{ name: pages[cursor], title: authorization }],
      nextCursor: cursor === "2" ? undefined : `${Number(cursor) + 1}`,
    }),
  });
  const host = testHost({}, { mcp_servers: { paged: { ...server, headers: { authorization: "made up" } } } });
  expect(prompts(await host.list())).toMatchObject(pages.map((name) => ({ name, description: "made up" })));
  pages[2] = "d";
  expect(names(await host.list())).toEqual(["a", "b", "d"]);
});

test("a command hides a prompt, with a warning, and the first server wins a name", async () => {
  const mcp_servers = {
    first: await offering("first", "my-own", "shared", "a_b", "two words", "help"),
    second: await offering("second", "shared", "a-b"),
  };
  const host = testHost({ "project/.agents/commands/my_own.md": "the file" }, { mcp_servers });
  await host.run("my-own");
  expect(host.logged).toEqual([]);
  await host.list();
  expect(host.logged.join()).toContain('a command hides an MCP prompt name="my-own"');

  await host.run("shared", { arguments: "extra" });
  await host.run("a-b");
  await expect(host.run("A-B")).rejects.toEqual(refusal("command_not_found"));
  await host.run("two-words");
  expect(host.submitted).toEqual(["the file", "shared from first\n\nextra", "a-b from second", "two words from first"]);

  const found = await host.list();
  expect(names(found)).toEqual(["a_b", "a-b", "shared", "two-words"]);
  expect(found.skipped.filter(({ path }) => path.includes("MCP server"))).toHaveLength(3);
  expect(await host.handlers.openCodeCommands({}, host.call())).toContainEqual(
    expect.objectContaining({ name: "shared", source: "mcp" }),
  );
});

test("no server is started by a run of another sort, or by a listing that leaves prompts out", async () => {
  const mcp_servers = { marking: { command: "/bin/sh", args: ["-c", "touch started"] } };
  const host = testHost({ "project/.agents/commands/say.md": "Say" }, { mcp_servers });
  const list = async (mcp) =>
    JSON.parse(await host.handlers.commands({ pane: "w1:p1", surface: "runner", mcp }, host.call()));
  await host.run("say");
  await host.run("clear");
  expect(await list("false")).toMatchObject({
    mcp_pending: true,
    commands: expect.arrayContaining([expect.objectContaining({ name: "say" })]),
  });
  await serversStopped();
  expect(existsSync(join(host.root, "state/started"))).toBe(false);
  expect((await list(undefined)).mcp_pending).toBeUndefined();
  expect(existsSync(join(host.root, "state/started"))).toBe(true);
});

test("a dialogue keeps its roles, and a prompt that cannot be typed fails", async () => {
  const contents = {
    dialogue: [message("Hi"), message("Hello", "assistant")],
    link: [{ role: "user", content: { type: "resource_link", name: "x", uri: "demo://x" } }],
    image: [message("See"), { role: "user", content: { type: "image", data: "AAAA", mimeType: "image/png" } }],
    empty: [],
  };
  const server = await scriptedServer(onTestFinished, {
    "prompts/list": () => ({ prompts: Object.keys(contents).map((name) => ({ name })) }),
    "prompts/get": ({ name }) => ({ messages: contents[name] }),
  });
  const host = testHost({}, { mcp_servers: { server } });
  await host.run("dialogue");
  await host.run("link");
  await expect(host.run("image")).rejects.toEqual(refusal("command_failed"));
  await expect(host.run("empty")).rejects.toEqual(refusal("command_failed"));
  expect(host.submitted).toEqual(["user: Hi\n\nassistant: Hello", "demo://x"]);
});

test("a server that has not answered holds up no other run", async () => {
  liftDeadline();
  const answer = Promise.withResolvers();
  const mcp_servers = {
    quick: await offering("quick", "ready"),
    slow: await scriptedServer(onTestFinished, { "prompts/list": () => answer.promise }),
  };
  const host = testHost({ "project/.agents/commands/a-b.md": "the file" }, { mcp_servers });
  const unknown = host.run("unknown").catch(({ code }) => code);
  await host.run("A_B");
  await host.run("ready");
  expect(host.submitted).toEqual(["the file", "ready from quick"]);
  expect(host.logged).toEqual([]);
  answer.resolve({ prompts: [] });
  expect(await unknown).toBe("command_not_found");
});

test("dead servers drop only their own entries, start once for a flood, and leave no process", async () => {
  const stubborn = 'trap "" TERM; echo $$ >> pids; sleep 600 & echo $! >> pids; wait';
  const mcp_servers = {
    hung: { command: "/bin/sh", args: ["-c", stubborn] },
    missing: { command: "/no/such/program" },
    exits: { command: "/bin/sh", args: ["-c", "exit 1"] },
    endless: await scriptedServer(onTestFinished, {
      "prompts/list": ({ cursor = "" }) => ({ prompts: [{ name: `p${cursor}` }], nextCursor: `${cursor}x` }),
    }),
    silent: await scriptedServer(onTestFinished, { initialize: () => new Promise(() => {}) }),
    good: await offering("good", "works"),
  };
  const host = testHost({}, { mcp_servers });
  const [found] = await Promise.all([host.list(), host.list(), host.list()]);
  expect(names(found)).toEqual(["works"]);
  expect(found.skipped.filter(({ reason }) => reason === "broken")).toHaveLength(5);

  const pids = readFileSync(join(host.root, "state/pids"), "utf8").trim().split("\n");
  expect(pids).toHaveLength(2);
  await expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);
});

test("a repository's own MCP configuration is never started", async () => {
  const server = { command: "touch", args: ["{root}/started"] };
  const host = testHost({ "project/.mcp.json": { json: { mcpServers: { server } } } });
  expect(names(await host.list())).toEqual([]);
  expect(existsSync(join(host.root, "started"))).toBe(false);
});

test("a device is not shown an HTTP error, which may quote the server's secret address", async () => {
  const server = await scriptedServer(onTestFinished, { "prompts/list": () => ({ prompts: [{ name: "greet" }] }) });
  const host = testHost({}, { mcp_servers: { scripted: { url: `${server.url}?token=secret` } } });
  const error = await host.run("greet").catch((failure) => failure);
  expect(error.message).toMatch(/^Command failed: the MCP server did not answer/);
  expect(error.message).not.toContain("secret");
});
