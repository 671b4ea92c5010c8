// How soon the page shows what the real Claude Code does, and what watching costs while it does nothing.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { launchChromium, PHONE } from "../browser/chromium.ts";
import { tempFolder } from "../support/files.ts";
import { hasHerdr, herdrServer } from "../support/herdr-server.ts";
import { listenTo } from "../support/listener.ts";
import { startAgent } from "../support/real-agent.ts";
import { machine } from "../support/slashwire.ts";
import { tmuxServer } from "../support/tmux.ts";
import { report } from "./report.ts";

const ROUNDS = Number(process.env.ROUNDS ?? 15);
const IDLE_PANES = Number(process.env.IDLE_PANES ?? 20);
const IDLE_MS = 60_000;
/** For an agent's last redraws, and the host's looks after them. */
const SETTLE_MS = 8_000;

export const liveTmux = (onEnd) => measure(onEnd, tmuxServer);
export const liveHerdr = (onEnd) => hasHerdr("live") && measure(onEnd, herdrServer);

async function measure(onEnd, startServer) {
  const desk = machine(tempFolder(onEnd), onEnd);
  const server = await startServer(desk.env, onEnd);
  const agent = await startAgent("claude", desk, onEnd, { server });
  const relay = await desk.local(["--allow-run"]);
  const browser = await launchChromium();
  onEnd(() => browser.close());
  const page = await (await browser.newContext(PHONE)).newPage();
  page.setDefaultTimeout(120_000);
  const traffic = countTraffic(page);
  await page.goto((await desk.json(["pair", "phone"])).link);
  await page.getByRole("link").filter({ hasText: "project" }).first().click();

  const seat = { desk, agent, relay, page, session: `/session/${agent.pane.id}` };
  await relay.post(`${seat.session}/prompt`, { text: "Begin", wait: true });
  report("from the agent's writing an answer to its being painted", await medianOf(timeAnswer, seat), " ms", {
    atMost: 60,
  });
  report("from a question's being drawn to its buttons", await medianOf(timeQuestion, seat), " ms", { atMost: 250 });

  await pause(SETTLE_MS);
  Object.assign(traffic, { bytes: 0, requests: 0, wakings: 0 });
  await pause(IDLE_MS);
  report("an open page on an idle pane, a minute, with TLS records", traffic.bytes / 1000, " KB", { atMost: 2 });
  report("its Worker requests", traffic.requests, "");
  report("its frames that wake the hub", traffic.wakings, "");
  await browser.close();

  for (let count = 1; count < IDLE_PANES; count++)
    await startAgent("claude", desk, onEnd, { server, model: agent.model });
  report("the host while nobody listens, of a core", await shareOfCore(relay.child.pid), "%");
  await listenTo(relay, onEnd);
  report(`watching ${IDLE_PANES} idle panes, with its tmux clients`, await shareOfCore(relay.child.pid), "%", {
    atMost: 1,
  });
}

async function medianOf(time, seat) {
  const samples = [];
  for (let round = 0; round < ROUNDS; round++) samples.push(await time(seat, round));
  return samples.sort((a, b) => a - b)[ROUNDS >> 1];
}

/** The start is the transcript's own modification time, so this process's being slow cannot flatter the figure. */
async function timeAnswer({ desk, agent, relay, page, session }, round) {
  const text = `Answer number ${round} here`;
  const projects = join(desk.env.HOME, ".claude/projects");
  const transcript = join(
    projects,
    readdirSync(projects, { recursive: true }).find((name) => name.endsWith(".jsonl")),
  );
  const release = agent.model.hold();
  agent.model.reply({ text });
  await relay.post(`${session}/prompt`, { text: "Go on" });
  const painted = await whenPainted(page, '[aria-label="Conversation"]', text);
  await pause(500 + Math.random() * 500);

  const watcher = watch(transcript);
  release();
  while (!readFileSync(transcript, "utf8").includes(text)) await once(watcher, "change");
  const writtenAt = Math.min(Date.now(), statSync(transcript).mtimeMs);
  watcher.close();
  const ms = (await painted()) - writtenAt;
  await pause(1_000);
  return ms;
}

/** The start is that of the last look at the screen that did not yet show the question. */
async function timeQuestion({ agent, relay, page, session }, round) {
  const release = agent.model.hold();
  agent.model.callShell(`touch approved-${round}`);
  await relay.post(`${session}/prompt`, { text: "Ask" });
  const painted = await whenPainted(page, '[aria-label="Question"]:has(button)', `approved-${round}`);
  await pause(500 + Math.random() * 500);

  release();
  let drawnAfter = Date.now();
  for (let time = Date.now(); !agent.pane.capture().includes("Do you want to proceed?"); time = Date.now()) {
    drawnAfter = time;
    await pause(10);
  }
  const ms = (await painted()) - drawnAfter;
  await pause(500);
  await relay.post(`${session}/interrupt`);
  await page.getByRole("region", { name: "Question" }).waitFor({ state: "detached" });
  return ms;
}

/** Returns a function that resolves to the end of the first frame in which `selector` held `text`. */
async function whenPainted(page, selector, text) {
  const pending = await page.evaluateHandle(
    ([selector, text]) => ({
      time: new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (!document.querySelector(selector)?.textContent.includes(text)) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      }),
    }),
    [selector, text],
  );
  return () => pending.evaluate(({ time }) => time);
}

/** Each frame also has a header, a mask if the page sent it, and on a real relay a TLS 1.3 record of 22 bytes. */
function countTraffic(page) {
  const traffic = { bytes: 0, requests: 0, wakings: 0 };
  page.on("request", () => traffic.requests++);
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => {
      traffic.bytes += payload.length + 6 + 22;
      if (payload !== "ping") traffic.wakings++;
    });
    socket.on("framereceived", ({ payload }) => (traffic.bytes += payload.length + 2 + 22));
  });
  return traffic;
}

/** In percent, on Linux, with the programs that it has run to their end. */
async function shareOfCore(pid) {
  const ticksPerSecond = Number(execFileSync("getconf", ["CLK_TCK"]));
  const ticks = () =>
    readFileSync(`/proc/${pid}/stat`, "utf8")
      .split(") ")
      .at(-1)
      .split(" ")
      .slice(11, 15)
      .reduce((sum, field) => sum + Number(field), 0);
  await pause(SETTLE_MS);
  const before = ticks();
  await pause(IDLE_MS);
  return (100 * (ticks() - before)) / ticksPerSecond / (IDLE_MS / 1000);
}
