// What only the running agent knows: its own menu, and the built-ins of its version and state.
import { afterAll, describe, expect, test, vi } from "vitest";
import { findKind } from "../../agent/kinds/registry.ts";
import { scriptedServer } from "../support/mcp-servers.ts";
import { SOON, useOffice } from "./conversation/office.ts";

const FROM_SERVER = "Write the standup";
const { url } = await scriptedServer(afterAll, {
  "tools/list": () => ({ tools: [] }),
  "prompts/list": () => ({ prompts: [{ name: "standup", description: "Today's news" }] }),
  "prompts/get": () => ({ messages: [{ role: "user", content: { type: "text", text: FROM_SERVER } }] }),
});
const notes = { type: "http", url };
const EXTENSION = `export default (pi) => pi.registerCommand("standup", {
  description: "Says hello", handler: async (args) => pi.sendUserMessage("STANDUP " + args) });`;

/** `unlisted` is in no file that is listed, and sends `sends` to the model. `long` starts more names than the menu has rows. */
const CASES = {
  claude: {
    files: { "project/.mcp.json": { json: { mcpServers: { notes } } } },
    settings: { enableAllProjectMcpServers: true },
    unlisted: "notes:standup",
    sends: FROM_SERVER,
    long: "re",
  },
  codex: { long: "" },
  opencode: {
    settings: { mcp: { notes: { type: "remote", url, oauth: false } } },
    unlisted: "notes:standup",
    sends: FROM_SERVER,
    long: "",
  },
  gemini: { settings: { mcpServers: { notes } }, unlisted: "standup", sends: FROM_SERVER, long: "s" },
  pi: { files: { "home/.pi/agent/extensions/a.js": EXTENSION }, unlisted: "standup", sends: "STANDUP", long: "" },
};

describe.each(Object.entries(CASES))("%s", (kind, { unlisted, sends, long, ...options }) => {
  const office = useOffice(kind, options);
  const { builtins } = findKind(kind);
  const complete = (prefix) => office.relay.post(`${office.first.session}/complete`, { prefix });
  const listing = async () => (await office.relay.get(`/commands?pane=${office.first.pane.id}`)).body;
  const namesIn = ({ commands }) => commands?.map(({ name }) => name);
  const expectEmpty = async () => expect(await office.first.get("/screen")).not.toHaveProperty("draft");

  test("the listing has the agent's version", async () => {
    await expect.poll(listing, SOON).toMatchObject({ agent_version: builtins.version });
    expect(await listing()).not.toHaveProperty("version_unchecked");
  });

  test("the menu is read beyond the rows in sight, without what is never run", async () => {
    const { status, body } = await complete(long);
    expect(status, body.detail).toBe(200);
    const expected = builtins.commands.filter(({ name, needs }) => name.startsWith(long) && !needs);
    const found = expected.filter(({ name }) => namesIn(body).includes(name));
    // A loaded machine may run out of time, and then says so.
    expect(found).toEqual(expected.filter((each) => !each.omitted && (!body.truncated || found.includes(each))));
    expect(found.length).toBeGreaterThan(2);
    await expectEmpty();
  });

  test("a name that the menu lacks, and an omitted built-in, run nothing", async () => {
    expect((await complete("zzq")).body).toEqual({ commands: [] });
    for (const name of ["zzq", "mode", "quit", "Quit"]) {
      expect((await office.first.run(name, { unlisted: true })).body.error, name).toBe("command_not_found");
      await expectEmpty();
    }
    expect(office.first.model.requests).toEqual([]);
  });

  test.runIf(unlisted)("a command that is in no file is found, and runs only when asked for as unlisted", async () => {
    const { first } = office;
    await expect.poll(async () => namesIn((await complete(unlisted.slice(0, 5))).body), SOON).toContain(unlisted);
    expect((await first.run(unlisted)).status).toBe(404);
    const { status, body } = await first.run(unlisted, { unlisted: true });
    expect(status, body.detail).toBe(200);
    await vi.waitFor(() => expect(first.model.requests.at(-1)?.text).toContain(sends), SOON);
    await first.until("idle");
    await expectEmpty();
  });

  test.runIf(kind === "opencode")("built-ins come and go with the conversation", async () => {
    const { first } = office;
    const names = async () => namesIn(await listing());
    await first.say("Hello");
    expect(await names()).toEqual(expect.arrayContaining(["compact", "fork", "rename", "timeline", "undo"]));
    expect(await names()).not.toContain("redo");

    expect((await first.run("undo")).status).toBe(200);
    await expect.poll(names, SOON).toContain("redo");
    const { revision } = await first.get("/screen");
    await office.relay.post(`${first.session}/draft`, { revision, action: "discard" });
    expect((await first.run("redo")).status).toBe(200);
    await expect.poll(names, SOON).not.toContain("redo");

    for (const name of ["rename", "timeline", "fork"]) {
      expect((await first.run(name)).status, name).toBe(200);
      await first.until("blocked");
      await first.press("esc");
      await first.until("idle");
    }
    expect((await first.run("compact")).status).toBe(200);
    await first.waitFor("Compaction");
    await first.until("idle");

    await first.run("new");
    await expect.poll(names, SOON).not.toContain("undo");
    expect((await first.run("undo")).status).toBe(404);
  });
});
