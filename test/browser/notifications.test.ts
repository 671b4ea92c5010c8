// Chromium's own push service is out of bounds, so the page subscribes at the stand-in, and DevTools hands the
// service worker what that has decrypted.
import { expect, onTestFinished, test } from "vitest";
import { startPushService } from "../support/push-service.ts";
import { startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

function subscribeAtStandIn() {
  let current = null;
  PushManager.prototype.getSubscription = async () => current;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    const json = await window.newSubscription(applicationServerKey);
    current = { endpoint: json.endpoint, toJSON: () => json, unsubscribe: async () => (current = null) };
    return current;
  };
}

test("a tap turns them on, a question is shown and opens its pane, and a pane can be muted", async () => {
  const desk = await startDesk();
  const agent = await desk.startAgent();
  const service = await startPushService(onTestFinished);
  let browser = null;
  const { page, context, button, question, expectAccessible } = await openPhone(await desk.link(), {
    permissions: ["notifications"],
    async before(page) {
      await page.exposeFunction("newSubscription", (key) => {
        browser = service.newBrowser(key);
        return browser.subscription;
      });
      await page.addInitScript(subscribeAtStandIn);
    },
  });
  await page.getByRole("link", { name: "This device" }).click();
  await button("Turn on").tap();
  await button("Turn off").waitFor();
  await expectAccessible();

  agent.openApproval();
  await eventually(() => browser.messages).toMatchObject([{ pane: agent.id, waiting: 1 }]);
  const [message] = browser.messages;
  const [worker] = context.serviceWorkers();
  await worker.evaluate(() => {
    navigator.setAppBadge = async (count) => void Object.assign(self, { badge: count });
  });
  const devtools = await context.newCDPSession(page);
  const registered = new Promise((resolve) => devtools.on("ServiceWorker.workerRegistrationUpdated", resolve));
  await devtools.send("ServiceWorker.enable");
  const [{ registrationId }] = (await registered).registrations;
  const shown = () => worker.evaluate(async () => (await registration.getNotifications()).map(({ body }) => body));
  for (const [index, body] of ["An earlier one", message.body].entries()) {
    const data = JSON.stringify({ ...message, body, waiting: index + 1 });
    await devtools.send("ServiceWorker.deliverPushMessage", { origin: desk.url, registrationId, data });
    await eventually(() => worker.evaluate(() => self.badge)).toBe(index + 1);
    await eventually(shown).toEqual([body]);
  }

  await worker.evaluate(async () => {
    const [notification] = await registration.getNotifications();
    // Only a real tap may extend the worker's life, or focus a window.
    const waitUntil = (work) => work.catch(() => {});
    dispatchEvent(Object.assign(new Event("notificationclick"), { notification, waitUntil }));
  });
  await question.waitFor();
  await button("Mute this pane").tap();
  await eventually(() => button("Mute this pane").getAttribute("aria-pressed")).toBe("true");

  await page.goBack();
  await button("Turn off").tap();
  await button("Turn on").waitFor();
});

test("an iPhone's browser is told to install the page first", async () => {
  const desk = await startDesk();
  const { page, sees, button } = await openPhone(await desk.link(), {
    before: (page) =>
      page.addInitScript(() => {
        delete window.PushManager;
        navigator.standalone = false;
      }),
  });
  await page.getByRole("link", { name: "This device" }).click();
  await sees("put slashwire on your home screen first");
  expect(await button("Turn on").count()).toBe(0);
});
