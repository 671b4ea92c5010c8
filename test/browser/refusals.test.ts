import { expect, test } from "vitest";
import { commandFiles, openShop, startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();
const files = commandFiles("shop", { ship: "Release" });

test("each refusal gives its reason, keeps the text and types nothing", async () => {
  const { agent, field, desk, ...phone } = await openShop(openPhone);
  async function expectRefusal(text, reason) {
    const before = agent.bytesReceived();
    await phone.send(text);
    await phone.page.getByRole("alert").getByText(reason).waitFor();
    expect([await field.inputValue(), agent.bytesReceived()]).toEqual([text, before]);
  }

  await expectRefusal("/nonsense now", "No such command here");
  await expectRefusal("ring \u0007 the bell", "That text cannot be typed safely");

  agent.pane.type("half a thought");
  await phone.screen.getByText("half a thought").waitFor();
  await expectRefusal("hello", "Something is already typed in this pane");

  agent.openApproval();
  await phone.sees("Needs input");
  await expectRefusal("yes", "A menu or an approval is open");
  await phone.expectAccessible();
});

test("a line that only looks like a command can be sent as a message", async () => {
  const { agent, field, ...phone } = await openShop(openPhone);
  await phone.send("/etc/hosts is wrong");
  await phone.button("Send as a message").tap();
  await eventually(agent.submitted).toEqual([expect.stringContaining("/etc/hosts is wrong")]);
  expect([await field.inputValue(), phone.sent("/prompt").length]).toEqual(["", 1]);
});

test("a send that stopped halfway says to look at the screen, and a new try is a new request", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  const json = { error: "command_failed", detail: "Command failed: no echo.", may_have_typed: true };
  await page.route("**/prompt", (route) => route.fulfill({ status: 500, json }), { times: 1 });
  await phone.send("hello");
  await phone.sees("Command failed: no echo. Some of it may have been typed.");
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["hello"]);
  expect(new Set(phone.sent("/prompt").map((request) => request.headers()["idempotency-key"])).size).toBe(2);
});

test("a machine that goes offline keeps the text, which is not sent by itself when it returns", async () => {
  const desk = await startDesk();
  const laptop = await desk.addMachine("laptop");
  const agent = await laptop.startAgent();
  const { field, ...phone } = await openPhone(await desk.link());
  await phone.openPane("shop");

  await laptop.connection.stop();
  await phone.sees("The machine is offline");
  await phone.send("carry on");
  await phone.button("Dismiss").waitFor();
  await phone.expectAccessible();

  laptop.start(["connect"]);
  await phone.sees("Idle");
  expect([await field.inputValue(), agent.bytesReceived()]).toEqual(["carry on", 0]);
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["carry on"]);
});

test("text for an agent that was restarted waits for a second Send", async () => {
  const { agent, desk, field, page, ...phone } = await openShop(openPhone);
  desk.tmux.run(["respawn-pane", "-k", "-t", agent.pane.target]);
  await eventually(async () => (await desk.relay.get("/panes")).body.panes.map(({ status }) => status)).toContain(
    "idle",
  );
  // Even a view that has heard of the new agent must not switch to it silently.
  await Promise.all([page.waitForResponse("**/panes"), phone.setVisibility("visible")]);

  await phone.send("carry on");
  await phone.sees("The agent was restarted");
  expect(agent.submitted()).toEqual([]);
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["carry on"]);
});

test.each([true, false])("a 404 hides the typeahead and says why (running allowed: %s)", async (allowRun) => {
  const { agent, field, page, ...phone } = await openShop(openPhone, { files, allowRun });
  await field.pressSequentially("/");
  await phone.option("/ship").waitFor();
  agent.pane.close();
  await phone.setVisibility("visible");

  await page.locator(".typeahead").waitFor({ state: "detached" });
  await phone.sees("This pane has closed");
  expect([await field.inputValue(), await field.getAttribute("aria-expanded")]).toEqual(["/", "false"]);
  await phone.expectAccessible();

  await page.reload();
  await phone.sees("This pane has closed");
});

test.each([
  ["machine", { allowRun: false }, "slashwire allow-run on"],
  ["device", { pair: ["--list-only"] }, "without --list-only"],
])("on a list-only %s the button copies, and says how to allow running", async (_, options, advice) => {
  const { agent, field, page, ...phone } = await openShop(openPhone, { files, ...options });
  await field.pressSequentially("/shi");
  await phone.option("/ship").tap();
  await phone.button("Copy").tap();

  await page.getByRole("status").getByText(advice).waitFor();
  expect(await phone.clipboard()).toBe("/ship");
  expect(phone.sent("/commands")[0].url()).toContain("surface=pane");
  expect(phone.requests.filter((request) => request.url().includes("/session/"))).toEqual([]);
  expect(agent.bytesReceived()).toBe(0);
  await phone.expectAccessible();
});

test("the button follows the machine's setting, and keeps the text", async () => {
  const { agent, desk, field, ...phone } = await openShop(openPhone, { files, allowRun: false });
  await field.fill("/ship now");
  async function allowRun(setting, label) {
    await desk.json(["allow-run", setting]);
    await eventually(async () => (await desk.relay.get("/hosts")).body.hosts[0].can_run).toBe(setting === "on");
    await phone.setVisibility("visible");
    await phone.button(label).waitFor();
  }
  await allowRun("on", "Send");
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["/ship now"]);

  await allowRun("off", "Copy");
});

test("the pane `here` only copies, even where running is allowed", async () => {
  const { page, ...phone } = await openShop(openPhone);
  await page.goBack();
  await phone.openPane("notes");
  await phone.button("Copy").waitFor();
  await phone.sees("start the agent in tmux or Herdr");
});
