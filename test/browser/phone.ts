// A phone for one test. Whatever the test does, it fails on a script error, a CSP violation or a third-party request.
import axe from "axe-core";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";
import { launchChromium, PHONE } from "./chromium.ts";

const PATIENCE = { timeout: 60_000, interval: 50 };

export const eventually = (read) => expect.poll(read, PATIENCE);
export const until = (check) => vi.waitFor(check, PATIENCE);

/** Call it once in a test file. It returns `openPhone(url, options)`; each phone has storage of its own. */
export function phones() {
  let browser = null;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  return (url, options = {}) => openPhone(browser, url, options);
}

async function openPhone(browser, url, { before = (_page) => {}, ...options }) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ ...PHONE, permissions, reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE.timeout);
  const faults = [];
  const requests = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on(
    "console",
    (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()),
  );
  context.on("request", (request) => {
    requests.push(request);
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(`third party: ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });

  const page = await context.newPage();
  await context.addInitScript(trackSockets);
  /** As a network would that lets no WebSocket through. */
  async function blockSockets() {
    await context.addInitScript(() => window.blockSockets());
    await page.evaluate(() => window.blockSockets?.());
  }
  // A scripted reply can only take the place of one that the page asks for.
  for (const target of [page, context]) {
    const route = target.route.bind(target);
    target.route = async (...args) => {
      await route(...args);
      await blockSockets();
    };
  }
  await before(page);
  await page.goto(url);
  return {
    page,
    context,
    requests,
    blockSockets,
    ...controls(page),
    sent: (ending) => requests.filter(pathEndsWith(ending)),
  };
}

/** Runs in the page. */
function trackSockets() {
  const sockets = [];
  let suffix = "";
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url + suffix);
      sockets.push(this);
    }
  };
  window.blockSockets = () => {
    suffix = "/blocked";
    for (const socket of sockets) socket.dispatchEvent(new Event("close"));
  };
}

const pathEndsWith = (ending) => (request) => new URL(request.url()).pathname.endsWith(ending);

function controls(page) {
  const field = page.getByRole("combobox", { name: "Command or message" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    field,
    button,
    option: (name) => page.getByRole("option").filter({ has: page.getByText(name, { exact: true }) }),
    names: () => page.locator("[role=option] .name").allTextContents(),
    sees: (text) => page.getByText(text).first().waitFor(),
    screen: page.getByRole("region", { name: "The pane’s screen" }),
    conversation: page.getByRole("region", { name: "Conversation" }),
    question: page.getByRole("region", { name: "Question" }),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
    hasFocus: () => field.evaluate((element) => element === document.activeElement),

    async openPane(folder) {
      await page.getByRole("link", { name: folder }).first().click();
      await field.waitFor();
    },

    /** Resolves once the host has answered the send. */
    async sendAndWait(text) {
      await field.fill(text);
      await Promise.all([page.waitForResponse(/\/(prompt|command)$/), button("Send").tap()]);
    },

    async send(text) {
      await field.fill(text);
      await button("Send").tap();
    },

    /** Headless Chromium never hides a page, so this tells the page what a phone would. */
    setVisibility: (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "visibilityState", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value),

    /** Checks the current state with axe in both themes, and for targets too small for a finger. */
    async expectAccessible() {
      await page.evaluate(axe.source);
      for (const colorScheme of ["dark", "light"]) {
        await page.emulateMedia({ colorScheme });
        expect(await page.evaluate(violations), colorScheme).toEqual([]);
      }
      expect(await page.evaluate(smallTargets)).toEqual([]);
    },
  };
}

async function violations() {
  const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
  // The composer is a textarea on purpose: see COMBOBOX in worker/web/composer/composer.tsx.
  const isIntended = (rule, html) => rule === "aria-allowed-role" && html.startsWith("<textarea");
  return violations.flatMap(({ id, nodes }) =>
    nodes
      .filter(({ html }) => !isIntended(id, html))
      .map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

/** A link in a sentence is as large as its words. */
function smallTargets() {
  return [...document.querySelectorAll("a, button, input, select, textarea, [role=option], .more")]
    .filter((target) => !target.matches(".prose a"))
    .filter(({ offsetWidth, offsetHeight }) => Math.min(offsetWidth, offsetHeight) < 44)
    .map(({ outerHTML }) => outerHTML);
}
