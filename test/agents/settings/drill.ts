// One drill, under settings that people really have.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { tempFolder } from "../../support/files.ts";
import { MOCK_REPLY } from "../../support/mock-model-protocols.ts";
import { PATIENCE, startAgent } from "../../support/real-agent.ts";
import { machine } from "../../support/slashwire.ts";
import { tmuxServer } from "../../support/tmux.ts";
import { PROFILES } from "../running/profiles.ts";
import { COMMON_FACTORS, pairwise, setupOf } from "./matrix.ts";
import KNOWN from "./setups.json" with { type: "json" };

const { SEED = "1", SETUPS = "3", SETUP } = process.env;
const SOON = { timeout: 30_000, interval: 100 };
const FILE_TEXT = Array.from({ length: 80 }, (_, index) => `line ${index + 1}\n`).join("");

/**
 * Runs the kind's known set-ups and the first `SETUPS` of its pairwise ones (`all` for all), or only the one named `SETUP`.
 * A set-up has `columns`, `rows`, `args`, `env`, `files`, `tmux` (global options), `settings`, `command`, `slow`
 * (`MOCK_STREAM`), `tool` (`MOCK_WRITE`, or null for none) and `refused` (the reason, if nothing can be typed under it).
 * `writeCall(path, text)` is the model's reply that writes a file, for a kind that asks first.
 * `warning` matches one at its start that can fill a short pane, and that Esc dismisses.
 * `crash` matches what it leaves on the screen when it dies by itself at its start, which skips the set-up.
 */
export async function settingsTests(kind, ownFactors, habits = {}) {
  const factors = { ...COMMON_FACTORS, ...ownFactors };
  const sample = (await pairwise(factors, Number(SEED))).slice(0, SETUPS === "all" ? undefined : Number(SETUPS));
  const setups = SETUP ? [setupOf(factors, SETUP)] : [...KNOWN.filter((setup) => setup.kind === kind), ...sample];
  for (const setup of setups) test(setup.name, ({ skip }) => drill(kind, setup, habits, skip));
}

async function drill(kind, setup, { writeCall, warning, crash }, skip) {
  const { command = "hi" } = setup;
  const profile = PROFILES[kind];
  const computer = machine(tempFolder(onTestFinished), onTestFinished);
  mkdirSync(join(computer.root, "project"));
  execFileSync("git", ["init", "--quiet", join(computer.root, "project")], { env: computer.env });
  const tmux = tmuxServer(computer.env, onTestFinished);
  for (const [option, value] of Object.entries(setup.tmux ?? {})) tmux.run(["set-option", "-g", option, value]);
  for (const write of ["paste-buffer", "send-keys"]) tmux.run(["set-hook", "-g", `after-${write}`, "set -ga @in ."]);

  const files = Object.entries(setup.files ?? {}).map(([path, content]) => [
    path,
    typeof content === "string" ? content : { json: content },
  ]);
  const [{ pane, model, project }, relay] = await Promise.all([
    startAgent(kind, computer, onTestFinished, {
      ...{ tmux, args: setup.args, variables: setup.env, settings: setup.settings, isUnawaited: true },
      ...{ width: setup.columns, height: setup.rows },
      files: { ...(profile.command ?? profile.skill)(command), ...Object.fromEntries(files) },
    }),
    computer.local(["--allow-run"]),
  ]);
  onTestFinished(({ task }) => void (task.result.state === "fail" && console.error(pane.capture())));

  const post = async (route, body) => (await relay.post(`/session/${pane.id}/${route}`, body)).body;
  const until = (status, patience = SOON) =>
    vi.waitFor(async () => {
      const { body } = await relay.get(`/session/${pane.id}/screen`);
      if (body.status === "unknown" && warning?.test(body.text)) await post("keys", { key: "esc" });
      expect(body.status, body.detail).toBe(status);
      return body;
    }, patience);
  const answered = { receipt: "recorded", parts: [{ text: expect.stringContaining(MOCK_REPLY) }] };

  if (setup.refused) {
    const before = pane.format("#{@in}");
    await expect.poll(async () => (await post("prompt", { text: "Hello" })).detail, PATIENCE).toContain(setup.refused);
    expect(pane.format("#{@in}")).toBe(before);
    return;
  }

  if (crash) {
    const hasCrashed = () => crash.test(pane.capture());
    const isIdle = async () => (await relay.get(`/session/${pane.id}/screen`)).body.status === "idle";
    await expect.poll(async () => hasCrashed() || (await isIdle()), PATIENCE).toBe(true);
    skip(hasCrashed(), "the agent crashed by itself");
  }
  expect((await until("idle", PATIENCE)).draft).toBeUndefined();
  // On a slow machine the status does without the record, which alone tells that an agent is still starting.
  const first = await vi.waitUntil(async () => {
    const reply = await post("prompt", { text: "Hello there", wait: true });
    return !reply.detail?.includes("still starting") && reply;
  }, PATIENCE);
  expect(first).toMatchObject(answered);
  expect(model.requests.at(-1).text).toContain("Hello there");

  expect(await post("command", { command, arguments: "two words", wait: true })).toMatchObject(answered);
  expect(model.requests.at(-1).text).toContain(
    profile.command ? `COMMAND-${command} two words END` : `SKILL-${command}`,
  );

  const rest = Promise.withResolvers();
  const isPause = (event) => (setup.slow ? event.includes("Line 9") : true);
  model.reply({
    text: Array.from({ length: 20 }, (_, line) => `Line ${line}`).join("\n\n"),
    pace: (event) => isPause(event) && rest.promise,
  });
  expect(await post("prompt", { text: "Take your time" })).toMatchObject({ receipt: "recorded" });
  await until("working");
  expect(await post("command", { command: "clear" })).toMatchObject({ error: "agent_busy" });
  rest.resolve();
  await until("idle");

  if (!writeCall || setup.tool === null) return;
  const made = join(project, "made.txt");
  model.reply(setup.tool ? writeCall(made, FILE_TEXT) : { shell: "touch made.txt" });
  expect(await post("prompt", { text: "Make it", wait: true })).toMatchObject({ status: "blocked" });
  await vi.waitFor(async () => {
    const { revision } = await until("blocked");
    expect(await post("keys", { key: "enter", revision })).toHaveProperty("status");
  }, SOON);
  await expect.poll(() => existsSync(made), SOON).toBe(true);
  await until("idle");
}
