import { expect, test } from "vitest";
import { computer, startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

async function paste(phone, link) {
  await phone.page.getByLabel("Pairing link").fill(link);
  await phone.button("Pair").tap();
}

test("a link pairs the phone, leaves the address before it is answered, and the pairing survives a reload", async () => {
  const desk = await startDesk();
  const link = await desk.link();
  const gate = Promise.withResolvers();
  const before = (page) => page.route("**/redeem", (route) => gate.promise.then(() => route.continue()));
  const { page, sees, requests } = await openPhone(link, { before });

  await sees("Pairing this device…");
  expect(page.url()).toBe(`${desk.url}/`);
  gate.resolve();
  await sees("Online");

  await page.reload();
  await sees("Online");
  const token = await page.evaluate(() => Object.values(localStorage));
  expect(token).toHaveLength(1);
  for (const secret of [token[0], link.split("=")[1]]) {
    expect(requests.filter((request) => request.url().split("#")[0].includes(secret))).toEqual([]);
  }
  await page.goBack();
  expect(page.url()).not.toContain("pair=");
});

test("the link that `slashwire local` prints opens the page signed in", async () => {
  const desk = await startDesk();
  await desk.relay.stop();
  const { output } = desk.start(["local"]);
  await eventually(() => output.stdout).toContain("#pair=");
  const phone = await openPhone(/http\S+#pair=\S+/.exec(output.stdout)[0]);
  await phone.sees("Online");
});

test("an unpaired page says how to pair, and takes a pasted link", async () => {
  const desk = await startDesk();
  const phone = await openPhone(desk.url);
  await phone.sees(/slashwire pair \w+-\d{3}/);

  await paste(phone, "hello");
  await phone.sees("That is not a pairing link");
  await phone.expectAccessible();

  await paste(phone, "https://other.example/#pair=abc");
  await phone.sees("It belongs to https://other.example.");
  expect(phone.sent("/redeem")).toEqual([]);

  await paste(phone, `  ${await desk.link()} `);
  await phone.sees("Online");
});

test("a used link says how to get another, and signs nobody out", async () => {
  const desk = await startDesk();
  const link = await desk.link();
  const paired = await openPhone(link);
  await paired.sees("Online");

  const late = await openPhone(link);
  await late.sees("That link has expired or was already used");
  await late.sees("for a new one");

  // First in the open page, where only the fragment changes, and then as a new visit.
  for (const leave of [() => {}, () => paired.page.goto(`${desk.url}/openapi.json`)]) {
    await leave();
    await paired.page.goto(link);
    await paired.sees("This device is still paired.");
    await paired.sees("Online");
    expect(paired.page.url()).toBe(`${desk.url}/`);
  }
});

test("an expired link says how to get another", async () => {
  const desk = await startDesk();
  // The relay's clock cannot be moved from here, so this is the answer that it gives after ten minutes.
  const expired = { status: 401, json: { error: "invitation_expired", detail: "It has expired." } };
  const before = (page) => page.route("**/redeem", (route) => route.fulfill(expired));
  const phone = await openPhone(await desk.link(), { before });
  await phone.page
    .getByRole("alert")
    .getByText(/Run slashwire pair \S+ for a new one/)
    .waitFor();
});

test("a link that got no answer can be tried again", async () => {
  const desk = await startDesk();
  const before = (page) => page.route("**/redeem", (route) => route.abort(), { times: 1 });
  const phone = await openPhone(await desk.link(), { before });
  await phone.sees("No connection");
  await phone.button("Pair").tap();
  await phone.sees("Online");
});

test("a link whose reply was lost pairs when it is opened again, in another tab too", async () => {
  const desk = await startDesk();
  const link = await desk.link();
  const loseReply = (route) => route.fetch().then(() => route.abort());
  const phone = await openPhone(link, { before: (page) => page.route("**/redeem", loseReply) });
  await phone.sees("No connection");
  await (await openPhone(link)).sees("That link has expired or was already used");

  const otherTab = await phone.context.newPage();
  await otherTab.goto(link);
  await otherTab.getByText("Online").waitFor();
});

test("a link that is cut or mistyped is incomplete and stays in the field, and a wrapped one pairs", async () => {
  const desk = await startDesk();
  const link = await desk.link();
  const phone = await openPhone(desk.url);
  for (const broken of [link.slice(0, -5), `${link.slice(0, -5)} Sent from my phone`]) {
    await phone.page.reload();
    await paste(phone, broken);
    await phone.sees("That link is incomplete");
    expect(await phone.page.getByLabel("Pairing link").inputValue()).toBe(broken);
  }
  await paste(phone, `Open ${link.slice(0, 60)}\n> ${link.slice(60)}. Thanks`);
  await phone.sees("Online");
});

test("two devices that each follow the page's advice both stay paired", async () => {
  const desk = await startDesk();
  const pairAsAdvised = async (random) => {
    const before = (page) => page.addInitScript(`Math.random = () => ${random}`);
    const phone = await openPhone(desk.url, { before });
    const [, ...command] = (await phone.page.locator("code").textContent()).split(" ");
    await paste(phone, (await desk.json(command)).link);
    await phone.sees("Online");
    return phone;
  };
  for (const phone of [await pairAsAdvised(0.1), await pairAsAdvised(0.7)]) {
    await phone.page.reload();
    await phone.sees("Online");
  }
});

test("a paired page asks the browser to keep its storage", async () => {
  const desk = await startDesk();
  const before = (page) => page.addInitScript("navigator.storage.persist = async () => (window.wasAsked = true)");
  const { page, sees } = await openPhone(await desk.link(), { before });
  await sees("Online");
  expect(await page.evaluate("window.wasAsked")).toBe(true);
});

test("a revocation takes the link off This device, and each tab says why", async () => {
  const desk = await startDesk();
  const phone = await openPhone(await desk.link());
  await phone.page.getByRole("link", { name: "This device" }).tap();
  await phone.button("Make a link").tap();
  await phone.button("Copy link").waitFor();
  const hiddenTab = await phone.context.newPage();
  await hiddenTab.addInitScript(`Object.defineProperty(document, "visibilityState", { value: "hidden" })`);
  await hiddenTab.goto(desk.url);

  await desk.json(["revoke", "phone"]);
  for (const tab of [phone.page, hiddenTab]) await tab.getByText("This device is no longer paired").waitFor();
});

test("a link that was asked for while offline appears when the network is back", async () => {
  const desk = await startDesk();
  const phone = await openPhone(await desk.link());
  await phone.page.getByRole("link", { name: "This device" }).tap();
  await phone.context.setOffline(true);
  await phone.button("Make a link").tap();
  await phone.sees("The page keeps trying");
  await phone.context.setOffline(false);
  await phone.button("Copy link").waitFor();
});

test("a machine's link is explained and left unspent", async () => {
  const desk = await startDesk();
  const { link } = await desk.json(["invite", "laptop"]);
  const phone = await openPhone(link);
  await phone.sees("slashwire join LINK");
  expect(phone.page.url()).toBe(`${desk.url}/`);
  expect(phone.sent("/redeem")).toEqual([]);
  expect(await computer().json(["join", link])).toMatchObject({ name: "laptop" });
});

test("the page makes a link for its installed copy, and revoking ends both", async () => {
  const desk = await startDesk();
  const browser = await openPhone(await desk.link("--list-only"));
  await browser.page.getByRole("link", { name: "This device" }).tap();
  await browser.sees("Lists commands on all your machines.");
  await browser.sees("pair again with slashwire pair phone,");
  await browser.button("Make a link").tap();
  await browser.button("Copy link").tap();
  await browser.sees("Copied");
  await browser.expectAccessible();

  const installed = await openPhone(desk.url);
  await paste(installed, await browser.clipboard());
  await installed.sees("Online");

  await desk.json(["revoke", "phone"]);
  for (const phone of [browser, installed]) {
    await phone.setVisibility("visible");
    await phone.sees("This device is no longer paired");
    expect(await phone.page.evaluate(() => localStorage.length)).toBe(0);
  }
});

test("signing out asks first, and reaches the browser's other tabs", async () => {
  const desk = await startDesk();
  const phone = await openPhone(await desk.link());
  await phone.page.getByRole("link", { name: "This device" }).tap();
  const otherTab = await phone.context.newPage();
  await otherTab.goto(desk.url);
  await otherTab.getByText("Online").waitFor();

  phone.page.once("dialog", (dialog) => dialog.dismiss());
  await phone.button("Sign out").tap();
  expect(await phone.page.evaluate(() => localStorage.length)).toBe(1);

  phone.page.once("dialog", (dialog) => dialog.accept());
  await phone.button("Sign out").tap();
  await phone.sees("Pair this device");
  await otherTab.getByText("Pair this device").waitFor();
});
