import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { buildPage } from "../../scripts/build-page.js";
import { startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

test("the whole page, icons included, is under 60 KB gzipped", async () => {
  const sizes = Object.values(await buildPage()).map(({ base64 }) => gzipSync(Buffer.from(base64, "base64")).length);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(60_000);
});

test("every file of the page has the security headers, and the API keeps its own", async () => {
  const desk = await startDesk();
  for (const [path, { type, base64 }] of Object.entries(await buildPage())) {
    const response = await fetch(desk.url + path);
    const headers = Object.fromEntries(response.headers);
    expect(headers, path).toMatchObject({
      "content-type": type,
      "x-content-type-options": "nosniff",
      "referrer-policy": "no-referrer",
      "cache-control": "no-cache",
    });
    expect(headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*|data:|http/);
    expect(Buffer.from(await response.arrayBuffer()).toString("base64"), path).toBe(base64);
    expect((await fetch(desk.url + path, { headers: { "if-none-match": headers.etag } })).status).toBe(304);
  }
  const { headers } = await desk.relay.get("/hosts");
  expect(headers.get("cache-control")).toContain("no-store");
  expect(headers.has("cross-origin-resource-policy")).toBe(false);
});

test("Chromium accepts the manifest, and its icons have the sizes that it states", async () => {
  const desk = await startDesk();
  const { page, context } = await openPhone(desk.url);
  const devtools = await context.newCDPSession(page);
  const { errors, data } = await devtools.send("Page.getAppManifest");
  expect(errors).toEqual([]);
  // Every phone of these tests is a private window.
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);

  const { display, icons } = JSON.parse(data);
  expect(display).toBe("standalone");
  expect(icons.map(({ sizes }) => sizes)).toEqual(expect.arrayContaining(["192x192", "512x512"]));
  for (const { src, sizes } of icons) {
    const size = await page.evaluate(async (src) => {
      const { width, height } = await createImageBitmap(await (await fetch(src)).blob());
      return `${width}x${height}`;
    }, src);
    expect(size).toBe(sizes);
  }
});

test("losing the network says so, and the page recovers by itself", async () => {
  const desk = await startDesk();
  const phone = await openPhone(await desk.link());
  await phone.sees("Online");

  await phone.context.setOffline(true);
  await phone.sees("Check this device’s network");
  expect(await phone.page.getByText("Online").count()).toBe(0);
  await phone.expectAccessible();

  await phone.context.setOffline(false);
  await phone.sees("Online");
});

test("opening the page with the relay out of reach says so from no cache, keeps its link, and recovers", async () => {
  const desk = await startDesk();
  const { page, sees } = await openPhone(await desk.link());
  await sees("Online");
  await eventually(() => page.evaluate(async () => (await navigator.serviceWorker.ready).active.state)).toBe(
    "activated",
  );

  const link = (await desk.json(["pair", "tablet"])).link;
  await desk.relay.stop();
  await page.goto("about:blank");
  await page.goto(link);
  await sees("slashwire cannot reach its relay");
  expect(await page.evaluate(() => caches.keys())).toEqual([]);
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Try again" }).tap()]);

  await desk.local(["--port", new URL(desk.url).port]);
  await page.getByRole("link", { name: "This device" }).tap();
  await sees("slashwire revoke tablet");
});
