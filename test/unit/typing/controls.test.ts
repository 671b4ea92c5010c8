// Answers, stops and drafts, against a stand-in for Claude Code at which the desk can act between any two keys.
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { claude } from "../../../agent/kinds/claude/index.ts";
import { offersStop } from "../../../worker/web/pane/use-feed.ts";
import { refusal, testHost } from "../run/host.ts";
import { savedScreen } from "./screens.ts";

function openHost() {
  const host = testHost();
  const call = (route, request = {}) => host.handlers[route]({ pane: "w1:p1", ...request }, host.call());
  const onSeen = async (route, request) => call(route, { revision: (await call("screen")).revision, ...request });

  /** Has the desk act just after each of our keys. */
  function afterEachKey(act) {
    const { press } = host.pane.terminal;
    host.pane.terminal.press = async (key, times) => {
      await press(key, times);
      act(key);
    };
  }
  return { ...host, call, onSeen, afterEachKey };
}

describe("a question", () => {
  test("is read, and answered with the option that was named", async () => {
    const { screen, call, onSeen, answers } = openHost();
    screen.ask();
    const { question } = await call("screen");
    expect(question).toMatchObject({
      title: "Bash command",
      text: expect.stringContaining("touch approved"),
      multiple: false,
    });
    expect(question.options.map(({ label, selected }) => [label, selected])).toEqual([
      ["Yes", true],
      ["Yes, and don't ask again", false],
      ["No", false],
    ]);
    expect(await onSeen("answer", { options: [question.options[2].id] })).toMatchObject({
      status: "idle",
      question: undefined,
    });
    expect(answers).toEqual(["No"]);
  });

  test.each([
    ["Bash", true],
    ["Agent", false],
    ["task", false],
    ["invoke_agent", false],
  ])("has its text from a running call of %s that quotes it: %s", async (name, isFromRecord) => {
    const { pane, call } = openHost();
    pane.terminal.read = async () => savedScreen("claude", "permission");
    const shown = (await call("screen")).question.text;
    const input = `Never do this: ${shown}`;
    const conversation = { messages: () => [{ id: "1", name, state: "running" }], whole: () => ({ input }) };
    const open = vi.spyOn(claude.record, "open").mockReturnValue({ conversation });
    onTestFinished(() => open.mockRestore());
    expect((await call("screen")).question.text).toBe(isFromRecord ? input : shown);
  });

  test.each(["up", "down"])("gets no other answer when the desk presses %s meanwhile", async (key) => {
    const { screen, onSeen, answers, afterEachKey } = openHost();
    screen.ask();
    let presses = 0;
    afterEachKey(() => ++presses === 2 && setTimeout(() => screen.press(key), 30));
    const outcome = await onSeen("answer", { options: ["3"] }).catch(({ code }) => code);
    expect(answers).toEqual(outcome === "stale_revision" ? [] : ["No"]);
  });

  test.each([
    ["stale_revision", { options: ["1"], revision: "old" }],
    ["bad_request", { options: ["9"] }],
    ["bad_request", { options: ["1", "2"] }],
    ["bad_request", { options: ["2"], text: "words" }],
    ["unsafe_text", { options: ["3"], text: "\x1b[201~" }],
  ])("is refused with %s for %j, and nothing is pressed", async (code, request) => {
    const { screen, onSeen, sent } = openHost();
    screen.ask();
    await expect(onSeen("answer", request)).rejects.toEqual(refusal(code, { extras: {} }));
    expect(sent).toEqual([]);
  });
});

describe("an approval whose call the record has", () => {
  function asking(input, shown = "touch approved") {
    const host = openHost();
    const call = { id: "1", role: "tool", name: "Bash", text: "", state: "running", input };
    const conversation = { id: "one", messages: () => [call], whole: () => call };
    const open = vi.spyOn(claude.record, "open").mockReturnValue({ conversation });
    onTestFinished(() => open.mockRestore());
    host.screen.ask();
    const draw = () => host.screen.draw().replace(" touch approved\n", `${"╌".repeat(120)}\n ${shown}\n`);
    host.pane.terminal.read = async () => ({ ansi: draw(), title: "" });
    return { ...host, recorded: call };
  }

  test("is not answered once another that is drawn alike has taken its place", async () => {
    const { call, recorded, sent, answers, onSeen } = asking("touch approved 1");
    const { revision, question } = await call("screen");
    expect(question.text).toBe("touch approved 1");
    recorded.input = "touch approved 2";
    await expect(call("answer", { revision, options: ["1"] })).rejects.toEqual(refusal("stale_revision"));
    await expect(call("pressKey", { revision, key: "enter" })).rejects.toEqual(refusal("stale_revision"));
    expect(sent).toEqual([]);
    await onSeen("answer", { options: ["1"] });
    expect(answers).toEqual(["Yes"]);
  });

  test("never says less than the screen", async () => {
    const { call } = asking("touch approved", "touch approved\n rm -r x");
    expect((await call("screen")).question).toMatchObject({
      text: "touch approved",
      notes: expect.stringContaining("rm -r x"),
    });
  });
});

describe("a stop", () => {
  test("presses nothing at an idle prompt", async () => {
    const { call, sent } = openHost();
    expect([(await call("interrupt")).status, sent]).toEqual(["idle", []]);
  });

  test("is offered by the page at an idle prompt once a view, such as a subagent's, has refused a send", () => {
    const failures = [undefined, { code: "unsafe_text" }, { code: "pane_not_ready" }];
    expect(failures.map((failure) => offersStop({ status: "idle" }, failure))).toEqual([false, false, true]);
  });

  test("takes out what the agent put back, and returns it", async () => {
    const { call, prompt, screen, afterEachKey } = openHost();
    await prompt("[work] on this");
    afterEachKey((key) => key === "esc" && screen.paste("[work] on this"));
    expect(await call("interrupt")).toMatchObject({ status: "idle", returned: "[work] on this", draft: undefined });
  });

  test("keeps a draft from the desk", async () => {
    const { call, prompt, screen } = openHost();
    await prompt("[work]");
    screen.paste("mine");
    expect(await call("interrupt")).toMatchObject({ status: "idle", returned: undefined, draft: "mine" });
  });
});

describe("a draft", () => {
  test("is shown, and is returned whole when it is discarded", async () => {
    const { call, onSeen, screen, submitted } = openHost();
    screen.paste("two\nlines");
    expect((await call("screen")).draft).toBe("two\nlines");
    expect(await onSeen("draft", { action: "discard" })).toMatchObject({ returned: "two\nlines", draft: undefined });
    expect(submitted).toEqual([]);
  });

  test("is sent only as it was seen", async () => {
    const { call, onSeen, screen, submitted } = openHost();
    screen.paste("mine");
    const { revision } = await call("screen");
    screen.paste(" and more");
    for (const action of ["send", "discard"]) {
      await expect(call("draft", { revision, action })).rejects.toEqual(refusal("stale_revision", { extras: {} }));
    }
    await onSeen("draft", { action: "send" });
    expect(submitted).toEqual(["mine and more"]);
  });

  test("stops being discarded when the desk types on, and what it held is told", async () => {
    const { call, onSeen, screen, afterEachKey } = openHost();
    screen.paste("first");
    afterEachKey(() => screen.paste("NEW"));
    await expect(onSeen("draft", { action: "discard" })).rejects.toMatchObject({ extras: { returned: "first" } });
    expect((await call("screen")).draft).toBe("NEW");
  });
});

test("a styled screen has runs of colour", async () => {
  const { call, pane } = openHost();
  pane.terminal.read = async () => ({ ansi: "a\x1b[1;31mbc\x1b[0;38;5;208;48;2;0;16;255md\x1b[0;7;92me", title: "" });
  expect((await call("screen", { styled: "true" })).rows).toEqual([
    [
      { text: "a" },
      { text: "bc", color: 1, bold: true },
      { text: "d", color: 208, background: "#0010ff" },
      { text: "e", color: 10, inverse: true },
    ],
  ]);
});

test("a draft whose beginning is out of sight is not sent", async () => {
  const { onSeen, pane, sent } = openHost();
  const rule = "─".repeat(40);
  pane.terminal.read = async () => ({
    ansi: `─── ↑ 3 more ${rule}\n  rm -r build\n${rule}\n  ? for shortcuts`,
    title: "",
  });
  await expect(onSeen("draft", { action: "send" })).rejects.toThrow("out of sight");
  expect(sent).toEqual([]);
});
