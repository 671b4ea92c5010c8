import { expect, onTestFinished, test } from "vitest";
import { suspend } from "../unit/panes/desk.ts";
import { startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

test("shows each pane's kind, folder and status, with those waiting for input first", async () => {
  const desk = await startDesk();
  const laptop = await desk.addMachine("zz-laptop");
  const [api, web] = [await laptop.startAgent("api"), await laptop.startAgent("web")];
  const { page, ...phone } = await openPhone(await desk.link());
  const folders = () => page.locator(".pane-row .name").allTextContents();
  const row = (name) => page.getByRole("link", { name: new RegExp(`^${name} `) });

  await eventually(folders).toEqual(["notes", "api", "web"]);
  expect(await row("api").textContent()).toMatch(/Idle.*Claude/);
  expect(await row("api").textContent()).toContain(api.project);

  web.openApproval();
  await eventually(folders).toEqual(["web", "api", "notes"]);
  expect(await row("web").textContent()).toContain("Needs input");
  await phone.expectAccessible();

  await row("web").tap();
  await phone.sees("Do you want to proceed?");
  await page.reload();
  await phone.sees("Do you want to proceed?");
  await page.goBack();
  await row("api").waitFor();
});

test("a machine that does not answer holds up no other, and one that is offline says what to do", async () => {
  const desk = await startDesk();
  const slow = await desk.addMachine("a-slow-one");
  slow.connection.child.kill("SIGSTOP");
  onTestFinished(() => void slow.connection.child.kill("SIGCONT"));
  const gate = Promise.withResolvers();
  // The stopped host would end in the relay's deadline. Holding the request keeps the order certain.
  const before = (page) => page.route("**/a-slow-one/panes", (route) => gate.promise.then(() => route.continue()));
  const { page, ...phone } = await openPhone(await desk.link(), { before });
  const section = page.getByRole("region", { name: "a-slow-one" });

  await page.getByRole("link", { name: "notes" }).waitFor();
  expect(await section.textContent()).toContain("Looking for agents…");
  gate.resolve();
  await section.getByText("The machine is not answering").waitFor();

  slow.connection.child.kill("SIGCONT");
  await section.getByText("No agents are running").waitFor();

  await slow.connection.stop();
  await section.getByText("Offline", { exact: true }).waitFor();
  expect(await section.textContent()).toMatch(/Last seen .* slashwire connect/);
  expect(await page.getByRole("heading", { level: 2 }).last().textContent()).toBe("a-slow-one");
  await phone.expectAccessible();
});

test("rows keep their places and the scroll through Back and through a failed poll", async () => {
  const desk = await startDesk();
  const laptop = await desk.addMachine("zz-laptop");
  for (const name of ["a", "b", "c"]) await desk.startAgent(name);
  (await laptop.startAgent("web")).openApproval();
  const { page, ...phone } = await openPhone(await desk.link(), { viewport: { width: 390, height: 420 } });
  const places = () =>
    page
      .locator(".pane-row .name")
      .evaluateAll((all) => all.map((name) => [name.textContent, name.getBoundingClientRect().top]));
  await eventually(async () => (await places()).map(([name]) => name)).toEqual(["web", "a", "b", "c", "notes"]);
  await page.getByRole("main").evaluate((list) => list.scrollTo(0, 90));
  const before = await places();

  await page.getByRole("link", { name: /^b / }).tap();
  await phone.field.waitFor();
  await phone.context.setOffline(true);
  await page.goBack();
  await page.getByRole("contentinfo").getByText("No connection").waitFor();
  expect(await places()).toEqual(before);
  expect(await page.getByText(/Idle|Needs input/).count()).toBe(0);

  await phone.context.setOffline(false);
  await phone.sees("Needs input");
  expect(await places()).toEqual(before);
});

test("a tmux that hangs is named, and not taken for one with no agents", async () => {
  const desk = await startDesk();
  const laptop = await desk.addMachine("laptop");
  await laptop.startAgent("web");
  const resume = suspend(Number(laptop.tmux.run(["display-message", "-p", "#{pid}"])));
  expect(await laptop.json(["panes"])).toEqual({ panes: [], unanswered: ["tmux"] });
  const { page, sees } = await openPhone(await desk.link());
  await sees("tmux is not answering");
  expect(await page.getByText("No agents are running").count()).toBe(0);

  resume();
  await page.getByRole("link", { name: /^web / }).waitFor();
  await page.getByText("tmux is not answering").waitFor({ state: "hidden" });
});

test("a device bound to one machine sees only that one, and none once it is revoked", async () => {
  const desk = await startDesk();
  await desk.addMachine("laptop");
  const { page, sees } = await openPhone(await desk.link("--host", "laptop"));
  await sees("No agents are running");
  expect(await page.getByRole("heading", { level: 2 }).allTextContents()).toEqual(["laptop"]);
  await desk.json(["revoke", "laptop"]);
  await sees("No machines yet");
});

test("a page that polls and that nobody touches asks ten times less often, until it is touched again", async () => {
  const desk = await startDesk();
  const { page, ...phone } = await openPhone(await desk.link(), { before: (page) => page.clock.install() });
  await page.getByRole("link", { name: /^notes / }).waitFor();
  await phone.blockSockets();
  await page.reload();
  await page.getByRole("link", { name: /^notes / }).waitFor();
  const askedDuring = async (action) => {
    await Promise.all([page.waitForResponse("**/hosts"), action()]);
    await page.evaluate(() => fetch("/openapi.json"));
    return phone.sent("/hosts").filter((request) => request.url().endsWith("/hosts")).length;
  };

  const asked = await askedDuring(() => page.clock.fastForward("11:00"));
  await page.clock.runFor(20_000);
  expect(await askedDuring(() => page.keyboard.press("Shift"))).toBe(asked + 1);
});
