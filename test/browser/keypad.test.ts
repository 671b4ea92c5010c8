import { expect, test } from "vitest";
import { openShop } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

test("an approval puts the keyboard away and brings up the keypad, whose keys answer it", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  const keypad = page.getByRole("group", { name: "Keypad" });
  await phone.screen.getByText("Stand-in agent").waitFor();
  expect(await keypad.count()).toBe(0);

  await phone.send("[ask]");
  await phone.sees("Needs input");
  await eventually(phone.hasFocus).toBe(false);
  await phone.button("down").tap();
  await phone.screen.getByText("❯ 2. Yes, and").waitFor();
  await phone.expectAccessible();
  await phone.button("Enter").tap();
  await keypad.waitFor({ state: "detached" });

  agent.openApproval();
  await phone.button("3").tap();
  await eventually(agent.answers).toEqual(["Yes, and don't ask again", "No"]);
});

test("a working agent can be interrupted", async () => {
  const phone = await openShop(openPhone);
  await phone.send("[work]");
  await phone.button("Esc to interrupt").tap();
  await phone.sees("Idle");
});

test("text in the pane that is in the way can be cleared, but only as it was seen", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  const clear = phone.button("Clear the pane’s text");
  agent.pane.type("half a thought");
  await phone.screen.getByText("half a thought").waitFor();
  expect(await clear.count()).toBe(0);

  await phone.send("hello");
  async function typeMore(route) {
    agent.pane.type(", and more");
    await eventually(agent.pane.capture).toContain("and more");
    await route.continue();
  }
  await page.route("**/keys", typeMore, { times: 1 });
  await clear.tap();
  await phone.sees("Esc could clear the draft");
  await phone.screen.getByText("half a thought, and more").waitFor();
  await phone.expectAccessible();

  await clear.tap();
  await phone.screen.getByText("half a thought").waitFor({ state: "detached" });
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["hello"]);
});

test("text that the agent does not let go is reported as not cleared", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  agent.pane.type("half a thought");
  await phone.screen.getByText("half a thought").waitFor();
  // The stand-in clears its text, so the key is answered with the screen as it is.
  await page.route("**/keys", async (route) => {
    const url = route.request().url().replace(/keys$/, "screen");
    await route.fulfill({ json: (await phone.desk.relay.get(new URL(url).pathname)).body });
  });
  await phone.send("hello");
  await phone.button("Clear the pane’s text").tap();
  await phone.sees("The agent kept its text");
});

test("a key meant for a question that has since changed is not pressed, and saying so moves no key", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  agent.openApproval();
  await page.route("**/keys", async (route) => {
    agent.pane.keys("Down");
    await eventually(agent.pane.capture).toContain("❯ 2.");
    await route.continue();
  });
  const place = await phone.button("Enter").boundingBox();
  await phone.button("Enter").tap();
  await phone.sees("The question changed");
  expect(await phone.button("Enter").boundingBox()).toEqual(place);
  expect(agent.answers()).toEqual([]);
});

test("a tap aimed at Esc does not approve a question that has only just taken its place", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  await phone.send("[work]");
  await phone.button("Esc to interrupt").tap({ trial: true });
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const enter = document.querySelector("[data-key=enter]");
      if (enter) observer.disconnect();
      enter?.click();
    }).observe(document.body, { childList: true, subtree: true });
  });

  agent.openApproval();
  await phone.button("3").tap();
  await eventually(agent.answers).toEqual(["No"]);
  expect(phone.sent("/keys").map((request) => request.postDataJSON().key)).toEqual(["3"]);
});
