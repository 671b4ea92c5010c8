import { expect, onTestFinished, test } from "vitest";
import { tmuxServer } from "../support/tmux.ts";
import { commandFiles, openShop, startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();
const keysOf = (requests) => requests.map((request) => request.headers()["idempotency-key"]);

test("from pairing to running: a command is picked, given arguments and typed into the pane", async () => {
  const { agent, field, ...phone } = await openShop(openPhone, { files: commandFiles("shop", { Ship_It: "Release" }) });
  await field.pressSequentially("/ship-");
  await phone.option("/Ship_It").tap();
  await phone.page.keyboard.type("to staging");
  await phone.button("Send").tap();

  await eventually(() => field.inputValue()).toBe("");
  await phone.screen.getByText("❯ /Ship_It to staging").waitFor();
  expect(agent.submitted()).toEqual(["/Ship_It to staging"]);
  expect(await phone.hasFocus()).toBe(true);
  expect(await phone.page.getByRole("status").count()).toBe(0);

  const { instance } = (await phone.desk.relay.get("/panes")).body.panes.find(({ pane }) => pane === agent.id);
  expect(phone.sent("/command")[0].postDataJSON()).toEqual({ command: "Ship_It", arguments: "to staging", instance });
  expect(phone.sent("/commands")[0].url()).toContain("surface=runner&limit=5000");
  await phone.expectAccessible();
});

test("plain text is a prompt, with its line breaks, and the same text sent again is a new send", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone);
  for (const _ of ["first", "second"]) {
    await field.pressSequentially("fix the café test");
    await page.keyboard.press("Shift+Enter");
    await page.keyboard.type("then stop");
    await page.keyboard.press("Enter");
    await eventually(() => field.inputValue()).toBe("");
  }
  expect(agent.submitted()).toEqual(Array(2).fill("fix the café test\nthen stop"));
  expect(new Set(keysOf(phone.sent("/prompt"))).size).toBe(2);
});

test("a retry after a lost reply runs nothing twice, even after a look at another view", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone);
  await page.route("**/prompt", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await phone.send("deploy it");
  await phone.sees("it will not run twice");
  expect(agent.submitted()).toEqual(["deploy it"]);

  await page.getByRole("link", { name: "All panes" }).tap();
  await phone.openPane("shop");
  expect(await field.inputValue()).toBe("deploy it");
  await phone.button("Send").tap();
  await phone.sees("An earlier try had already arrived");
  expect([await field.inputValue(), agent.submitted()]).toEqual(["", ["deploy it"]]);
  const [first, second] = keysOf(phone.sent("/prompt"));
  expect(second).toBe(first);
});

test("a second tap sends nothing more, and text typed meanwhile is kept", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone);
  const gate = Promise.withResolvers();
  await page.route("**/prompt", (route) => gate.promise.then(() => route.continue()));
  await phone.send("one");
  await phone.button("Send").tap({ force: true });
  await field.fill("two");
  gate.resolve();
  await eventually(() => phone.button("Send").isEnabled()).toBe(true);
  expect([agent.submitted(), phone.sent("/prompt").length, await field.inputValue()]).toEqual([["one"], 1, "two"]);
});

test("the Enter that confirms an input method's candidate sends nothing", async () => {
  const { agent, field, page, context, ...phone } = await openShop(openPhone);
  const devtools = await context.newCDPSession(page);
  const enter = (code) =>
    devtools.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: code });

  await field.focus();
  await devtools.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await enter(13);
  await devtools.send("Input.insertText", { text: "日本" });
  // Safari's order: the composition ends first.
  await enter(229);
  await page.keyboard.type("!");
  await page.keyboard.press("Enter");

  await eventually(() => field.inputValue()).toBe("");
  expect([agent.submitted(), phone.sent("/prompt").length]).toEqual([["日本!"], 1]);
});

test("Enter picks from the list, and runs only when it is pressed anew", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone, { files: commandFiles("shop", { ship: "" }) });
  await field.pressSequentially("/shi");
  await phone.option("/ship").waitFor();
  await page.keyboard.down("Enter");
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await page.keyboard.type("now");
  await page.keyboard.press("Enter");
  await eventually(agent.submitted).toEqual(["/ship now"]);
});

test("a pane of another tmux server, whose id holds a slash, runs a workspace command", async () => {
  const desk = await startDesk({ files: { "home/.agents/commands/greet.md": "---\nmodel: other\n---\nSay hi to $1" } });
  const agent = await desk.startAgent("shop", tmuxServer(desk.env, onTestFinished, "work"));
  const phone = await openPhone(await desk.link());
  await phone.openPane("shop");
  await phone.send("/greet Ada");
  await phone.sees("Sent, to the agent’s current model");
  expect(agent.submitted()).toEqual(["Say hi to Ada"]);
});

test("/help shows the host's answer, and types nothing", async () => {
  const { agent, page, ...phone } = await openShop(openPhone, { files: commandFiles("shop", { ship: "Release it" }) });
  await phone.send("/help");
  await page.getByRole("region", { name: "Answer" }).getByText("/ship - Release it").waitFor();
  await phone.expectAccessible();
  await phone.button("Back to the screen").tap();
  await phone.screen.getByText("Stand-in agent").waitFor();
  expect(agent.bytesReceived()).toBe(0);
});

test("a refusal that points at the keypad shows it, even after /help", async () => {
  const { agent, ...phone } = await openShop(openPhone);
  await phone.send("/commands");
  await phone.button("Back to the screen").waitFor();
  agent.openApproval();
  await phone.sees("Needs input");
  await phone.send("yes");
  await phone.sees("Answer it with the keypad");
  await phone.button("1").tap();
  await eventually(agent.answers).toEqual(["Yes"]);
});

test("the screen is refreshed only while the page is visible", async () => {
  const { agent, page, ...phone } = await openShop(openPhone, { phone: { before: (page) => page.clock.install() } });
  await phone.screen.getByText("Stand-in agent").waitFor();
  await page.evaluate(() => {
    const original = window.fetch;
    window.hiddenFetches = 0;
    window.fetch = (...request) => {
      if (document.visibilityState === "hidden") window.hiddenFetches += 1;
      return original(...request);
    };
  });

  await phone.setVisibility("hidden");
  agent.openApproval();
  await page.clock.runFor(20_000);
  expect(await page.evaluate(() => window.hiddenFetches)).toBe(0);
  await phone.setVisibility("visible");
  await phone.screen.getByText("Do you want to proceed?").waitFor();
});
