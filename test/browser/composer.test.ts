// Writing and sending, on a phone and a network that misbehave.
import { watch } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openShop } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();
const keysOf = (phone) => new Set(phone.sent("/prompt").map((request) => request.headers()["idempotency-key"]));

async function loseReplyTo(text) {
  const phone = await openShop(openPhone);
  await phone.page.route("**/prompt", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await phone.send(text);
  await phone.sees("it will not run twice");
  return phone;
}

/** Holds the next send until the returned function is given what to do with its route. */
async function holdSend(page) {
  const { promise, resolve } = Promise.withResolvers();
  await page.route("**/prompt", (route) => promise.then((handle) => handle(route)), { times: 1 });
  return resolve;
}

test("on a touch screen Return starts a new line, and nothing is corrected", async () => {
  const { agent, field, page } = await openShop(openPhone);
  await field.pressSequentially("first\nsecond");
  expect(await field.getAttribute("autocorrect")).toBe("off");
  await page.keyboard.press("Control+Enter");
  await eventually(agent.submitted).toEqual(["first\nsecond"]);
});

test("text typed during a send is not joined to it, and a second tap sends nothing more", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone);
  const release = await holdSend(page);
  await phone.send("one");
  await page.keyboard.type("two");
  await phone.button("Send").tap({ force: true });
  release((route) => route.continue());
  await eventually(() => phone.button("Send").isEnabled()).toBe(true);
  expect([agent.submitted(), phone.sent("/prompt").length, await field.inputValue()]).toEqual([["one"], 1, "two"]);
});

test("a send that fails behind newer text waits apart from it, and its retry runs nothing twice", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone);
  const release = await holdSend(page);
  await phone.send("one");
  await page.keyboard.type("two");
  release((route) => route.fetch().then(() => route.abort()));
  await phone.sees("Not confirmed");
  await phone.expectAccessible();
  await phone.button("Retry").tap();
  await phone.sees("An earlier try had already arrived");
  expect([agent.submitted(), await field.inputValue()]).toEqual([["one"], "two"]);
});

test("a retry after a lost reply runs nothing twice, even after a look at another view and a reload", async () => {
  const { agent, field, page, ...phone } = await loseReplyTo("deploy it");
  await page.getByRole("link", { name: "All panes" }).tap();
  await phone.openPane("shop");
  await page.reload();
  expect(await field.inputValue()).toBe("deploy it");
  await phone.button("Send").tap();
  await phone.sees("An earlier try had already arrived");
  expect([await field.inputValue(), agent.submitted(), keysOf(phone).size]).toEqual(["", ["deploy it"], 1]);
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("a reload in the middle of a send keeps its text and its key", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone);
  const arrived = Promise.withResolvers();
  (await holdSend(page))((route) => route.fetch().then(arrived.resolve));
  await phone.send("deploy it");
  await arrived.promise;
  await page.reload();
  expect(await field.inputValue()).toBe("deploy it");
  await phone.button("Send").tap();
  await phone.sees("An earlier try had already arrived");
  expect(agent.submitted()).toEqual(["deploy it"]);
});

test("after a lost reply, the same word typed anew is sent", async () => {
  const { agent, field, ...phone } = await loseReplyTo("yes");
  await field.clear();
  await field.pressSequentially("yes");
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["yes", "yes"]);
});

test("a send that tmux stalled halfway is not replayed: the next try is a new one", async () => {
  const { agent, page, ...phone } = await openShop(openPhone);
  const server = Number(agent.pane.format("#{pid}"));
  const resume = () => void process.kill(server, "SIGCONT");
  onTestFinished(resume);
  // The host checks the screen between its keys, so the first to arrive is never the last that it asks of tmux.
  const watcher = watch(join(agent.project, "../stand-in"), () => {
    watcher.close();
    process.kill(server, "SIGSTOP");
  });
  await phone.send("hello");
  await phone.sees("Some of it may have been typed");
  resume();

  await Promise.all([page.waitForRequest("**/prompt"), phone.button("Send").tap()]);
  expect(keysOf(phone).size).toBe(2);
});

test("the relay's deadline leaves the outcome open, so the next try has the same key", async () => {
  const { agent, page, ...phone } = await openShop(openPhone, { phone: { before: (page) => page.clock.install() } });
  const release = await holdSend(page);
  await phone.send("hello");
  await page.clock.fastForward(30_000);
  release((route) => route.fulfill({ status: 504, json: { error: "deadline", may_have_typed: true } }));
  await phone.sees("it will not run twice");
  await phone.button("Send").tap();
  await eventually(agent.submitted).toEqual(["hello"]);
  expect(keysOf(phone).size).toBe(1);
});

test("a send that hangs says so, locks no other button, and need not be waited for", async () => {
  const { agent, field, page, ...phone } = await openShop(openPhone);
  await holdSend(page);
  await phone.send("hello");
  await phone.sees("Still waiting for the machine");
  agent.openApproval();
  await phone.button("No").tap();
  await eventually(agent.answers).toEqual(["No"]);

  await phone.button("Stop waiting").tap();
  await phone.sees("it will not run twice");
  expect(await field.inputValue()).toBe("hello");
});

test("“No connection” goes when the network is back, and the advice about the send stays", async () => {
  const { page, context, ...phone } = await openShop(openPhone);
  await context.setOffline(true);
  await phone.send("hello");
  await phone.sees("it will not run twice");
  await phone.sees("No connection");
  await context.setOffline(false);
  await page.getByText("No connection").waitFor({ state: "detached" });
  await phone.sees("it will not run twice");
});
