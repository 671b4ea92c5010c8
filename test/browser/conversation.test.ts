import { expect, test } from "vitest";
import { openShop } from "./desk.ts";
import { eventually, phones } from "./phone.ts";
import { asking, numbered, scriptConversation, scriptScreen, scrollToStart } from "./scripted.ts";

const openPhone = phones();

const WITHIN_A_PIXEL = -0.5;

const answers = (texts) => texts.map((text) => ({ role: "assistant", text }));

async function openConversation(messages, options = {}) {
  const phone = await openShop(openPhone, { phone: options });
  const { page, conversation } = phone;
  const shown = await scriptScreen(page, {});
  const record = await scriptConversation(page, messages);
  await conversation.waitFor();
  return {
    ...phone,
    shown,
    record,
    /** Changes the screen too, as an agent would. */
    add(...more) {
      record.messages.push(...more);
      shown.text += ".";
    },
    texts: () => conversation.getByRole("article").allTextContents(),
    distanceToEnd: () => conversation.evaluate(({ scrollTop }) => -scrollTop || 0),
    topOf: async (text) => Math.round((await conversation.getByText(text, { exact: true }).boundingBox()).y),
    async scrollUp(distance) {
      await conversation.evaluate((view, distance) => view.scrollBy(0, -distance), distance);
      await phone.button("Go to the end").waitFor();
    },
  };
}

test("an answer is Markdown, whose code and tables scroll by themselves, and whose code is copied", async () => {
  const code = `const wide = "${"x".repeat(200)}" && a &amp; b;`;
  const table = `| Name | Size |\n|---|--:|\n| ${"a".repeat(80)} | 1 |`;
  const text = `# Plan\n\n**Bold** &amp; \`code\`\n\n3. three\n   - [x] done\n\n\`\`\`js\n${code}\n\`\`\`\n\n${table}`;
  const { conversation, ...phone } = await openConversation(
    [{ role: "user", text: "**as typed**" }, ...answers([text]), { role: "notice", text: "Interrupted" }],
    { viewport: { width: 320, height: 568 } },
  );
  const texts = (selector) => conversation.locator(selector).allTextContents();
  expect(await texts("[aria-label=You], h2, strong, ol[start='3'] li li, th")).toEqual([
    "**as typed**",
    "Plan",
    "Bold",
    "☑ done",
    "Name",
    "Size",
  ]);
  expect(await texts(".prose > p")).toEqual(["Bold & code"]);
  const overflows = (locator) => locator.evaluate(({ scrollWidth, clientWidth }) => scrollWidth > clientWidth);
  const parts = [conversation, conversation.locator("pre"), conversation.locator(".table")];
  expect(await Promise.all(parts.map(overflows))).toEqual([false, true, true]);

  await phone.button("Copy").tap();
  await eventually(phone.clipboard).toBe(code);
  await phone.expectAccessible();
});

test("a model's HTML stays text, only web and mail links are links, and no image is loaded", async () => {
  const links =
    "[a](javascript:alert(1)) [b](java&#115;cript:x) [c](/hosts) [d](#device) [e](https://example.com/?a&amp;b)";
  const { conversation, texts } = await openConversation(
    answers([
      `${links} ![chart](https://example.com/x.png)`,
      "<img src=x onerror=alert(1)>",
      "&#60;b&#x3E; &amp;#60; &copy;",
      `${">".repeat(20_000)} deep`,
    ]),
  );
  const anchors = await conversation.locator("a").evaluateAll((all) => all.map(({ href, rel }) => [href, rel]));
  expect(anchors).toEqual([
    ["https://example.com/?a&b", "noopener noreferrer"],
    ["https://example.com/x.png", "noopener noreferrer"],
  ]);
  expect(await texts()).toEqual([
    "a b c d e Image: chart",
    "<img src=x onerror=alert(1)>",
    "<b> &#60; &copy;",
    expect.stringContaining("deep"),
  ]);
  expect(await conversation.locator("img").count()).toBe(0);
});

test("a tool call is one line, which stays where it is as it opens to a diff, and follows the call to its end", async () => {
  const input = "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+new";
  const call = { role: "tool", name: "Edit", text: "src/x.ts", state: "running", input };
  const { page, conversation, add, topOf, ...phone } = await openConversation([...answers(numbered(30)), call]);
  const top = await topOf("src/x.ts");
  await conversation.getByText("src/x.ts").tap();
  await eventually(() => conversation.locator(".removed, .added").allTextContents()).toEqual(["-old\n", "+new\n"]);
  await eventually(() => topOf("src/x.ts")).toBeCloseTo(top, WITHIN_A_PIXEL);

  add(...answers(numbered(20, "Later")));
  await phone.sees("Later 20.");
  Object.assign(call, { state: "failed", output: "No such file" });
  add();
  await phone.sees("No such file");
  await phone.expectAccessible();
});

test("a reader stays put as messages come above and below, until a send or a question", async () => {
  const { page, add, topOf, scrollUp, distanceToEnd, shown, ...phone } = await openConversation(answers(numbered(200)));
  const gate = Promise.withResolvers();
  await page.route(/before=/, (route) => gate.promise.then(() => route.fallback()));
  await scrollUp(10_000);
  const top = await topOf("Message 155.");
  gate.resolve();
  await phone.sees("Message 101.");
  expect(await topOf("Message 155.")).toBeCloseTo(top, WITHIN_A_PIXEL);

  add(...answers(["A new one.\n\nOf two paragraphs."]));
  await phone.sees("A new one.");
  await phone.button("Terminal").tap();
  await phone.button("Terminal").tap();
  expect(await topOf("Message 155.")).toBeCloseTo(top, WITHIN_A_PIXEL);

  await phone.sendAndWait("hello");
  expect(await distanceToEnd()).toBe(0);
  add(...answers(["The reply."]));
  await phone.sees("The reply.");
  expect(await distanceToEnd()).toBe(0);

  await scrollUp(500);
  Object.assign(shown, asking(["Yes", "No"]));
  await eventually(distanceToEnd).toBe(0);
});

test("pages join with no gap after a burst, and follow a turn that is undone or a new conversation", async () => {
  const { add, record, texts, ...phone } = await openConversation(answers(numbered(3)));
  add(...answers(numbered(100).slice(3)));
  await eventually(texts).toEqual(numbered(100));

  record.messages.length = 98;
  add({ id: "other", role: "user", text: "Instead" });
  await eventually(texts).toEqual([...numbered(98), "Instead"]);

  Object.assign(record, { conversation: "second", messages: [] });
  add();
  await phone.sees("No messages yet");
});

test("2,000 messages load in order, and a new one draws none of the others again", async () => {
  const { conversation, add, texts, ...phone } = await openConversation(answers(numbered(2_000)));
  await conversation.evaluate(scrollToStart);
  await conversation.evaluate((view) => {
    window.changes = [];
    new MutationObserver((found) => changes.push(...found)).observe(view, { childList: true, subtree: true });
  });
  expect(await texts()).toEqual(numbered(2_000));
  add(...answers(["One more."]));
  await phone.sees("One more.");
  expect(await conversation.evaluate(() => changes.length)).toBe(1);
});

test("a resting pane is asked for few messages, and seldom", async () => {
  const { page, ...phone } = await openConversation(answers(numbered(100)), { before: (page) => page.clock.install() });
  const before = phone.sent("/messages").length;
  for (let look = 0; look < 15; look++)
    await Promise.all([page.waitForResponse("**/screen"), page.clock.runFor(2_000)]);
  const asked = phone.sent("/messages").slice(before);
  expect(asked.length).toBeLessThan(7);
  expect(asked.at(-1).url()).toMatch(/limit=8$/);
});

test("a send shows as queued until the conversation has it, and a result that is only on the screen is a tap away", async () => {
  const { page, add, shown, ...phone } = await openConversation(answers(["Working on it."]));
  const takenAs = (receipt) =>
    page.route(/\/(prompt|command)$/, (route) => route.fulfill({ json: { parts: [], model: null, receipt } }));
  shown.status = "working";
  await phone.sees("Working on it.");
  await takenAs("queued");
  await phone.send("and then this");
  await phone.sees("Queued");
  add({ role: "user", text: "and then this" });
  await page.getByText("Queued").waitFor({ state: "detached" });

  await takenAs("shown");
  shown.text = "Total cost: nothing";
  await phone.send("/cost");
  await phone.button("See the result in the terminal").tap();
  await phone.screen.getByText("Total cost").waitFor();
});
