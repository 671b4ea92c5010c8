import { expect, test } from "vitest";
import { openShop } from "./desk.ts";
import { eventually, phones } from "./phone.ts";
import { makeHostOlder, numbered, scriptConversation, scriptScreen } from "./scripted.ts";

const openPhone = phones();

async function openKeypad() {
  const phone = await openShop(openPhone);
  phone.agent.openApproval();
  await phone.button("Use keys").tap();
  await phone.button("Enter").tap({ trial: true });
  return phone;
}

test("quick taps on the arrows all arrive, in order, and an Enter among them says that it did nothing", async () => {
  const { agent, page, ...phone } = await openKeypad();
  const gate = Promise.withResolvers();
  await page.route("**/keys", (route) => gate.promise.then(() => route.continue()));
  for (const key of ["down", "down", "up", "down", "Enter"]) await phone.button(key).tap({ force: true });
  await phone.sees("That tap did nothing");
  gate.resolve();

  await phone.button("Enter").tap();
  await eventually(agent.answers).toEqual(["No"]);
  expect(
    phone
      .sent("/keys")
      .map((request) => request.postDataJSON().key)
      .join(),
  ).toBe("down,down,up,down,enter");
  await page.getByRole("group", { name: "Keypad" }).waitFor({ state: "detached" });
});

test("a key meant for a question that has since changed is not pressed, and saying so moves no key", async () => {
  const { agent, page, ...phone } = await openKeypad();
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

test("a menu that cannot be read takes the conversation's place, with letters, digits and Shift+Tab", async () => {
  const { page, ...phone } = await openShop(openPhone, { phone: { viewport: { width: 320, height: 568 } } });
  await scriptConversation(page, [{ role: "user", text: "/model" }]);
  const screen = await scriptScreen(page, { status: "blocked", text: "s for this session only" });
  await phone.screen.getByText("this session only").waitFor();
  for (const name of ["abc", "s", "123", "3", "Shift+Tab"]) await phone.button(name).tap();
  await eventually(() => screen.acted.map(({ key }) => key)).toEqual(["s", "3", "shift+tab"]);
  await phone.expectAccessible();

  screen.status = "idle";
  await phone.conversation.getByText("/model").waitFor();
});

test("a question brings the terminal's end into view, and no key is pressed while it is out of view", async () => {
  const { page, ...phone } = await openShop(openPhone);
  const screen = await scriptScreen(page, { text: numbered(120, "Row").join("\n") });
  const distanceToEnd = () => phone.screen.evaluate(({ scrollTop }) => -scrollTop || 0);
  async function scrollUp() {
    await phone.screen.evaluate((view) => view.scrollBy(0, -600));
    await phone.button("Go to the end").waitFor();
  }
  await phone.sees("Row 120.");
  await scrollUp();
  screen.status = "blocked";
  await eventually(distanceToEnd).toBe(0);

  await phone.button("Enter").tap({ trial: true });
  await scrollUp();
  await phone.button("Enter").tap({ force: true });
  await phone.sees("The question was out of view");
  expect([screen.acted, await distanceToEnd()]).toEqual([[], 0]);
});

test("with an older host, the terminal and the keypad answer, stop, and clear text that is in the way", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  await makeHostOlder(page);
  await phone.sees("Install a newer slashwire");
  await phone.sendAndWait("[ask]");
  await phone.button("down").tap();
  await phone.screen.getByText("❯ 2. Yes, and").waitFor();
  await phone.button("Enter").tap();
  await eventually(agent.answers).toEqual(["Yes, and don't ask again"]);

  await phone.sendAndWait("[work]");
  await phone.button("Stop").tap();
  await phone.sees("Idle");

  agent.pane.type("half a thought");
  await phone.screen.getByText("half a thought").waitFor();
  await phone.send("hello");
  await phone.button("Clear the pane’s text").tap();
  await phone.screen.getByText("half a thought").waitFor({ state: "detached" });
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["[ask]", "[work]", "hello"]);
});

test("text that an older host's Esc does not clear is reported as not cleared", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  agent.pane.type("half a thought");
  await scriptScreen(page, { text: "kept for good" });
  await phone.sees("kept for good");
  await phone.send("hello");
  await phone.button("Clear the pane’s text").tap();
  await phone.sees("The agent kept its text");
});
