import { expect, test } from "vitest";
import { openShop, startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";
import { scriptScreen } from "./scripted.ts";

const openPhone = phones();

const ABOVE_KEYBOARD = 420;

async function expectWithin(locator, { top = 0, bottom, right = 390 }) {
  await eventually(async () => {
    const { x, y, width, height } = await locator.boundingBox();
    return { left: x >= 0, top: y >= top, right: x + width <= right, bottom: y + height <= bottom };
  }).toEqual({ left: true, top: true, right: true, bottom: true });
}

const KEYBOARDS = {
  "shrinks the page, as on Android": (page) => page.setViewportSize({ width: 390, height: ABOVE_KEYBOARD }),
  "covers the page, as on iOS": (page) =>
    page.evaluate((value) => {
      Object.defineProperty(visualViewport, "height", { value });
      visualViewport.dispatchEvent(new Event("resize"));
    }, ABOVE_KEYBOARD),
};

test.each(Object.entries(KEYBOARDS))("the list, keypad and Send stay above a keyboard that %s", async (_, raise) => {
  const { agent, page, field, ...phone } = await openShop(openPhone);
  await field.pressSequentially("/");
  await raise(page);
  for (const part of [phone.button("Send"), field, page.getByRole("listbox"), page.getByRole("option").nth(3)]) {
    await expectWithin(part, { bottom: ABOVE_KEYBOARD });
  }

  await field.fill("");
  agent.openApproval();
  await phone.button("Use keys").tap();
  for (const part of [phone.button("Enter"), phone.screen.getByText("Do you want to proceed?")]) {
    await expectWithin(part, { top: 56, bottom: ABOVE_KEYBOARD });
  }
  await phone.expectAccessible();
});

test("the pairing field and its button stay above the keyboard", async () => {
  const { page, button } = await openPhone((await startDesk()).url);
  await page.setViewportSize({ width: 390, height: ABOVE_KEYBOARD });
  for (const part of [page.getByLabel("Pairing link"), button("Pair")]) {
    await expectWithin(part, { bottom: ABOVE_KEYBOARD });
  }
});

test("controls keep clear of the notch and the home indicator", async () => {
  const { page, context, ...phone } = await openShop(openPhone);
  const devtools = await context.newCDPSession(page);
  await devtools.send("Emulation.setSafeAreaInsetsOverride", { insets: { top: 59, bottom: 34, right: 20 } });
  for (const part of [page.getByRole("link", { name: "All panes" }), phone.button("Send")]) {
    await expectWithin(part, { top: 59, bottom: 844 - 34, right: 390 - 20 });
  }
});

test("long lines wrap to the phone, or keep their layout on request", async () => {
  const phone = await openShop(openPhone);
  const overflows = () => phone.screen.evaluate(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth);
  await phone.send("a prompt that is a good deal wider than the screen of any phone held upright");
  await phone.screen.getByText("● Done.").waitFor();
  expect(await overflows()).toBe(false);
  await phone.button("Wrap long lines").tap();
  await eventually(overflows).toBe(true);
});

test("markup in folders, names, descriptions, screens and errors stays text, on the narrowest phone", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const name = "<b>&amp;".repeat(12);
  const description = `${markup}<script>alert(1)</script> \`code\` [a](https://example.com) \u202eevil`;
  const desk = await startDesk();
  const agent = await desk.startAgent(markup);
  const { page, field, ...phone } = await openPhone(await desk.link(), { viewport: { width: 320, height: 568 } });

  // A host lists no such name for Claude, but the page must not depend on that.
  const commands = [{ name, description, argument_hint: markup, source: "command", scope: "project" }];
  await page.route("**/commands?*", (route) => route.fulfill({ json: { commands } }));
  await phone.openPane(markup);
  expect(await page.getByRole("heading", { level: 1 }).textContent()).toBe(markup);
  await phone.sendAndWait(`say ${markup}`);
  await phone.screen.getByText(`say ${markup}`).waitFor();
  await field.pressSequentially("/<b>");
  const row = phone.option(`/${name}`);
  await row.locator(".more").tap();
  expect(await row.locator(".description").first().textContent()).toBe(description);
  expect(await page.locator("body :is(img, script, b, code, a[href^=http])").count()).toBe(0);
  for (const part of [row, phone.button("Send")]) await expectWithin(part, { right: 320, bottom: 568 });

  await page.keyboard.press("Tab");
  expect(await page.locator("#usage").textContent()).toBe(`/${name} ${markup}`);

  await page.route("**/prompt", (route) => route.fulfill({ status: 409, json: { error: "new", detail: description } }));
  await phone.send("hello");
  await page.getByRole("alert").getByText("<script>alert(1)</script> `code`").waitFor();
  expect(agent.submitted()).toEqual([`say ${markup}`]);
});

test("the terminal has its colours, made legible, so a selection that is only a colour shows", async () => {
  const { page, ...phone } = await openShop(openPhone);
  const rows = [
    [
      { text: "Allow", color: "#0a0a0a", background: "#f5a742" },
      { text: " Reject", dim: true },
    ],
    [
      { text: "cube", color: 46 },
      { text: "inverse", inverse: true },
      { text: "for a light desk", color: "#101030" },
    ],
  ];
  await scriptScreen(page, { status: "blocked", rows });
  const style = (text, property) =>
    phone.screen.getByText(text).evaluate((run, property) => getComputedStyle(run)[property], property);
  expect(await style("Allow", "backgroundColor")).toBe("rgb(245, 167, 66)");
  expect(await style("Reject", "backgroundColor")).toBe("rgb(22, 23, 26)");
  expect(await style("inverse", "backgroundColor")).toBe("rgb(228, 227, 223)");
  expect(await style("cube", "color")).toBe("rgb(0, 255, 0)");
  await phone.expectAccessible();
});
