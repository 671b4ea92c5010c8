import { expect, onTestFinished, test } from "vitest";
import { keysOf, modesOf } from "../../../agent/kinds/claude/keys.ts";
import { readingOf } from "../../../agent/panes/status.ts";
import { bytesOf } from "../../../agent/screen/keys.ts";
import { draftIn } from "../../../agent/typing/view.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { savedScreen } from "./screens.ts";

function read(name, change = String) {
  const screen = savedScreen("claude", name);
  return readingOf("claude", { ...screen, ansi: change(screen.ansi) });
}

function launchWith(files, args = []) {
  const root = writeFiles(tempFolder(onTestFinished), files);
  return { cwd: root, args, env: { HOME: root } };
}

test.each([
  ["plain-hint", "/hi"],
  ["narrow-placeholder", undefined],
  ["narrow-suggestion", undefined],
  ["narrow-draft", `aaaa bbbb cccc dddd eeee ffff gggg hhhh ${"x".repeat(50)}`],
  ["reader-popup", "/hi"],
])("without colour, the draft in %s is %s", (name, draft) => {
  expect([read(name).state, draftIn(read(name))]).toEqual(["composer", draft]);
});

test.each([
  ["plain-popup", "révise"],
  ["plain-alias", "new"],
  ["plain-unknown", undefined],
])("without colour, the name that %s confirms is %s", (name, recognized) => {
  expect(read(name)).toMatchObject({ state: "composer", recognized });
});

test.each(["narrow-busy", "reader-busy"])("%s is busy", (name) => {
  expect(read(name)).toMatchObject({ busy: true, mode: "default" });
});

test("a status line cannot make it busy or change its mode", () => {
  const reading = read("plain-hint", (ansi) => ansi.replace("my status", "⏸ plan mode on · esc to interrupt"));
  expect(reading).toMatchObject({ busy: false, mode: "default" });
});

test.each([
  ["edit", "Edit file", "1", "No", { isCut: false }],
  ["tall-approval", "Do you want to proceed?", "1", "No", { isCut: true }],
  ["narrow-approval", "Do you want to proceed?", "4", "No", { isCut: true }],
  ["reader-approval", "Permission Required: Bash command", undefined, "No", { isCut: false }],
  ["tall-plan", "Ready to code?", "1", "Tell Claude what to change", { isCut: true }],
  ["several-answers", "Which toppings?", "3", "Next", undefined],
  ["trust", "Trust this folder?", "1", "Yes, I trust this folder", undefined],
  ["models", "Select model", "1", "Haiku", undefined],
])("the question in %s is read", (name, title, cursor, lastLabel, call) => {
  const { options, ...question } = read(name).question;
  expect([question.title, question.call]).toEqual([title, call]);
  expect([options.find(({ hasCursor }) => hasCursor)?.id, options.at(-1).label]).toEqual([cursor, lastLabel]);
});

test("an amended option has a field, and no shortcut", () => {
  const { field, options } = read("amending").question;
  expect([field.lines, options[0].shortcut]).toEqual([["some words"], undefined]);
});

test("a draft that could be a suggestion is in doubt", () => {
  expect(read("plain-home")).toMatchObject({ lines: [], mayHideDraft: true });
});

test("a wrapped label is told from its description, and a rebound key confirms", () => {
  const { options, confirmKey } = read("long-label").question;
  expect(options[0]).toMatchObject({ label: expect.stringMatching(/round to another row$/), description: "d1" });
  expect(confirmKey).toBe("ctrl+y");
});

test("the approval for a web page takes no words", () => {
  expect(read("fetch").question.options.map(({ text }) => text)).toEqual([undefined, undefined, undefined]);
});

test("a command cannot add an option", () => {
  const { options } = read("tall-approval", (ansi) => ansi.replace(/.*echo 49.*/, " ❯ 1. No")).question;
  expect(options[0].label).toBe("Yes");
});

test("a folder's name in a wrapped label cannot pass for the list", () => {
  const imitating = (ansi) => ansi.replace(/\n(?=.*switch to auto mode)/, "\n      ❯ 1. No\n");
  expect(read("permission", imitating)).toMatchObject({ state: "dialog", question: undefined });
  const spoken = (ansi) => ansi.replace(/\n(?=.*switch to auto mode)/, "\n1. No\n2. No\n");
  expect(read("reader-approval", spoken)).toMatchObject({ state: "dialog", question: undefined });
});

test.each([
  [{ enter: "chat:newline", "ctrl+j": "chat:submit" }, "\x1b[106;5u"],
  [{ Return: null, "cmd+enter": "chat:submit", "ctrl+s": "chat:submit" }, "\x13"],
  [{ enter: "chat:newline" }, "\x18\r"],
  [{ enter: "chat:newline", "ctrl+x enter": null }, undefined],
])("the bindings %j submit with %j", (bindings, bytes) => {
  const json = { bindings: [{ context: "Chat", bindings }] };
  const { submit, obstacle } = keysOf(launchWith({ ".claude/keybindings.json": { json } }));
  expect(submit && bytesOf(submit)).toBe(bytes);
  expect(obstacle === undefined).toBe(bytes !== undefined);
});

test("its modes follow its arguments and settings", () => {
  const files = { ".claude/settings.json": { json: { disableAutoMode: "disable" } } };
  const modes = modesOf(launchWith(files, ["--dangerously-skip-permissions"]));
  expect(modes).toEqual(["default", "acceptEdits", "plan", "bypassPermissions"]);
});
