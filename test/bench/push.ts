// From the real Claude Code's answer or question to the push service. The clock starts as the model is let reply.
import { setTimeout as pause } from "node:timers/promises";
import installAgents from "../agents/install.ts";
import { tempFolder } from "../support/files.ts";
import { hasHerdr, herdrServer } from "../support/herdr-server.ts";
import { startPushService } from "../support/push-service.ts";
import { startAgent } from "../support/real-agent.ts";
import { machine } from "../support/slashwire.ts";
import { report } from "./report.ts";

const ROUNDS = 3;
const TURN_MS = 2_000;
const PATIENCE_MS = 30_000;

async function measure(multiplexer, onEnd) {
  const computer = machine(tempFolder(onEnd), onEnd);
  const server = multiplexer === "Herdr" ? await herdrServer(computer.env, onEnd) : undefined;
  const relay = await computer.local(["--allow-run"]);
  const phone = await (await startPushService(onEnd)).subscribe(relay);
  const { pane, model } = await startAgent("claude", computer, onEnd, { server });

  async function timeTurn(start, reply, expected) {
    model.reply(reply);
    const release = model.hold();
    await start();
    await pause(TURN_MS);
    const releasedAt = Date.now();
    release();
    for (;;) {
      const index = phone.messages.findIndex(({ body }) => body.includes(expected));
      if (index >= 0) return phone.requests[index].at - releasedAt;
      if (Date.now() - releasedAt > PATIENCE_MS) throw new Error(`No notification came:\n${pane.capture()}`);
      await pause(20);
    }
  }

  const times = { question: [], answer: [] };
  const prompt = () => relay.post(`/session/${pane.id}/prompt`, { text: "Go on" });
  // Claude Code ignores keys for a moment after a dialog opens.
  const approve = () => pause(500).then(() => pane.keys("Enter"));
  for (let round = 0; round < ROUNDS; round++) {
    times.question.push(await timeTurn(prompt, { shell: `touch file-${round}` }, `file-${round}`));
    times.answer.push(await timeTurn(approve, { text: `Answer ${round}` }, `Answer ${round}`));
  }
  for (const [event, all] of Object.entries(times)) {
    const median = all.toSorted((a, b) => a - b)[Math.floor(ROUNDS / 2)];
    report(`${multiplexer}: ${event} to the push service, median`, median, " ms", {
      atMost: 2_000,
      note: all.join(" "),
    });
  }
}

export async function push(onEnd) {
  await installAgents();
  await measure("tmux", onEnd);
  if (hasHerdr("notification")) await measure("Herdr", onEnd);
}
