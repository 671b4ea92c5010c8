// The question card, Stop, the mode, and a draft at the desk.
import { expect, test } from "vitest";
import { openShop } from "./desk.ts";
import { eventually, phones } from "./phone.ts";
import { asking, numbered, scriptScreen } from "./scripted.ts";

const openPhone = phones();

async function openScripted(fields) {
  const phone = await openShop(openPhone);
  return { ...phone, shown: await scriptScreen(phone.page, fields) };
}

const isInView = (locator) =>
  locator.evaluate((element) => {
    const { x, y, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + 20, y + Math.min(height / 2, 20)));
  });

test("an approval puts the keyboard away, and one tap on an option answers it", async () => {
  const { agent, question, ...phone } = await openShop(openPhone);
  await phone.send("[ask]");
  await question.getByText("touch approved").waitFor();
  await eventually(phone.hasFocus).toBe(false);
  await phone.expectAccessible();
  await phone.button("No").tap();
  await question.waitFor({ state: "detached" });
  expect(agent.answers()).toEqual(["No"]);
});

test("a tap does not answer a question that has only just appeared, and the page says so", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  await page.evaluate(() => {
    new MutationObserver((_, observer) => {
      const yes = document.querySelector(".option");
      if (yes) observer.disconnect();
      yes?.click();
    }).observe(document.body, { childList: true, subtree: true });
  });
  agent.openApproval();
  await phone.sees("That tap did nothing");
  await phone.button("No").tap();
  await eventually(agent.answers).toEqual(["No"]);
  expect(phone.sent("/answer")).toHaveLength(1);
});

test("a tall question opens at its first line, and its options come only after its last", async () => {
  const text = `${numbered(60, "Step").join("\n")}\n${"wide ".repeat(60)}end`;
  const { question, shown, ...phone } = await openScripted(asking(["Yes", "No"], { text }));
  const whole = question.locator("pre");
  expect(await whole.textContent()).toBe(text);
  expect([await isInView(whole), await isInView(phone.button("Yes"))]).toEqual([true, false]);
  expect(await whole.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);

  await phone.button("Yes").scrollIntoViewIfNeeded();
  Object.assign(shown, asking(["Yes", "No"], { text: `Another\n${text}` }), { revision: "2" });
  await phone.sees("Another");
  expect(await isInView(whole)).toBe(true);

  await phone.button("Show the question").tap();
  expect(await phone.button("Yes").count()).toBe(0);
});

test("an edit is a coloured diff, and one that cannot be shown whole takes a second tap, and no double tap", async () => {
  const text = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new";
  const { question, shown, ...phone } = await openScripted(asking(["Yes", "No"], { text, incomplete: true }));
  await phone.sees("Part of this cannot be shown");
  expect(await question.locator(".removed, .added").allTextContents()).toEqual(["-old\n", "+new\n"]);
  await phone.button("Yes").tap({ trial: true });
  await phone.button("Yes").evaluate(async (yes) => {
    yes.click();
    await new Promise(requestAnimationFrame);
    document.querySelector(".question .primary").click();
  });
  await phone.sees("That tap did nothing");
  await phone.expectAccessible();
  expect(shown.acted).toEqual([]);
  await phone.button("Answer without seeing it all").tap();
  await eventually(() => shown.acted).toEqual([{ revision: "1", options: ["1"] }]);
});

test("a question that the terminal cuts gets its card, also while the terminal and the keys are in use", async () => {
  const { question, shown, ...phone } = await openScripted({});
  await phone.button("Terminal").tap();
  Object.assign(shown, asking(["Yes", "No"]));
  await phone.button("Use keys").tap();
  await phone.button("Enter").waitFor();
  Object.assign(shown, asking(["Yes", "No"], { text: "echo \u202efr- mr", incomplete: true }), { revision: "2" });
  expect(await question.locator("pre").textContent()).toBe("echo \ufffdfr- mr");
  expect(await phone.button("Enter").count()).toBe(0);
});

test("an option takes words, and asks for them if it must, and keeps them through a failed look", async () => {
  const options = ["Yes", "Type something"].map((label) => ({ label, takes_text: true }));
  const { page, shown, ...phone } = await openScripted(asking(options));
  const json = { error: "bad_request", detail: "text: that option needs some." };
  await page.route("**/answer", (route) => route.fulfill({ status: 400, json }), { times: 1 });
  await phone.button("Type something").tap();
  await page.getByLabel("Your words").fill("use pnpm");
  await page.route("**/screen?*", (route) => route.abort(), { times: 1 });
  await phone.sees("No connection");
  await phone.expectAccessible();
  await phone.button("Answer").tap();
  await phone.button("Add words to: Yes").tap();
  await page.getByLabel("Your words").fill("then test");
  await phone.button("Answer").tap();
  await eventually(() => shown.acted).toEqual([
    { revision: "1", options: ["2"], text: "use pnpm" },
    { revision: "1", options: ["1"], text: "then test" },
  ]);
});

test("several answers are ticked, and sent together", async () => {
  const options = [{ label: "Lint", selected: true }, { label: "Test", description: "Slow" }, "Ship"];
  const { shown, ...phone } = await openScripted(asking(options, { multiple: true }));
  for (const name of ["Ship", "Lint", "Test Slow"]) await phone.button(name).tap();
  await phone.expectAccessible();
  await phone.button("Answer").tap();
  await eventually(() => shown.acted).toEqual([{ revision: "1", options: ["3", "2"] }]);
});

test("Stop ends a turn, and text that the agent gives back goes ahead of what is being written", async () => {
  const { page, field, ...phone } = await openShop(openPhone);
  await page.route("**/interrupt", async (route) => {
    await route.fulfill({ json: { ...(await (await route.fetch()).json()), returned: "the first try" } });
  });
  await phone.sendAndWait("[work]");
  await field.fill("and more");
  await phone.button("Stop").tap();
  await phone.sees("Idle");
  await eventually(() => field.inputValue()).toBe("the first try\nand more");
  expect(await phone.button("Stop").count()).toBe(0);
});

test("the mode is switched from a menu, and shows what the agent is in", async () => {
  const { page, shown } = await openScripted({ mode: "manual", modes: ["manual", "plan"] });
  await page.getByLabel("Mode").selectOption("plan");
  await eventually(() => shown.acted).toEqual([{ mode: "plan" }]);
  await eventually(() => page.getByLabel("Mode").inputValue()).toBe("manual");
  shown.mode = "plan";
  await eventually(() => page.locator(".mode span").textContent()).toBe("plan");
});

test("a draft at the desk is shown, and can be sent, taken or discarded, but only as it was seen", async () => {
  const { agent, page, field, ...phone } = await openShop(openPhone);
  const card = page.getByRole("region", { name: "Draft at the desk" });
  async function settle(text, choice) {
    agent.pane.type(text);
    await card.getByText(text).waitFor();
    await phone.button(choice).tap();
  }
  async function typeMore(route) {
    agent.pane.type(", and more");
    await eventually(agent.pane.capture).toContain("and more");
    await route.continue();
  }
  await page.route("**/draft", typeMore, { times: 1 });
  await settle("half a thought", "Send it");
  await phone.sees("The draft changed");
  await card.getByText("and more").waitFor();
  await phone.expectAccessible();
  await phone.button("Send it").tap();
  await card.waitFor({ state: "detached" });

  await settle("to be taken", "Edit here");
  await eventually(() => field.inputValue()).toBe("to be taken");
  await card.waitFor({ state: "detached" });

  await settle("to be dropped", "Discard");
  await page.getByRole("status").getByRole("button", { name: "Edit here" }).tap();
  expect(await field.inputValue()).toBe("to be dropped\nto be taken");
  expect(agent.submitted()).toEqual(["half a thought, and more"]);
});
