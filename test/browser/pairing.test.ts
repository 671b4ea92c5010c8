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
  await phone.sees("slashwire pair phone");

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
  await phone.page.getByRole("alert").getByText("Run slashwire pair phone for a new one").waitFor();
});

test("a link that got no answer can be tried again", async () => {
  const desk = await startDesk();
  const before = (page) => page.route("**/redeem", (route) => route.abort(), { times: 1 });
  const phone = await openPhone(await desk.link(), { before });
  await phone.sees("No connection");
  await phone.button("Pair").tap();
  await phone.sees("Online");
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
