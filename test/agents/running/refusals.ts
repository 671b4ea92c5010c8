// Requests that an idle agent must not get, or must get only once.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { lock } from "../../../agent/system/lock.ts";
import { PATIENCE } from "../../support/real-agent.ts";
import { client } from "../../support/slashwire.ts";
import { SECRET } from "./desk.ts";

const UNSAFE_PROMPTS = [
  "/new",
  "\u200b/clear",
  "/skill:audit this",
  " /quit",
  "exit",
  " Quit\n",
  ":q",
  "a\x1b[201~\r!touch escaped\r",
  "a\x03\x03",
  "a\x9b201~",
];

export function refusalTests(desk) {
  const { kind, multiplexer, profile } = desk;
  const pair = async (...args) =>
    client(desk.relay.url, (await desk.computer.json(["pair", ...args, "--token"])).token);
  const lastAudited = () => JSON.parse(readFileSync(join(desk.root, "state/audit.log"), "utf8").split("\n").at(-2));

  test("text that is more than text is refused, as a prompt and out of a template", async () => {
    for (const text of [...UNSAFE_PROMPTS, ...(profile.unsafePrompts ?? [])]) {
      await desk.refuses(() => desk.prompt(text), 400, "unsafe_text");
      await desk.refuses(() => desk.run("say", text), 400, "unsafe_text");
    }
  });

  test("a template that starts with ! is prose", () => desk.turn(() => desk.run("shell"), "!touch escaped"));

  test("arguments that are more than text are refused", async () => {
    for (const args of ["a\x1b[201~\r", "a\x1a", ...(profile.unsafeArguments ?? [])]) {
      await desk.refuses(() => desk.run("skill:audit", args), 400, "unsafe_text");
    }
  });

  test("a template that leads outside the repository is not sent", async () => {
    for (const name of ["pointing", "linked"]) await desk.refuses(() => desk.run(name), 404, "command_not_found");
    await desk.refuses(() => desk.run("read", "../secret.md"), 400, "unsafe_text");
    expect(JSON.stringify(desk.agent.model.requests)).not.toContain(SECRET);
  });

  test("neither a near miss nor an omitted built-in is typed", async () => {
    const spellings = profile.omitted.flatMap((name) => [name, `/${name.toUpperCase()}`]);
    for (const name of ["deploy", "prod", "deploy-prod ", "audi", `skill:${profile.omitted[0]}`, ...spellings]) {
      await desk.refuses(() => desk.run(name), 404, "command_not_found");
    }
  });

  test("a repeated Idempotency-Key is typed once", async () => {
    const send = () => desk.relay.post(`${desk.session}/prompt`, { text: "Only once" }, { "idempotency-key": "one" });
    const text = await desk.turn(async () => (await Promise.all([send(), send()]))[0], "Only once");
    expect(text.match(/Only once/g)).toHaveLength(1);

    const before = desk.writes();
    expect(await send()).toMatchObject({ status: 200, body: { replayed: true } });
    expect(desk.writes()).toBe(before);
    expect(lastAudited()).toMatchObject({ pane: desk.id, action: "prompt", outcome: "ok", replayed: true });
  });

  test("requests that come together arrive one by one", async () => {
    const people = ["Ada", "Bo", "Cy"];
    const since = desk.agent.model.requests.length;
    const replies = await Promise.all(people.map((who) => desk.run("greet", who)));
    expect(replies.map(({ status, body }) => body.detail ?? status)).toEqual([200, 200, 200]);
    const text = await desk.heard(since, ...people.map((who) => `WORKSPACE ${who} END`));
    expect(text).not.toMatch(/END *WORKSPACE/);
    await desk.finished();
  });

  test("a request whose device is revoked while it waits is never typed", async () => {
    const phone = await pair("phone");
    vi.stubEnv("SLASHWIRE_HOME", desk.computer.env.SLASHWIRE_HOME);
    onTestFinished(() => void vi.unstubAllEnvs());

    async function sendAndRevoke() {
      const releasePane = await lock(desk.id, new AbortController().signal);
      const reply = phone.post(`${desk.session}/prompt`, { text: "Too late" }, { "idempotency-key": "late" });
      // The host locks the request's key, and then waits for the pane.
      await expect.poll(() => readdirSync(join(desk.root, "state/locks")).length, PATIENCE).toBeGreaterThan(1);
      await desk.computer.json(["revoke", "phone"]);
      releasePane();
      await expect.poll(lastAudited, PATIENCE).toMatchObject({ device: "phone", outcome: "unauthorized" });
      return reply;
    }
    await desk.refuses(sendAndRevoke, 401, "unauthorized");
  });

  // This takes the whole deadline, and does not depend on the kind.
  test.runIf(kind === "claude" && multiplexer === "tmux")("a request that has expired is never typed", async () => {
    const before = desk.writes();
    desk.relay.child.kill("SIGSTOP");
    const reply = await desk.prompt("Too late").finally(() => desk.relay.child.kill("SIGCONT"));
    expect(reply).toMatchObject({ status: 504, body: { error: "deadline" } });
    await expect.poll(() => lastAudited().outcome, PATIENCE).toMatch(/deadline|link_lost/);
    expect(desk.writes()).toBe(before);
  });

  test("a list-only device, and a host that does not allow running, get 403", async () => {
    async function refusesAll(device, error) {
      const bodies = { command: { command: "greet" }, prompt: { text: "Hello" }, keys: { key: "esc" } };
      for (const [route, body] of Object.entries(bodies)) {
        await desk.refuses(() => device.post(`${desk.session}/${route}`, body), 403, error);
      }
    }
    await refusesAll(await pair("viewer", "--list-only"), "list_only");

    await desk.computer.run(["allow-run", "off"]);
    onTestFinished(() => desk.computer.run(["allow-run", "on"]));
    await refusesAll(desk.relay, "run_not_allowed");
  });

  test.runIf(multiplexer === "the Herdr double")("nothing is typed through a Herdr older than 0.8.2", async () => {
    desk.herdr.version = "0.8.1";
    onTestFinished(() => void Object.assign(desk.herdr, { version: "0.8.2" }));
    expect(await desk.refuses(() => desk.prompt("Hello"), 409, "pane_not_ready")).toContain("0.8.2");
  });
}
