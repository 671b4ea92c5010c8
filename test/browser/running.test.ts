import { expect, onTestFinished, test } from "vitest";
import { tmuxServer } from "../support/tmux.ts";
import { commandFiles, openShop, startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();
const COMPUTER = { phone: { isMobile: false, hasTouch: false } };
const keysOf = (requests) => requests.map((request) => request.headers()["idempotency-key"]);

test("from pairing to running: a command is picked, given arguments and typed into the pane", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone, {
    files: commandFiles("shop", { Ship_It: "Release" }),
  });
  await field.pressSequentially("/ship-");
  await phone.option("/Ship_It").tap();
  await page.keyboard.type("to staging");
  await phone.button("Send").tap();

  await eventually(agent.submitted).toEqual(["/Ship_It to staging"]);
  await phone.screen.getByText("❯ /Ship_It to staging").waitFor();
  await page.getByText("Sending…").waitFor({ state: "detached" });
  expect(await phone.hasFocus()).toBe(true);
  expect(await page.getByRole("status").count()).toBe(0);

  const { instance } = (await phone.desk.relay.get("/panes")).body.panes.find(({ pane }) => pane === agent.id);
  expect(phone.sent("/command")[0].postDataJSON()).toEqual({ command: "Ship_It", arguments: "to staging", instance });
  expect(phone.sent("/commands")[0].url()).toContain("surface=runner&limit=5000");
  await phone.expectAccessible();
});

test("plain text is a prompt, with its line breaks, and the same text sent again is a new send", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone, COMPUTER);
  for (const _ of ["first", "second"]) {
    await field.pressSequentially("fix the café test");
    await page.keyboard.press("Shift+Enter");
    await page.keyboard.type("then stop");
    await page.keyboard.press("Enter");
    await page.getByText("Sending…").waitFor({ state: "detached" });
  }
  expect(agent.submitted()).toEqual(Array(2).fill("fix the café test\nthen stop"));
  expect(new Set(keysOf(phone.sent("/prompt"))).size).toBe(2);
});

test("the Enter that confirms an input method's candidate sends nothing", async () => {
  const { agent, field, page, context, ...phone } = await openShop(openPhone, COMPUTER);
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

  await eventually(agent.submitted).toEqual(["日本!"]);
  expect(phone.sent("/prompt")).toHaveLength(1);
});

test("Enter picks from the list, and runs only when it is pressed anew", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone, {
    ...COMPUTER,
    files: commandFiles("shop", { ship: "" }),
  });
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
  await page.getByRole("region", { name: "Help" }).getByText("/ship - Release it").waitFor();
  await phone.expectAccessible();
  await phone.button("Close").tap();
  await phone.screen.getByText("Stand-in agent").waitFor();
  expect(agent.bytesReceived()).toBe(0);
});

test("a refusal that points at a question shows it, even after /help", async () => {
  const { agent, ...phone } = await openShop(openPhone);
  await phone.send("/commands");
  await phone.button("Close").waitFor();
  agent.openApproval();
  await phone.sees("Needs input");
  await phone.send("yes");
  await phone.sees("Answer it, then send again");
  await phone.button("Yes").tap();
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
