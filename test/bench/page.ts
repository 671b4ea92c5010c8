// The phone page: keystroke to paint at the longest listing that it asks for, and scrolling a long conversation.
import { join } from "node:path";
import { MAX_COMMANDS } from "../../shared/limits.ts";
import { launchChromium, PHONE } from "../browser/chromium.ts";
import { scriptConversation, scrollToStart } from "../browser/scripted.ts";
import build from "../support/build.ts";
import { tempFolder, writeFiles } from "../support/files.ts";
import { machine } from "../support/slashwire.ts";
import { startStandInAgent } from "../support/stand-in-agent.ts";
import { tmuxServer } from "../support/tmux.ts";

const VERBS = ["review", "deploy", "migrate", "test", "explain", "refactor", "audit", "release"];
const NOUNS = ["api", "schema", "billing", "search", "login", "cache", "docs"];
const SENTENCE = "Use when the user asks for it, after reading the project's conventions and recent changes. ";

/** Each is typed and then deleted. Between them they reach every way of matching, and no match at all. */
const QUERIES = ["deploy-api", "billing", "rvwsch", "conventions", "zzzz"];
const ROUNDS = 3;

const MESSAGES = 2_000;
const TURN = [
  { role: "user", text: SENTENCE },
  { role: "tool", name: "Bash", text: "npm test", state: "done" },
  { role: "tool", name: "Edit", text: "src/cart.ts", state: "done" },
  { role: "assistant", text: `**Done.** ${SENTENCE}\n\n- one\n- two\n\n\`\`\`ts\n${`${SENTENCE}\n`.repeat(4)}\`\`\`` },
];
const FRAMES = 300;

/**
 * Types into the real page, served by `slashwire local`. In milliseconds: `toPaint` runs from the key event to the end
 * of the frame that shows it. `cpu` is the processor time of the page's
 * main thread, the measuring included, which a busy machine changes far less.
 */
export function measurePage() {
  return withEndings(async (onEnd) => {
    const page = await openLongList(onEnd);
    const commands = Number(await page.getByRole("option").first().getAttribute("aria-setsize"));
    const cpuTime = await mainThreadClock(page);
    const samples = [];
    for (let round = 0; round < ROUNDS; round++) {
      for (const key of QUERIES.flatMap((query) => [...query, ...Array(query.length).fill("Backspace")])) {
        const pending = await page.evaluateHandle(timeNextKey);
        const before = await cpuTime();
        await page.keyboard.press(key);
        samples.push({ ...(await pending.evaluate(({ timing }) => timing)), cpu: (await cpuTime()) - before });
        await pending.dispose();
      }
    }
    return {
      browser: `Chromium ${page.context().browser().version()}`,
      commands,
      keystrokes: samples.length,
      toPaint: spread(samples.map(({ toPaint }) => toPaint)),
      cpu: spread(samples.map(({ cpu }) => cpu)),
    };
  });
}

/** The processor time of the page's main thread for each frame of a fast scroll, with every message loaded. */
export function measureScrolling() {
  return withEndings(async (onEnd) => {
    const desk = machine(tempFolder(onEnd), onEnd);
    await startStandInAgent(tmuxServer(desk.env, onEnd), desk.root);
    await desk.local(["--allow-run"]);
    const page = await openProject(desk, onEnd);
    await page.routeWebSocket("**/events", (socket) => socket.close());
    await scriptConversation(
      page,
      Array.from({ length: MESSAGES }, (_, index) => TURN[index % TURN.length]),
    );
    const view = page.getByRole("region", { name: "Conversation" });
    await view.evaluate(scrollToStart);

    const cpuTime = await mainThreadClock(page);
    const before = await cpuTime();
    await view.evaluate(async (view, frames) => {
      for (let frame = 0; frame < frames; frame++) {
        view.scrollTop += 100;
        await new Promise(requestAnimationFrame);
      }
    }, FRAMES);
    return { messages: MESSAGES, cpu: ((await cpuTime()) - before) / FRAMES };
  });
}

async function withEndings(measure) {
  build();
  const endings = [];
  try {
    return await measure((ending) => endings.unshift(ending));
  } finally {
    for (const ending of endings) await ending();
  }
}

async function openLongList(onEnd) {
  const root = tempFolder(onEnd);
  const files = Array.from({ length: MAX_COMMANDS }, (_, index) => {
    const [verb, noun] = [VERBS[index % VERBS.length], NOUNS[index % NOUNS.length]];
    return [
      `project/.claude/commands/team${index % 50}/${verb}-${noun}-${index}.md`,
      `---\ndescription: ${verb} the ${noun}. ${SENTENCE.repeat(2)}\nargument-hint: <target>\n---\n`,
    ];
  });
  writeFiles(root, Object.fromEntries(files));
  const desk = machine(root, onEnd);
  await desk.local([], { cwd: join(root, "project") });
  const page = await openProject(desk, onEnd);
  await page.getByRole("combobox").pressSequentially("/");
  return page;
}

async function openProject(desk, onEnd) {
  const browser = await launchChromium();
  onEnd(() => browser.close());
  const page = await browser.newPage(PHONE);
  await page.goto((await desk.json(["pair", "phone"])).link);
  await page.getByRole("link", { name: "project" }).tap();
  return page;
}

async function mainThreadClock(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  return async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ThreadTime").value * 1_000;
  };
}

/** Runs in the page. A message posted from a frame's callback is handled once that frame has been painted. */
function timeNextKey() {
  const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));
  const pressed = next(window, "keydown");
  // The window hears of the input after the page has handled it, and rendered.
  const timing = next(window, "input").then(async () => {
    const { timeStamp } = await pressed;
    await new Promise(requestAnimationFrame);
    const { port1, port2 } = new MessageChannel();
    port1.start();
    port2.postMessage(null);
    await next(port1, "message");
    const painted = performance.now();
    return { toPaint: painted - timeStamp };
  });
  return { timing };
}

function spread(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share) => Number(sorted[Math.ceil(share * sorted.length) - 1].toFixed(1));
  return { p50: at(0.5), p95: at(0.95), max: at(1) };
}
