import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { KINDS } from "../../agent/kinds/registry.ts";
import { newMachine } from "./setup.ts";

// As format 1 was released. Every later release must open it.
const FORMAT_1 = {
  format: 1,
  allow_run: false,
  command_folders: ["~/équipe/команды"],
  mcp_servers: {
    docs: { command: "docs-server", args: ["--stdio"], env: { A: "1" } },
    wiki: { url: "https://wiki.example/mcp", headers: { B: "2" } },
  },
  relay: { url: "https://relay.example", name: "desk", host_token: "host", owner_token: "owner" },
};
const clean = JSON.stringify(FORMAT_1, null, 2);

test.for([
  ["clean", clean],
  ["with a BOM and CRLF", `\uFEFF${clean.replaceAll("\n", "\r\n")}`],
])("a config of format 1 saved %s opens whole", async ([, text]) => {
  const desk = newMachine({ "state/config.json": text });
  const path = join(desk.root, "state/config.json");
  await desk.json(["allow-run", "on"]);
  expect(JSON.parse(readFileSync(path, "utf8"))).toEqual({ ...FORMAT_1, allow_run: true });
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("comments and trailing commas are read, and kept on writing", async () => {
  const lines = ["  // Shared with the team", '  "command_folders": ["~/team",], // for now', "}", ""].join("\n");
  const desk = newMachine({ "state/config.json": `{\n${lines}` });
  for (const setting of ["on", "off"]) {
    await desk.json(["allow-run", setting]);
    const text = readFileSync(join(desk.root, "state/config.json"), "utf8");
    expect(text).toBe(`{\n  "allow_run": ${setting === "on"},\n${lines}`);
  }
});

test("a key that is there twice cannot keep running on", async () => {
  const desk = newMachine({ "state/config.json": '{"allow_run": false, "allow_run": true,}' });
  const { stdout, stderr } = await desk.run(["allow-run", "off", "--json"]);
  expect(JSON.parse(stdout).marker).toBe(join(desk.root, "state/run-off"));
  expect(stderr).toContain("allow_run is there twice");
});

test.for([
  ['{"format": 1, "allow_run": "yes"}', "allow_run"],
  ['{"format": 1, "alow_run": true}', "alow_run"],
  ['{"format": 1, "mcp_servers": {"docs": {"cmd": "x"}}}', "mcp_servers.docs"],
  ['{"format": 2}', "newer slashwire"],
  ['{"format": 1,\n "relay": {"host_token": sw1.secret}}', "line 2"],
])("the config %s is reported by file and cause, and never overwritten", async ([text, cause]) => {
  const desk = newMachine({ "state/config.json": text });
  const path = join(desk.root, "state/config.json");
  for (const command of [["allow-run", "on"], ["connect"], ["join", "http://127.0.0.1:1/#join=x"], ["local"]]) {
    const { code, stderr } = await desk.run(command);
    expect(code).toBe(1);
    expect(stderr).toContain(path);
    expect(stderr).toContain(cause);
    expect(stderr).not.toContain("sw1.");
  }
  expect(readFileSync(path, "utf8")).toBe(text);
});

test.for([
  [["connect"], "not a host yet"],
  [["service", "install"], "not a host yet"],
  [["status"], "slashwire deploy"],
  [["join", "hello"], "not a whole invitation"],
  [["join", "http://relay.example/#join=x"], "not https"],
  [["join", "https://relay.example/#pair=x"], "pairs a device"],
  [["pair", "phone", "--list-onyl"], "--list-only"],
])("slashwire %j on a new machine says what to do", async ([args, advice]) => {
  expect(await newMachine().run(args)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(advice) });
});

test.for([["list --help"], ["local -h"], ["help list"]])("slashwire %s names every kind", async ([line]) => {
  const { stdout } = await newMachine().run(line.split(" "));
  expect(stdout.replace(/\s+/g, " ")).toContain(`${KINDS.map(({ name }) => name).join(", ")} (default: "claude")`);
});
