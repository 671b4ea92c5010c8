// Real agents of one kind in one folder, behind the real Worker and host.
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, expect, vi } from "vitest";
import { tempFolder } from "../../support/files.ts";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { startAgent } from "../../support/real-agent.ts";
import { machine } from "../../support/slashwire.ts";
import { PROFILES } from "../running/profiles.ts";

export const SOON = { timeout: 40_000, interval: 100 };

/** Filled in before the first test, with one agent as `first`. `options` are `startAgent`'s. */
export function useOffice(kind, options = {}) {
  const office = { kind, profile: PROFILES[kind], seats: [] };
  const endings = [];
  const onEnd = (ending) => endings.unshift(ending);

  beforeAll(async () => {
    const computer = machine(tempFolder(onEnd), onEnd);
    mkdirSync(join(computer.root, "project"));
    execFileSync("git", ["init", "--quiet", join(computer.root, "project")], { env: computer.env });
    const relay = await computer.local(["--allow-run"]);
    const files = { ...(office.profile.command ?? office.profile.skill)("hi"), ...options.files };

    /** Starts another agent, with the same home, tmux server and model. */
    async function open(more = {}) {
      const { tmux, model } = office.first ?? {};
      const agent = await startAgent(kind, computer, onEnd, { ...options, files, tmux, model, ...more });
      const seat = seatOf(agent, relay);
      office.seats.push(seat);
      await seat.until("idle");
      return seat;
    }
    Object.assign(office, { computer, relay, open, onEnd });
    office.first = await open();
  });
  afterEach(({ task }) => {
    office.first?.model.reset();
    if (task.result.state === "fail") for (const { pane } of office.seats) console.error(pane.capture());
  });
  afterAll(async () => {
    for (const ending of endings) await ending();
  });
  return office;
}

/** One agent, as a device and as the desk reach it. */
function seatOf(agent, relay) {
  const session = `/session/${agent.pane.id}`;
  const get = async (path) => (await relay.get(session + path)).body;
  const seat = {
    ...agent,
    session,
    get,
    page: (query = "") => get(`/messages${query}`),
    summary: async () => (await relay.get("/panes")).body.panes.find(({ pane }) => pane === agent.pane.id),
    run: (command, more = {}) => relay.post(`${session}/command`, { command, ...more }),
    prompt: (text, more = {}) => relay.post(`${session}/prompt`, { text, ...more }),
    async press(key) {
      // Claude Code ignores keys for a moment after a dialog opens, and nothing shows when that is over.
      await pause(400);
      return relay.post(`${session}/keys`, { key, revision: (await get("/screen")).revision });
    },
    until: (status) =>
      vi.waitFor(async () => {
        const shown = await get("/screen");
        expect(shown.status, shown.text ?? shown.detail).toBe(status);
      }, SOON),

    /** What the user has said in the pane's conversation. */
    async said() {
      const { messages, reason } = await seat.page();
      expect(reason).toBeUndefined();
      return messages.filter(({ role }) => role === "user").map(({ text }) => text);
    },

    /** A whole turn. */
    async say(text) {
      const { status, body } = await seat.prompt(text, { wait: true });
      expect([status, body.parts?.[0].text ?? body.detail]).toEqual([200, expect.stringContaining(MOCK_REPLY)]);
      return body;
    },
  };
  return seat;
}
