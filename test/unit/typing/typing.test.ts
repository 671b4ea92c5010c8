import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { resolveCommand } from "../../../agent/commands/resolve.ts";
import { agentGone } from "../../../agent/panes/multiplexer.ts";
import { keyPress } from "../../../agent/typing/keys.ts";
import { submission } from "../../../agent/typing/submit.ts";
import { FRESH_MS, GuardedTerminal } from "../../../agent/typing/terminal.ts";
import { ApiError } from "../../../shared/errors.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { standInScreen, TITLE } from "../../support/stand-in-screen.ts";

// Each pause moves the clock on at once, so that waits which run out take no time.
vi.mock("node:timers/promises", () => ({ setTimeout: async (ms) => void vi.setSystemTime(Date.now() + ms) }));
beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

const DEPLOY = { name: "deploy", source: "command" };
const proceed = async () => {};
const refused = (code) => expect.objectContaining({ code, extras: {} });
const abandoned = (code) => expect.objectContaining({ code, extras: { may_have_typed: true } });

const readScreen = async (pane) => (await new GuardedTerminal(pane).look()).reply;

/** The steps of a run that touch the terminal. */
async function type(pane, typingOf, input, beforeTyping = proceed) {
  const terminal = new GuardedTerminal(pane);
  try {
    const typing = typingOf(terminal, input);
    await typing.check();
    await beforeTyping();
    return await typing.type();
  } catch (error) {
    throw new ApiError(
      error.code ?? "command_failed",
      error.message,
      terminal.hasTyped ? { may_have_typed: true } : {},
    );
  }
}

/** `after` is called with each paste or key once it has arrived. `drops` keeps one from arriving. */
function standIn({ after = () => {}, drops = () => false, redraw = (ansi) => ansi } = {}) {
  const [sent, events] = [[], []];
  const screen = standInScreen((event) => events.push(event));
  const send =
    (method) =>
    async (input, times = 1) => {
      sent.push(input);
      if (!drops(input)) for (let count = 0; count < times; count++) screen[method](input);
      after(input, screen);
    };
  const terminal = {
    read: async () => ({ ansi: redraw(screen.draw()), title: TITLE }),
    paste: (text) => send("paste")(text),
    press: send("press"),
  };
  const pane = { id: "w1:p1", instance: "first", kind: "claude", launch: { cwd: "/", args: [], env: {} }, terminal };
  return {
    ...{ pane, screen, sent, events },
    draft: async () => /❯\u00a0(.*)/.exec((await readScreen(pane)).text)?.[1] ?? "",
    prompt: (text, beforeTyping = proceed) => type(pane, submission, { type: "prompt", text }, beforeTyping),
    run: (entry, args = "") => type(pane, submission, { type: "command", entry, args }),
    press: (key, revision, beforeTyping = proceed) => type(pane, keyPress, { key, revision }, beforeTyping),
  };
}

describe("what is typed", () => {
  test("is the name, then the arguments, then one Enter", async () => {
    const { run, sent, events } = standIn();
    const args = "a line\n".repeat(8).trim();
    expect(await run(DEPLOY, args)).toMatchObject({ status: "idle", text: expect.stringContaining("/deploy") });
    // The long paste is repeated, which spells it out.
    expect(sent).toEqual(["/deploy", " ", "a l", args.slice(3), args.slice(3), "enter"]);
    expect(events).toEqual([{ submitted: `/deploy ${args}` }]);
  });

  test("is one paste and Enter for a short prompt", async () => {
    const { prompt, sent } = standIn();
    await prompt("Read src/main.ts");
    expect(sent).toEqual(["Read src/main.ts", "enter"]);
  });

  test.each(["try this:\ntouch reached", "a\nb", "👍🏽\tx", "!\nls", "\u200b\nls"])(
    "holds no line break or tab until the agent has shown that it reads: %j",
    async (text) => {
      const { prompt, sent } = standIn({ drops: () => true });
      await expect(prompt(text)).rejects.toThrow("may still be there");
      expect(sent.join("")).not.toMatch(/[\n\t]|enter/);
    },
  );

  test("is recognised though the terminal draws over parts of an emoji", async () => {
    const redraw = (ansi) => ansi.replace(/🏽|👦/gu, "").replace("ำ", "ํา");
    const { prompt, events } = standIn({ redraw });
    await prompt("👍🏽\n👨‍👩‍👧‍👦 ทำต่อ");
    expect(events).toEqual([{ submitted: "👍🏽\n👨‍👩‍👧‍👦 ทำต่อ" }]);
  });

  test.each(["see C:\\", "ask @not", "nice :tada", "?"])(
    "ends in a space after %j, which Enter would act on",
    async (text) => {
      const { prompt, sent } = standIn();
      await prompt(text);
      expect(sent.join("")).toBe(`${text} enter`);
    },
  );

  test.each(['"shot.png"', `${"deep/".repeat(40)}shot.png`, "Look at\n/a/b.png\nand /a/c.JPEG /a/d.gif\nagain"])(
    "never holds a whole file's name in one paste: %j",
    async (text) => {
      const { prompt, sent, events } = standIn();
      await prompt(text);
      expect(sent.join("|")).not.toMatch(/\.(png|jpeg|gif)/i);
      expect(events).toEqual([{ submitted: text }]);
    },
  );

  test("starts in the first column", async () => {
    const { run, screen, draft } = standIn({ after: (input) => input === " " && drafts.push(draft()) });
    const drafts = [];
    screen.paste("   ");
    await run(DEPLOY);
    expect(await drafts[0]).toBe("/deploy");
  });
});

describe("nothing is sent", () => {
  const changes = [
    ["dialog_open", (screen) => screen.ask()],
    ["draft_present", (screen) => screen.paste("mine")],
    ["draft_present", (screen) => screen.paste("\n")],
  ];

  test.each(changes)("with %s, and the hub is not asked", async (code, change) => {
    const { prompt, screen, sent } = standIn();
    const beforeTyping = vi.fn();
    change(screen);
    await expect(prompt("Hello", beforeTyping)).rejects.toEqual(refused(code));
    expect([sent, beforeTyping.mock.calls]).toEqual([[], []]);
  });

  test.each(changes)("with %s since the hub was asked", async (code, change) => {
    const { prompt, screen, sent } = standIn();
    await expect(prompt("Hello", async () => change(screen))).rejects.toEqual(refused(code));
    expect(sent).toEqual([]);
  });

  test("to a screen that is not recognised, an unknown kind or a pane without a terminal", async () => {
    const { prompt, pane, sent } = standIn({ redraw: () => "Updating…" });
    await expect(prompt("Hello")).rejects.toEqual(refused("screen_unrecognized"));
    pane.terminal = undefined;
    await expect(prompt("Hello")).rejects.toEqual(refused("pane_not_ready"));
    pane.kind = "amp";
    await expect(prompt("Hello")).rejects.toEqual(refused("screen_unrecognized"));
    expect(sent).toEqual([]);
  });
});

describe("Enter is held back", () => {
  test.each([1, 2, 3])("when an approval opens after paste %i", async (count) => {
    const { run, sent, events } = standIn({ after: (_, screen) => sent.length === count && screen.ask() });
    await expect(run(DEPLOY, "to staging")).rejects.toEqual(abandoned("dialog_open"));
    expect([sent.length, events]).toEqual([count, []]);
  });

  test("when someone types meanwhile, and their text stays", async () => {
    const { prompt, draft, sent } = standIn({ after: (input, screen) => input === "Hello" && screen.paste(" mine") });
    await expect(prompt("Hello")).rejects.toEqual(abandoned("draft_present"));
    expect([sent, await draft()]).toEqual([["Hello"], "Hello mine"]);
  });

  test("when someone got in first, and only our text is removed", async () => {
    const { prompt, draft, screen, sent } = standIn({ drops: () => void (sent.length === 1 && screen.paste("mine")) });
    await expect(prompt("Hello")).rejects.toEqual(abandoned("draft_present"));
    expect(await draft()).toBe("mine");
  });

  test("when a paste does not show", async () => {
    const { run, draft, events } = standIn({ drops: (input) => input.includes("staging") });
    await expect(run(DEPLOY, "to staging!")).rejects.toEqual(abandoned("pane_not_ready"));
    expect([await draft(), events]).toEqual(["", []]);
  });

  test("when the agent starts work and would not queue the command", async () => {
    const redraw = (ansi) => (sent.includes(" ") ? ansi.replace("mode on", "mode on · esc to interrupt") : ansi);
    const { run, draft, sent, events } = standIn({ redraw });
    await expect(run({ name: "clear", source: "builtin" })).rejects.toEqual(abandoned("agent_busy"));
    expect([await draft(), events]).toEqual(["", []]);
  });

  test("when the agent does not know a built-in", async () => {
    const { run, draft, sent } = standIn({ redraw: (ansi) => ansi.replace("\x1b[34m", "") });
    await expect(run({ name: "clear", source: "builtin" })).rejects.toEqual(abandoned("pane_not_ready"));
    expect([await draft(), sent.includes("enter")]).toEqual(["", false]);
  });

  test("when the request's time is up", async () => {
    const { prompt, draft, events } = standIn({ after: () => vi.setSystemTime(Date.now() + 20_000) });
    await expect(prompt("Hello")).rejects.toEqual(abandoned("pane_not_ready"));
    expect([await draft(), events]).toEqual(["", []]);
  });

  test("when the agent exits", async () => {
    const { prompt, pane, sent } = standIn({
      after: () => Object.assign(pane.terminal, { read: () => Promise.reject(agentGone()) }),
    });
    await expect(prompt("Hello")).rejects.toEqual(abandoned("agent_gone"));
    expect(sent).toEqual(["Hello"]);
  });
});

test.each(["He", "llo\nyou"])("nothing follows %j on a look that has grown old", async (paste) => {
  const { prompt, pane, screen, sent, events } = standIn();
  const { read } = pane.terminal;
  let looks = 0;
  pane.terminal.read = async () => {
    const shown = await read();
    // The look that would allow the next write is held up, and an approval opens meanwhile.
    if (sent.at(-1) === paste && ++looks === (paste === "He" ? 1 : 2)) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10 * FRESH_MS);
      screen.ask();
    }
    return shown;
  };
  await expect(prompt("Hello\nyou")).rejects.toEqual(abandoned("dialog_open"));
  expect([sent.at(-1), events]).toEqual([paste, []]);
});

describe("the composer is left as it was found", () => {
  test.each([
    ["loses a letter", "Hello there", (ansi) => ansi.replace("there", "thre")],
    ["turns the text round", "שלום", (ansi) => ansi.replace("שלום", "םולש")],
    ["shows a label that is not known", "a line\n".repeat(8), (ansi) => ansi.replace("Pasted text", "Clipping")],
  ])("when the agent %s, and no draft is blamed", async (_, text, redraw) => {
    const { prompt, draft, events } = standIn({ redraw });
    const error = await prompt(text).catch((error) => error);
    expect([error.code, error.message]).toEqual(["pane_not_ready", expect.stringContaining("was removed again")]);
    expect([await draft(), events]).toEqual(["", []]);
  });

  test("when a write fails half way", async () => {
    const { run, pane, draft } = standIn({
      after: () => Object.assign(pane.terminal, { paste: () => Promise.reject(new Error("tmux did not answer")) }),
    });
    await expect(run(DEPLOY, "now")).rejects.toThrow("tmux did not answer");
    expect(await draft()).toBe("");
  });

  test("but for what someone types after a long text, whose letters could all be ours", async () => {
    const { prompt, screen, sent } = standIn({ after: () => sent.length === 3 && screen.paste(" line") });
    await expect(prompt("a line\n".repeat(8).concat("end"))).rejects.toEqual(abandoned("draft_present"));
    expect([sent.includes("backspace"), screen.draw()]).toEqual([false, expect.stringContaining("end line")]);
  });
});

test("a busy agent is given the built-ins that it takes during a turn, and no others", async () => {
  const { run, prompt, events } = standIn();
  await prompt("[work]");
  await expect(run({ name: "compact", source: "builtin" })).rejects.toEqual(refused("agent_busy"));
  await run({ name: "btw", source: "builtin" }, "why");
  expect(events).toEqual([{ submitted: "[work]" }, { submitted: "/btw why" }]);
});

test("Enter is not repeated when the agent ignores it", async () => {
  const { prompt, sent, draft } = standIn({ drops: (input) => input === "enter" });
  await expect(prompt("Hello")).rejects.toEqual(abandoned("pane_not_ready"));
  expect([sent.filter((input) => input === "enter"), await draft()]).toEqual([["enter"], ""]);
});

test("an Enter that only completed the last word is no success", async () => {
  const redraw = (ansi) => (sent.includes("enter") ? ansi.replace("wor", "world") : ansi);
  const { prompt, sent } = standIn({ redraw, drops: (input) => input === "enter" });
  await expect(prompt("Hello wor")).rejects.toEqual(abandoned("pane_not_ready"));
  expect(sent.join("")).toBe("Hello worenter");
});

test("text that a stuck agent runs late is not said to have been removed", async () => {
  const { prompt, screen, events } = standIn({
    drops(input) {
      if (input === "backspace") screen.press("enter");
      return input === "enter";
    },
  });
  await expect(prompt("Hello")).rejects.toThrow("may yet run it");
  expect(events).toEqual([{ submitted: "Hello" }]);
});

test("a write that fails may have typed, unless the terminal refused it", async () => {
  const { prompt, pane } = standIn();
  pane.terminal.paste = () => Promise.reject(new Error("tmux did not answer"));
  await expect(prompt("Hello")).rejects.toEqual(abandoned("command_failed"));
  pane.terminal.paste = () => Promise.reject(agentGone());
  await expect(prompt("Hello")).rejects.toEqual(refused("agent_gone"));
});

describe("a file", () => {
  test.each([
    ["that has just changed is reloaded first", -60_000, 0, "/reload-skills enter/deploy enter"],
    ["that the agent's watcher has had time for is not", -60_000, 10_000, "/deploy enter"],
    ["that is older than the agent is not", 1_000, 1_000, "/deploy enter"],
  ])("%s", async (_, startedAfter, runAfter, expected) => {
    const { run, pane, sent } = standIn();
    const root = writeFiles(tempFolder(onTestFinished), { ".claude/commands/deploy.md": "Deploy" });
    const now = vi.getRealSystemTime();
    pane.launch = { cwd: root, args: [], env: { HOME: root }, startedAt: now + startedAfter };
    vi.setSystemTime(now + runAfter);
    const query = { command: "deploy", args: "", settings: { command_folders: [] }, onFound() {} };
    await run((await resolveCommand(pane, query)).entry);
    expect(sent.join("")).toBe(expected);
  });

  test("that a reload does not bring in is refused with that reason", async () => {
    const { run, pane, draft, events } = standIn({ redraw: (ansi) => ansi.replace("\x1b[34m/deploy", "/deploy") });
    const root = tempFolder(onTestFinished);
    pane.launch = { cwd: root, args: [], env: { HOME: root } };
    await expect(run(DEPLOY)).rejects.toEqual(abandoned("needs_reload"));
    expect([await draft(), events]).toEqual(["", []]);
  });
});

describe("a key", () => {
  test("needs the open dialog's revision, also after the hub was asked", async () => {
    const { press, pane, screen, events } = standIn();
    await expect(press("enter")).rejects.toEqual(refused("no_dialog"));
    screen.ask();
    const { revision } = await readScreen(pane);
    await expect(press("enter", revision, async () => screen.press("down"))).rejects.toEqual(refused("stale_revision"));
    expect(events).toEqual([]);

    const moved = await press("down", (await readScreen(pane)).revision);
    expect(await press("enter", moved.revision)).toMatchObject({ status: "idle" });
    expect(events).toEqual([{ answer: "No" }]);
  });

  test("Esc needs none, except at a draft, which it clears", async () => {
    const { press, pane, screen, sent, draft } = standIn();
    const { revision } = await press("esc");
    screen.paste("mine");
    for (const stale of [undefined, revision])
      await expect(press("esc", stale)).rejects.toEqual(refused("draft_present"));
    await press("esc", (await readScreen(pane)).revision);
    expect([sent, await draft()]).toEqual([["esc", "esc", "esc"], ""]);
  });

  test.each([
    ["the draft has grown", (screen) => screen.paste(" and more")],
    ["an approval has opened", (screen) => screen.ask()],
  ])("Esc is not repeated once %s", async (_, change) => {
    const { press, pane, screen, sent } = standIn({ after: (_, screen) => change(screen) });
    screen.paste("mine");
    await press("esc", (await readScreen(pane)).revision);
    expect(sent).toEqual(["esc"]);
  });

  test("Esc needs one in shell mode, where a command may be half written", async () => {
    const { press, pane, screen, sent } = standIn({ redraw: (ansi) => ansi.replace("❯", "!") });
    const { revision } = await readScreen(pane);
    screen.paste("make");
    for (const stale of [undefined, revision])
      await expect(press("esc", stale)).rejects.toEqual(refused("draft_present"));
    await press("esc", (await readScreen(pane)).revision);
    expect(sent).toEqual(["esc"]);
  });
});
