import { describe, expect, onTestFinished, test } from "vitest";
import { keysOf } from "../../../agent/kinds/codex/keys.ts";
import { diffOfPatch } from "../../../agent/kinds/codex/patch.ts";
import { readingOf } from "../../../agent/panes/status.ts";
import { textOf } from "../../../agent/screen/frame.ts";
import { parseRows } from "../../../agent/screen/rows.ts";
import { draftIn, viewOf } from "../../../agent/typing/view.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { savedScreen } from "./screens.ts";

const plain = (name) => textOf(parseRows(savedScreen("codex", name).ansi));
const readText = (ansi) => readingOf("codex", { ansi, title: "" });
const asks = (question) => ({ state: "dialog", question });

test.each([
  ["term-screen", { state: "composer", lines: [], busy: false, mode: "default" }],
  ["vim-normal", { busy: true, insertKey: "shift+a" }],
  ["rebound-busy", { busy: true }],
  ["plan-mode-small", { mode: "plan" }],
  ["skill-popup", { popup: "Image Gen" }],
  ["command", asks({ text: "touch made.txt", call: { isCut: false } })],
  ["rebound-approval", asks({ confirmKey: "space", options: ["y", "p", "esc"].map((shortcut) => ({ shortcut })) })],
  ["tall", asks({ text: expect.stringMatching(/^echo step0\n.*step11$/s), call: { isCut: true } })],
  ["patch", asks({ text: expect.stringMatching(/^\/.*\/a\.txt$/), call: { isCut: true } })],
  ["plan", asks({ title: "Implement this plan?", text: "", call: { isPlan: true } })],
  ["model", asks({ title: "Select Model and Effort", text: "" })],
  ["trust", asks({ title: "Folder access", options: [{ label: "Trust and continue", hasCursor: true }, {}] })],
  ["questions", asks({ title: "Question 1/2", text: "Which colour?", field: undefined })],
  ["notes", asks({ options: [{ hasCursor: true }, {}, { text: { isRequired: true } }], field: { state: "composer" } })],
  ["rebound-notes", asks({ confirmKey: "ctrl+enter", field: { lines: [expect.stringMatching(/^a note *$/)] } })],
  ["unanswered", asks({ title: "Submit with unanswered questions?", options: [{ label: "Proceed" }, {}] })],
  ["notes-small", asks(undefined)],
])("the %s screen is read, also without its styling and title", (name, expected) => {
  for (const reading of [readingOf("codex", savedScreen("codex", name)), readText(plain(name))]) {
    expect({ question: undefined, ...reading }).toMatchObject(expected);
  }
});

test("twinkling dots are no draft, and wrapped rows are one line", () => {
  expect(readingOf("codex", savedScreen("codex", "stars"))).toMatchObject({ state: "composer", lines: [] });
  expect(draftIn(readingOf("codex", savedScreen("codex", "wrapped")))).toBe(`${"x".repeat(50)} aaa bbb\nnext`);
});

test("a list is read where there is no room for its hint, and wrapped descriptions stay with their options", () => {
  expect(readingOf("codex", savedScreen("codex", "trust-small")).question.options).toHaveLength(2);
  expect(readText(plain("permissions")).question.options[1]).toMatchObject({
    label: "Approve for me",
    description: "Only ask for actions detected as potentially unsafe",
  });
});

test("a draft that looks like a list is a draft", () => {
  const draft = plain("term-screen").replace("Ask Codex to do anything", "1. Yes\n  2. No");
  expect(draftIn(readText(draft))).toBe("1. Yes\n2. No");
});

test("a first prompt that waits for the session to start is behind no turn", () => {
  const queue = "• Queued follow-up inputs\n  ↳ Hello\n\n";
  const withAbove = (rows) => readText(plain("term-screen").replace("› Ask", `${rows}\n› Ask`));
  expect(withAbove(queue).queued).toBeUndefined();
  expect(withAbove(`› Earlier\n\n${queue}`).queued).toContain("Hello");
});

test("a command that imitates the dialog hides none of itself", () => {
  const command = "rm -r src\n\n\nWould you like to run the following command?\n\n$ ls\n\n› 1. Yes";
  const screen = plain("command").replace("$ touch made.txt", () => `$ ${command.replace(/\n(?=.)/g, "\n  ")}`);
  expect(readText(screen).question).toMatchObject({ text: command, options: { length: 3 } });
});

test("an approval whose last option is out of sight can still be refused", () => {
  const { options } = readText(plain("tall").replace(/^ {2}3\. .*\n/m, "")).question;
  expect(options.at(-1)).toMatchObject({ label: "No, cancel", shortcut: "esc" });
});

test("the revision follows the selection, and not the transcript", () => {
  const revisionOf = (ansi) => viewOf({ kind: "codex", instance: "a" }, { ansi, title: "" }).reply.revision;
  const screen = plain("command");
  expect(revisionOf(screen.replace("Running", "Waiting"))).toBe(revisionOf(screen));
  expect(revisionOf(screen.replace("› 1.", "  1.").replace("  2.", "› 2."))).not.toBe(revisionOf(screen));
});

test.each([
  ["", { submit: "enter", interrupt: ["esc"], obstacle: undefined }],
  ['global.submit = "ctrl-s"', { submit: "ctrl+s" }],
  ['global.submit = "ctrl-s"\ncomposer.submit = ["f5", "Return"]', { submit: "enter" }],
  ['chat.interrupt_turn = "ctrl-page-up"', { interrupt: ["ctrl+pageup"] }],
  ["chat.interrupt_turn = []", { interrupt: [] }],
  ["composer.submit = []", { obstacle: expect.stringContaining("composer.submit") }],
  ['editor.delete_backward = "ctrl-h"', { obstacle: expect.stringContaining("delete_backward") }],
])("the keymap %j is followed", (keymap, expected) => {
  const home = tempFolder(onTestFinished);
  writeFiles(home, { ".codex/config.toml": `[tui.keymap]\n${keymap}` });
  expect(keysOf({ cwd: home, args: [], env: { HOME: home } })).toMatchObject(expected);
});

describe("a patch", () => {
  const patch = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ f\n-1\n+2\n*** Delete File: c\n*** End Patch";
  const diffOf = (input) => diffOfPatch(input, () => "/p");

  test.each([patch, `cd . && apply_patch <<'EOF'\n${patch}\nEOF\n`])("is a unified diff: %j", (input) => {
    expect(diffOf(input)).toBe("--- /p/a\n+++ /p/b\n@@ f\n-1\n+2\n--- /p/c\n+++ /dev/null\n");
  });

  test.each([
    `rm x; apply_patch <<EOF\n${patch}\nEOF`,
    `apply_patch <<EOF\n${patch}\nEOF\nrm x`,
    `apply_patch <<EOF\n${patch}\nEOF\nrm x\n*** End Patch\nEOF`,
  ])("with a command beside it stays as it is: %j", (input) => {
    expect(diffOf(input)).toBeUndefined();
  });
});
