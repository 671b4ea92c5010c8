import { describe, expect, test } from "vitest";
import { checkMultiplexers } from "../../../agent/setup/doctor/multiplexers.ts";
import { isOlder } from "../../../agent/system/programs.ts";
import { desk, refusal } from "./desk.ts";

/** Each starts a session whose first pane runs `kind`, or a shell, and returns how to stop it. */
const MULTIPLEXERS = {
  async "tmux:0"(place, session, kind = undefined) {
    const server = place.tmux(session);
    await (kind ? place.agent(kind, { server }) : server.open());
    return server.kill;
  },
  async "w1:p1"(place, session, kind = undefined) {
    const herdr = await place.herdr({ session, penalty: false });
    herdr.addPane({ agent: kind });
    return herdr.stop;
  },
};

describe.each(Object.entries(MULTIPLEXERS))("ids such as %s", (id, startSession) => {
  function sessions() {
    const place = desk();
    const outcome = (text, purpose) =>
      place.panes.find(text, purpose).then(
        (pane) => `${pane.id} ${pane.kind}`,
        (error) => error.code,
      );
    const answers = async (text) => ({ list: await outcome(text, "list"), run: await outcome(text, "run") });
    return { ...place, start: (...args) => startSession(place, ...args), answers };
  }
  const both = (answer) => ({ list: answer, run: answer });
  const listOnly = (list) => ({ list, run: "pane_not_found" });

  test("a prefix picks the session, and an unknown one is stripped only for a listing", async () => {
    const { start, answers, ids } = sessions();
    await start("default", "claude");
    await start("work", "codex");

    expect(await answers(id)).toEqual(both(`${id} claude`));
    expect(await answers(`default/${id}`)).toEqual(both(`${id} claude`));
    expect(await answers(`work/${id}`)).toEqual(both(`work/${id} codex`));
    expect(await answers(`acme/${id}`)).toEqual(listOnly(`${id} claude`));
    expect(await answers(`../${id}`)).toEqual(listOnly(`${id} claude`));
    expect(await answers(`work/${id.replace(/\d$/, "7")}`)).toEqual(both("pane_not_found"));
    expect(await ids()).toEqual([id, `work/${id}`]);
  });

  test("a stopped session's prefix is not stripped", async () => {
    const { start, answers, ids } = sessions();
    await start("default", "claude");
    await (await start("work", "codex"))();
    expect(await answers(`work/${id}`)).toEqual(both("pane_not_found"));
    expect(await ids()).toEqual([id]);
  });

  test("while the default session runs, no other is tried", async () => {
    const { start, answers } = sessions();
    await start("default");
    await start("work", "codex");
    expect(await answers(id)).toEqual(both("not_an_agent"));
  });

  test("without the default session, a listing uses the only one that has the id", async () => {
    const { start, answers, panes } = sessions();
    expect(await answers(id)).toEqual(both("pane_not_found"));
    await start("work", "codex");
    expect(await answers(id)).toEqual(listOnly(`work/${id} codex`));
    await (await start("default", "claude"))();
    expect(await answers(`acme/${id}`)).toEqual(listOnly(`work/${id} codex`));
    expect(await answers(`default/${id}`)).toEqual(both("pane_not_found"));

    await start("plain");
    await expect(panes.find(id, "list")).rejects.toMatchObject(refusal("pane_not_found", `plain/${id}, work/${id}`));
  });
});

test.each([
  "",
  "-t",
  "%0",
  "tmux:",
  "tmux:%0",
  "tmux:-1",
  "tmux:00",
  "tmux:0;",
  "tmux:0.0",
  "tmux:{last}",
  "/tmux:0",
  "a/b/tmux:0",
  "work/",
  "w1:p1\n",
  "w1:p1:p2",
])("the malformed id %j is refused before any session is asked", async (id) => {
  const { panes, herdr } = desk();
  const double = await herdr();
  await expect(panes.find(id, "list")).rejects.toMatchObject(refusal("pane_not_found", "not a pane id"));
  expect(double.requests).toEqual([]);
});

test("`here` is the given folder under the host's variables, with no terminal", async () => {
  const { env, panes } = desk({ here: { kind: "claude", cwd: "/app" }, variables: { ANTHROPIC_API_KEY: "made up" } });
  const launch = { cwd: "/app", args: [], env: expect.objectContaining({ HOME: env.HOME }) };

  const pane = await panes.find("here", "run");

  expect(pane).toEqual({ id: "here", instance: "here", label: "here", kind: "claude", launch });
  expect(pane.launch.env).not.toHaveProperty("ANTHROPIC_API_KEY");
  expect(await panes.find("acme/here", "list")).toEqual(pane);
  await expect(panes.find("acme/here", "run")).rejects.toMatchObject(refusal("pane_not_found"));
  expect(await panes.list()).toMatchObject([{ pane: "here", agent_kind: "claude", cwd: "/app", status: "unknown" }]);
});

test("`here` exists only when it is asked for", async () => {
  const { panes } = desk();
  await expect(panes.find("here", "list")).rejects.toMatchObject(refusal("pane_not_found", "slashwire local"));
  expect(await panes.list()).toEqual([]);
});

test("the check names the running sessions, and each problem with its fix", async () => {
  const { host, tmux, herdr } = desk();
  tmux("empty");
  tmux("stopped").kill();
  await herdr({ version: "0.7.5" });
  await herdr({ session: "stuck", stuck: true });

  expect(await checkMultiplexers({ env: host })).toEqual([
    {
      subject: "Herdr",
      state: "fail",
      detail: expect.stringContaining("0.7.5"),
      fix: expect.stringContaining("0.8.2"),
    },
    {
      subject: "Herdr",
      state: "fail",
      detail: expect.stringMatching(/"stuck".*did not answer/),
      fix: "Restart the session.",
    },
    { subject: "tmux", state: "ok", detail: expect.stringMatching(/^Version \d\.\d.* Running sessions: empty\.$/) },
  ]);
});

test.each([
  ["0.8.1", "0.8.2", true],
  ["0.8", "0.8.2", true],
  ["0.8.2", "0.8.2", false],
  ["0.10.0-beta.1", "0.8.2", false],
  ["3.1c", "3.2", true],
  ["next-3.6", "3.2", false],
  ["master", "3.2", false],
])("%s is older than %s: %s", (version, than, older) => {
  expect(isOlder(version, than)).toBe(older);
});
