// A host in this process. Only the terminal is scripted: the disk, the listing and the typing are real.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { HANDLERS } from "../../../agent/host/handlers.ts";
import { ApiError } from "../../../shared/errors.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { listRunner } from "../../support/listing.ts";
import { standInScreen, TITLE } from "../../support/stand-in-screen.ts";

export const PATIENCE = { timeout: 20_000, interval: 20 };
export const refusal = (code, more = {}) => expect.objectContaining({ code, ...more });

/** The pane `w1:p1`, also spelt `default/w1:p1`, runs `kind` in `<root>/project`. */
export function testHost(files = {}, { kind = "claude", ...configured } = {}) {
  const root = tempFolder(onTestFinished);
  writeFiles(root, { "project/.git": { directory: true }, state: { directory: true }, ...files });
  vi.stubEnv("HOME", join(root, "home"));
  vi.stubEnv("SLASHWIRE_HOME", join(root, "state"));
  const logged = [];
  const stderr = vi.spyOn(process.stderr, "write").mockImplementation((line) => logged.push(line) > 0);
  onTestFinished(() => stderr.mockRestore());

  const [submitted, answers, sent] = [[], [], []];
  const screen = standInScreen((event) =>
    event.answer ? answers.push(event.answer) : submitted.push(event.submitted),
  );
  const send =
    (method) =>
    async (input, times = 1) => {
      sent.push(input);
      for (let count = 0; count < times; count++) screen[method](input);
    };
  const terminal = {
    read: async () => ({ ansi: screen.draw(), title: TITLE, cursorVisible: false }),
    paste: (text) => send("paste")(text),
    press: send("press"),
  };
  const launch = { cwd: join(root, "project"), args: [], env: { HOME: join(root, "home") } };
  const pane = { id: "w1:p1", instance: "first", kind, launch, terminal };
  const panes = [pane];
  const settings = { allow_run: true, command_folders: [], mcp_servers: {}, ...configured };
  const host = {
    settings: () => settings,
    panes: {
      async find(id) {
        const found = panes.find((each) => each.id === id.replace("default/", ""));
        if (!found) throw new ApiError("pane_not_found", "There is no such pane.");
        return { ...found };
      },
      list: async () => panes.map((each) => ({ pane: each.id, agent_kind: each.kind, cwd: each.launch.cwd })),
    },
  };
  const handlers = Object.fromEntries(
    Object.entries(HANDLERS).map(([name, handle]) => [name, handle.bind(undefined, host)]),
  );

  const call = (more = {}) => ({ device: "phone", confirm: async () => {}, ...more });
  const auditPath = join(root, "state/audit.log");
  return {
    ...{ root, pane, panes, settings, screen, handlers, call, submitted, answers, sent, logged, auditPath },
    run: (command, request = {}, more = {}) => handlers.runCommand({ pane: pane.id, command, ...request }, call(more)),
    prompt: (text, more = {}) => handlers.sendPrompt({ pane: pane.id, text }, call(more)),
    list: () => listRunner(kind, launch, settings),
    audited: () =>
      existsSync(auditPath)
        ? readFileSync(auditPath, "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
  };
}

/** A `confirm` that holds its request just before typing, until it is released. */
export function gate() {
  const [reached, released] = [Promise.withResolvers(), Promise.withResolvers()];
  function confirm() {
    reached.resolve();
    return released.promise;
  }
  return { confirm, reached: reached.promise, release: released.resolve };
}
