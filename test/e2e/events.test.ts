import { expect, onTestFinished, test, vi } from "vitest";
import { MAX_UNACKNOWLEDGED_UPDATES } from "../../shared/limits.ts";
import { listenTo } from "../support/listener.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";
import { newMachine, PATIENTLY } from "./setup.ts";

const eventually = (read) => expect.poll(read, PATIENTLY);

test("a socket shows what the routes do, to each device as far as it may see", async () => {
  const computer = newMachine();
  const tmux = tmuxServer(computer.env, onTestFinished);
  const agent = await startStandInAgent(tmux, computer.root);
  const relay = await computer.local(["--allow-run"]);
  const { token } = await computer.json(["pair", "wall", "--list-only", "--token"]);
  const [phone, wall] = await Promise.all([relay, { ...relay, token }].map((each) => listenTo(each, onTestFinished)));
  const session = `/session/${agent.id}`;
  const agrees = () =>
    vi.waitFor(async () => {
      const replies = await Promise.all(
        ["/panes", `${session}/screen`, `${session}/messages`].map((path) => relay.get(path)),
      );
      const [panes, screen, messages] = replies.map(({ body }) => body);
      expect(phone.of()).toEqual({ panes, screen, messages });
    }, PATIENTLY);
  phone.follow(agent.id);
  await agrees();

  // A reader that falls behind is sent a few updates, and then only how things ended.
  const catchUp = phone.fallBehind();
  const before = phone.frames.length;
  for (let count = 0; count < 6; count++) await relay.post(`${session}/prompt`, { text: `Secret ${count}` });
  agent.openApproval();
  await eventually(() => wall.of().panes?.panes[0].status).toBe("blocked");
  expect(phone.frames.length - before).toBeLessThanOrEqual(MAX_UNACKNOWLEDGED_UPDATES);
  catchUp();
  await agrees();
  expect(phone.of().screen.question).toBeDefined();
  expect(Object.keys(wall.of())).toEqual(["panes"]);
  expect(tmux.run(["list-clients"])).toBe("");

  await computer.run(["allow-run", "off"]);
  await eventually(() => [phone.of().screen.error, phone.of().messages.error]).toEqual(
    Array(2).fill("run_not_allowed"),
  );
  await computer.run(["allow-run", "on"]);
  await agrees();
  process.kill(agent.pid);
  await eventually(() => phone.of().screen.error).toMatch(/pane_not_found|not_an_agent/);
  await eventually(() => phone.of().panes.panes.map(({ pane }) => pane)).toEqual(["here"]);
}, 120_000);
