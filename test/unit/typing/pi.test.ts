import { describe, expect, onTestFinished, test } from "vitest";
import { keysOf } from "../../../agent/kinds/pi/keys.ts";
import { readingOf } from "../../../agent/panes/status.ts";
import { bytesOf } from "../../../agent/screen/keys.ts";
import { parseRows } from "../../../agent/screen/rows.ts";
import { draftIn } from "../../../agent/typing/view.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { savedScreen } from "./screens.ts";

const RULE = "─".repeat(40);
const FOOTER = ["~/project", "0.0%/128k (auto)      mock"];
const CURSOR = "\x1b[7m \x1b[27m";
const CHOICE = ["", " → Yes", "   No", "", " ↑↓ navigate  enter select  esc cancel", ""];

const read = (...rows) => readingOf("pi", { ansi: rows.join("\n"), title: "" });
const framed = (...rows) => read(" Hello", "", RULE, ...rows, RULE, ...FOOTER);

describe.each([
  ["in colour", (name) => read(savedScreen("pi", name).ansi)],
  ["with no styling", (name) => read(...parseRows(savedScreen("pi", name).ansi).map(({ text }) => text))],
])("%s", (_, saved) => {
  test.each([
    ["permission", "Run it?", { id: "1", label: "Yes" }, 2],
    ["select", "Which one?", { id: "9", label: "Option 6" }, 10],
    ["select-wrapped", "Which one?", { id: "1", label: "Short" }, 10],
    ["input", "Your name?", { text: {} }, 1],
    ["text-editor", "Your story?", { text: {} }, 1],
    ["trust", "Project trust", { label: "Trust", description: "✓" }, 3],
    ["model", "Model", { label: "mock [mock] · default" }, 1],
    ["picker", "Settings", { label: "Auto-compact", description: "true" }, 10],
    ["settings-cut", "Settings", { id: "Auto-compact" }, 7],
    ["resume", "Resume Session", { label: "hello" }, 1],
    ["fork", "Fork from Message", { label: "hello" }, 1],
    ["tree", "Session Tree", { id: "3" }, 3],
  ])("%s is a question", (name, title, selected, count) => {
    const { question } = saved(name);
    expect([question.title, question.options.length]).toEqual([title, count]);
    expect(question.options.filter(({ hasCursor }) => hasCursor)).toMatchObject([selected]);
  });

  test.each(["tall-approval", "select-cut", "search"])("%s is a dialog whose choices cannot be read", (name) => {
    const { state, question } = saved(name);
    expect([state, question]).toEqual(["dialog", undefined]);
  });

  test.each([
    ["idle", { busy: false, lines: [""] }],
    ["popup", { popup: "settings" }],
    ["shell-running", { busy: true }],
    ["composer-cut", { busy: true, scrolled: true, lines: [..."cdefg"], queued: " Steering: q1\n Steering: q2\n" }],
  ])("%s is the composer", (name, expected) => {
    expect(saved(name)).toMatchObject({ state: "composer", ...expected });
  });
});

test.each([
  ["padding", ["   one", "     two"], "one\n  two"],
  ["a rule", ["one", "──────", ""], "one\n──────\n"],
  ["a key's name", ["first", "press enter to select"], "first\npress enter to select"],
  ["a quotation", ["> quoted", `→ so${CURSOR}`], "> quoted\n→ so"],
  ["a dialog's words", [...CHOICE, CURSOR], expect.stringContaining("→ Yes")],
])("a draft with %s is a draft", (_, rows, draft) => {
  expect(draftIn(framed(...rows))).toEqual(draft);
});

test("a command cannot pass for the options that it has pushed out of sight", () => {
  expect(read(" Hello", RULE, "", " Run it?", " rm -r .", ...CHOICE, FOOTER[0])).toMatchObject({
    state: "dialog",
    question: undefined,
  });
});

test("rules in the transcript cannot pass for the composer", () => {
  expect(read(RULE, "", RULE, ">", "", "→ Theme", "  Padding", "  Images", FOOTER[0]).state).toBe("dialog");
  expect(read(" Hi", RULE, "", RULE, "", "Snake", "Score: 1", ...FOOTER).state).not.toBe("composer");
});

test("an approval whose beginning has scrolled away says so", () => {
  expect(read(" echo 49", ...CHOICE, RULE, ...FOOTER).question).toMatchObject({
    text: "echo 49",
    call: { isCut: true },
  });
});

test("a countdown is no part of the title, and the hint names the key that confirms", () => {
  const rows = CHOICE.map((row) => row.replace("enter", "ctrl+y"));
  expect(framed("", " Go on? (5s)", ...rows).question).toMatchObject({ title: "Go on?", confirmKey: "ctrl+y" });
});

test("sessions are not offered while Enter would delete one", () => {
  const reading = framed("", "Resume Session", "Delete session? enter confirm", "", ">", "", "› hello    3 now", "");
  expect(reading).toMatchObject({ state: "dialog", question: undefined });
});

describe("keybindings.json", () => {
  function keysUnder(json) {
    const HOME = tempFolder(onTestFinished);
    writeFiles(HOME, { ".pi/agent/keybindings.json": { json } });
    return keysOf({ cwd: HOME, args: [], env: { HOME } });
  }

  test.each([
    [{}, "\r"],
    [{ "tui.input.submit": 7 }, "\r"],
    [{ submit: ["super+enter", "ctrl+s"] }, "\x13"],
    [{ "tui.input.submit": ["ctrl+o", "ctrl+enter"] }, "\x1b[13;5u"],
    [{ "tui.input.submit": "ctrl+j", "tui.input.newLine": "enter" }, "\x1b[106;5u"],
    [{ "tui.input.newLine": "enter" }, "\x1b[13;3u"],
  ])("%j submits with %j", (json, bytes) => {
    const { submit, obstacle } = keysUnder(json);
    expect([bytesOf(submit), obstacle]).toEqual([bytes, undefined]);
  });

  test.each([
    [{ "tui.input.submit": "super+enter", "app.message.followUp": [] }, "tui.input.submit"],
    [{ "tui.editor.deleteCharBackward": "ctrl+h" }, "Backspace"],
  ])("%j is an obstacle", (json, reason) => {
    expect(keysUnder(json).obstacle).toContain(reason);
  });
});
