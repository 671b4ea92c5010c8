import { expect, onTestFinished, test } from "vitest";
import { keysOf } from "../../../agent/kinds/gemini/keys.ts";
import { tui } from "../../../agent/kinds/gemini/tui.ts";
import { readingOf } from "../../../agent/panes/status.ts";
import { textOf } from "../../../agent/screen/frame.ts";
import { parseRows } from "../../../agent/screen/rows.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { savedScreen } from "./screens.ts";

const plain = (name) => textOf(parseRows(savedScreen("gemini", name).ansi));
/** With no style, cursor or title to go by. */
const read = (ansi) => readingOf("gemini", { ansi, title: "" });

test.each([
  ["idle", { lines: [], busy: false, mode: "default" }],
  ["draft", { lines: ["my draft"] }],
  ["busy", { lines: [], busy: true }],
  ["no-colour-popup", { lines: ["/mo"], popup: "model" }],
  ["spoken-idle", { lines: [], mode: "default" }],
  ["spoken-popup", { lines: ["/mo"], popup: "model" }],
  ["spoken-plan-mode", { lines: [], mode: "plan" }],
  ["spoken-choice", { state: "dialog", question: undefined }],
  ["spoken-command", { question: { options: [{ hasCursor: true }, {}, {}] } }],
  ["no-colour-command", { question: { text: expect.stringMatching(/^touch.*two$/s), call: { isCut: false } } }],
  ["no-colour-write", { question: { title: "Apply this change?", call: { isCut: true } } }],
  ["no-colour-choice", { question: { options: [{ label: "Red", description: "Warm" }, {}, { text: {} }] } }],
  ["no-colour-field", { question: { text: "Which colour?", field: { lines: ["teal"] } } }],
  ["no-colour-several", { question: { options: [{ shortcut: "ctrl+o" }] } }],
  ["no-colour-review", { question: { options: [{ label: "Submit" }] } }],
])("the %s screen is read by its text alone", (name, expected) => {
  expect(read(plain(name))).toMatchObject(expected);
});

test("a popup that has pushed the composer out of the pane is no empty composer", () => {
  const rows = [" rewind           Jump back to a…", " ▼", " (1/16)", " workspace (/directory)", " /project"];
  expect(read(rows.join("\n"))).toEqual({ state: "unrecognized", isBehindPopup: true });
  expect(read(["✦ Step", ...rows].join("\n"))).toEqual({ state: "unrecognized" });
});

test("an approval that is out of sight above the composer is a dialog all the same", () => {
  const rows = ["─".repeat(60), " Shift+Tab to accept edits", "▄".repeat(60), " >   Type your message", "▀".repeat(60)];
  const under = (row) => read([row, ...rows].join("\n")).state;
  expect(under("Tip: Waiting for user confirmation...")).toBe("dialog");
  expect(under("  Tip: Waiting for user confirmation...")).toBe("composer");
});

test("a composer whose edges are blank rows is read", () => {
  expect(read(plain("draft").replace(/^[▄▀]+$/gm, ""))).toMatchObject({ lines: ["my draft"], mode: "default" });
});

test("with the details hidden and no cursor, the composer is known by the popup over it", () => {
  const rule = "─".repeat(36);
  const under = (...rows) => read(["✦ Done.", "", ...rows, rule, " > /review-the-open-changes", rule].join("\n"));
  expect(under(" review-the-open-c   Custom comm…", " hanges")).toMatchObject({ popup: "review-the-open-changes" });
  expect(under(" something else")).toEqual({ state: "unrecognized" });
});

test("a message is no composer, though it is last on the screen", () => {
  const screen = plain("busy");
  expect(read(screen.slice(0, screen.search(/^.*Thinking/m)))).toEqual({ state: "unrecognized" });
  expect(read(screen.slice(0, screen.search(/^.*accept edits/m)))).toEqual({ state: "unrecognized" });
});

test("for a screen reader, a command cannot pass for the composer", () => {
  const imitation = "Shift+Tab to accept edits\n>    Type your message or @path/to/file";
  expect(read(plain("spoken-command").replaceAll("echo two", imitation)).state).toBe("dialog");
});

test("for a screen reader, the composer is read with the details hidden, but not in an answer", () => {
  expect(read(plain("spoken-idle").replace(/^Shift.*\n/m, ""))).toMatchObject({ lines: [] });
  expect(read(`${plain("spoken-idle")}\nUser:  /settings`)).toEqual({ state: "unrecognized" });
});

test("a command's own numbered lines are no options", () => {
  const { question } = read(plain("no-colour-command").replace("echo two   ", "● 1. Cancel"));
  expect(question.options.map(({ label }) => label)[0]).toBe("Allow once");
});

test("only a name that is a file's path would be attached", () => {
  const folder = tempFolder(onTestFinished);
  writeFiles(folder, { init: "" });
  const isAttached = (path) => tui.attachesName({ name: path.slice(1), source: "builtin" });
  expect([`${folder}/init`, folder, `${folder}/missing`].map(isAttached)).toEqual([true, false, false]);
});

const unbind = (command, key) => ({ command: `-${command}`, key });
test.each([
  [[], { submit: "enter", nextMode: "shift+tab" }],
  [[unbind("input.submit", "Enter"), { command: "input.submit", keys: ["cmd+s", "ctrl+q"] }], { submit: "ctrl+q" }],
  [[unbind("input.submit", "enter"), { command: "input.submit", key: "meta+s" }], { obstacle: expect.any(String) }],
  [[{ command: "input.newline", key: "enter" }], { obstacle: expect.stringContaining("input.submit") }],
  [[unbind("edit.deleteLeft", "backspace")], { obstacle: expect.stringContaining("Backspace") }],
  [[unbind("app.cycleApprovalMode", "shift+tab")], { nextMode: undefined }],
])("the bindings %j are followed", (rules, expected) => {
  const home = tempFolder(onTestFinished);
  writeFiles(home, { ".gemini/keybindings.json": `// Mine\n${JSON.stringify(rules)}` });
  expect(keysOf({ cwd: home, args: [], env: { HOME: home } })).toMatchObject(expected);
});
