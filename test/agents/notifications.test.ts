// The real Claude Code, the host's watcher and the relay, up to a stand-in push service.
import { setTimeout as pause } from "node:timers/promises";
import { expect, test } from "vitest";
import { startPushService } from "../support/push-service.ts";
import { SOON, useOffice } from "./conversation/office.ts";

const office = useOffice("claude");
/** Longer than the host takes to decide. */
const QUIET_MS = 3_000;

test("a phone hears once of each answer and question, but not while someone is at the desk", async () => {
  const { first, relay, computer, onEnd } = office;
  const phone = await (await startPushService(onEnd)).subscribe(relay);
  const heard = () => expect.poll(() => phone.messages.map(({ body, waiting }) => `${waiting} ${body}`), SOON);
  const waiting = (device) => expect.poll(async () => (await device.get("/device/notifications")).body.waiting, SOON);
  /** Each turn asks, since a busy machine could miss one that is over at once. */
  async function ask(file, answer) {
    first.model.reply({ shell: `touch ${file}` });
    first.model.reply({ text: answer });
    first.pane.type(`Make ${file}`);
    await first.waitFor(`Make ${file}`);
    first.pane.keys("Enter");
  }

  await ask("one", "## The **parser** is fixed\n\nMore about it");
  await heard().toEqual([expect.stringMatching(/^1 .*touch one/)]);
  expect(phone.messages[0]).toMatchObject({ pane: first.pane.id, title: expect.stringContaining("project · Claude") });

  await relay.stop();
  const restarted = await computer.local(["--allow-run"]);
  await waiting(restarted).toBe(1);
  await pause(QUIET_MS);
  first.pane.keys("Enter");
  await heard().toEqual([expect.any(String), "0 The parser is fixed"]);

  await computer.run(["allow-run", "off"]);
  await ask("two", "Seen at the desk");
  await heard().toEqual([expect.any(String), expect.any(String), "1 Needs input"]);

  const desk = first.tmux.open(["env", "-u", "TMUX", "tmux", "attach", "-t", first.pane.target]);
  await expect.poll(() => desk.capture(), SOON).toContain("touch two");
  const typing = setInterval(() => desk.keys("Right"), 1_000);
  onEnd(() => clearInterval(typing));
  await pause(1_000);
  desk.keys("Enter");
  await waiting(restarted).toBe(0);
  await first.waitFor("Seen at the desk");
  await pause(QUIET_MS);
  expect(phone.messages).toHaveLength(3);
});
