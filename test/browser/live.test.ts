import { expect, onTestFinished, test } from "vitest";
import { router } from "../support/network.ts";
import { openShop, startDesk } from "./desk.ts";
import { eventually, phones } from "./phone.ts";

const openPhone = phones();

test("an open pane polls no screen or list, shows a question, and catches up after a stall", async () => {
  const desk = await startDesk();
  const agent = await desk.startAgent();
  const network = await router(desk.url, onTestFinished);
  const frames = [];
  const before = (page) =>
    page.on("websocket", (socket) => {
      expect(new URL(socket.url()).search).toBe("");
      socket.on("framereceived", ({ payload }) => frames.push(payload));
    });
  const phone = await openPhone((await desk.link()).replace(desk.url, network.url), { before });
  await phone.openPane("shop");
  await eventually(() => frames.join()).toContain('"follow":');
  const beats = () => frames.filter((frame) => frame === "pong").length;
  const awaitBeats = (count) => eventually(beats).toBeGreaterThanOrEqual(beats() + count);
  await awaitBeats(1);

  const asked = phone.requests.length;
  await awaitBeats(2);
  agent.openApproval();
  await phone.question.waitFor();
  const urls = phone.requests.slice(asked).map((request) => request.url());
  // The conversation is still asked for now and then.
  expect(urls.filter((url) => !url.includes("/messages?"))).toEqual([]);

  const resume = network.stall({ andNew: true });
  agent.pane.keys("Escape");
  await phone.sees("No connection");
  resume();
  await phone.question.waitFor({ state: "detached" });
  await phone.page.getByText("No connection").waitFor({ state: "detached" });
});

test("a machine that stalls under a question is soon said to", async () => {
  const desk = await startDesk();
  const other = await desk.addMachine("attic");
  (await other.startAgent()).openApproval();
  const phone = await openPhone(await desk.link());
  await phone.sees("Needs input");
  other.connection.child.kill("SIGSTOP");
  try {
    await phone.sees("Not answering");
  } finally {
    other.connection.child.kill("SIGCONT");
  }
  await phone.page.getByText("Not answering").waitFor({ state: "detached" });
});

test("where sockets are blocked, the page polls", async () => {
  const { agent, blockSockets, question, sent } = await openShop(openPhone);
  const asked = sent("/screen").length;
  await blockSockets();
  agent.openApproval();
  await question.waitFor();
  expect(sent("/screen").length).toBeGreaterThan(asked);
});
