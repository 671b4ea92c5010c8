// What the page shows while a listing is incomplete, and what it takes from the host about kinds.
import { expect, onTestFinished, test } from "vitest";
import { MAX_DEPTH } from "../../agent/files/scan.ts";
import { scriptedServer } from "../support/mcp-servers.ts";
import { commandFiles, openShop } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

/** A shop whose MCP server lists the prompt `zzip` only once `answer` is called. */
async function openShopWithServer() {
  const { promise, resolve } = Promise.withResolvers();
  const slow = await scriptedServer(onTestFinished, { "prompts/list": () => promise });
  const files = {
    ...commandFiles("shop", { "zzip-all": "", "zzip-one": "" }),
    "state/config.json": JSON.stringify({ mcp_servers: { slow } }),
  };
  return { ...(await openShop(openPhone, { files })), answer: () => resolve({ prompts: [{ name: "zzip" }] }) };
}

test("commands show before a slow server's prompts, which then move no row", async () => {
  const { page, ...phone } = await openShopWithServer();
  await phone.field.pressSequentially("/zzip");
  await phone.sees("loading prompts…");
  expect(await phone.names()).toEqual(["/zzip-all", "/zzip-one"]);
  const place = await phone.option("/zzip-all").boundingBox();

  phone.answer();
  await eventually(phone.names).toEqual(["/zzip-all", "/zzip-one", "/zzip"]);
  expect(await phone.option("/zzip-all").boundingBox()).toEqual(place);
  expect(await phone.option("/zzip-all").getAttribute("aria-selected")).toBe("true");

  await page.keyboard.press("Backspace");
  await page.keyboard.type("p");
  await eventually(phone.names).toEqual(["/zzip", "/zzip-all", "/zzip-one"]);
  expect(phone.sent("/commands")).toHaveLength(2);
});

test("the commands stay if the prompts cannot be fetched", async () => {
  const { page, ...phone } = await openShopWithServer();
  await page.route(/\/commands\?(?!.*mcp=false)/, (route) => route.abort());
  await phone.field.pressSequentially("/zzip");
  await phone.sees("prompts did not load");
  expect(await phone.names()).toEqual(["/zzip-all", "/zzip-one"]);
});

test("a denied folder, and a used-up free plan, are each named", async () => {
  const { page, ...phone } = await openShop(openPhone, {});
  await page.route(/\/commands\?/, async (route) => {
    const listing = await (await route.fetch()).json();
    await route.fulfill({ json: { ...listing, denied: ["/Users/me/Documents/shop/.claude/commands"] } });
  });
  await phone.field.pressSequentially("/");
  await phone.sees("a folder was denied");
  await phone.field.fill("");
  await page.route(/\/hosts/, (route) => route.fulfill({ status: 429, body: "error code: 1027" }));
  await page.getByText("free plan is used up").filter({ visible: true }).first().waitFor();
});

test("a search that was cut says so, and a name that it did not find is left to the host", async () => {
  const files = commandFiles("shop", { [`${"d/".repeat(MAX_DEPTH + 1)}deep`]: "" });
  const phone = await openShop(openPhone, { files });
  await phone.field.pressSequentially("/");
  await phone.sees(/^\d+ commands · search cut short, there may be more$/);
  await phone.field.pressSequentially("zzz");
  await phone.sees("No match so far · search cut short");
  await phone.button("Send").tap();
  await eventually(() => phone.sent("/command").map((request) => request.postDataJSON().command)).toEqual(["zzz"]);
});

test("an agent has the name that its host gives it, or else its kind", async () => {
  const { page, desk, ...phone } = await openShop(openPhone);
  const { panes } = (await desk.relay.get("/panes")).body;
  await phone.sees(new RegExp(`^${panes.find(({ cwd }) => cwd.endsWith("shop")).agent_name} · `));

  const fromOlderHost = panes.map((pane) => ({ ...pane, agent_name: undefined }));
  await page.route("**/panes", (route) => route.fulfill({ json: { panes: fromOlderHost } }));
  await page.reload();
  await phone.sees(/^claude · /);
});

test("the agent is asked only on a tap, and what it adds is sent as unlisted", async () => {
  const { page, ...phone } = await openShop(openPhone, { files: commandFiles("shop", { "zzip-all": "" }) });
  const commands = [{ name: "zzip-all" }, { name: "zzip:standup", description: "Write today's standup" }];
  await page.route(/\/complete$/, (route) => route.fulfill({ json: { commands } }));
  await page.route(/\/command$/, (route) => route.fulfill({ json: { parts: [], model: null, receipt: "shown" } }));
  await phone.field.pressSequentially("/zzip");
  await eventually(phone.names).toEqual(["/zzip-all"]);
  expect(phone.sent("/complete")).toEqual([]);

  await phone.button("Ask the agent").tap();
  await phone.sees("1 more found");
  expect(phone.sent("/complete")[0].postDataJSON()).toEqual({ prefix: "zzip" });
  expect((await phone.names()).sort()).toEqual(["/zzip-all", "/zzip:standup"]);
  await phone.expectAccessible();

  await phone.option("/zzip:standup").tap();
  await phone.sendAndWait("/zzip:standup today");
  const sent = phone.sent("/command")[0].postDataJSON();
  expect(sent).toMatchObject({ command: "zzip:standup", arguments: "today", unlisted: true });
});
