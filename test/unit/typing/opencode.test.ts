import { join } from "node:path";
import { stripVTControlCharacters as unstyled } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { keysOf, modesOf } from "../../../agent/kinds/opencode/settings.ts";
import { readingOf } from "../../../agent/panes/status.ts";
import { bytesOf } from "../../../agent/screen/keys.ts";
import { viewOf } from "../../../agent/typing/view.ts";
import { tempFolder, writeFiles } from "../../support/files.ts";
import { savedScreen } from "./screens.ts";

const ansiOf = (name) => savedScreen("opencode", name).ansi;
const read = (ansi) => readingOf("opencode", { ansi, title: "" });
const selectedIn = (name) => read(ansiOf(name)).question.options.find(({ hasCursor }) => hasCursor).label;

test.each([
  ["fresh", { lines: [], mode: "build", width: 70 }],
  ["transparent/fresh", { lines: [], mode: "build", width: 70 }],
  ["transparent/sidebar", { lines: [""], busy: false }],
  ["transparent/narrow-draft", { lines: ["one", "", "two", ""], mode: "build" }],
  ["transparent/narrow-busy", { busy: true }],
  ["transparent/popup", { lines: ["/mo"], popup: "models" }],
])("the composer of %s reads alike with and without styling", (name, expected) => {
  for (const ansi of [ansiOf(name), unstyled(ansiOf(name))]) {
    const reading = read(ansi);
    expect({ ...reading, lines: reading.lines.map((line) => line.trimEnd()) }).toMatchObject(expected);
  }
});

test.each([
  ["permission", "Allow once"],
  ["transparent/approval", "Allow always"],
  ["transparent/narrow-approval", "Allow once"],
  ["transparent/question", "Red"],
  ["picker", "Claude Sonnet 4.5 (latest)"],
  ["transparent/picker", "Claude Sonnet 4.5"],
])("%s has %s selected, and is no question where nothing tells that", (name, label) => {
  expect(selectedIn(name)).toBe(label);
  const plain = read(unstyled(ansiOf(name)));
  expect([plain.state, plain.question]).toEqual(["dialog", undefined]);
});

test("blank rows may follow a wrapped caption", () => {
  const ansi = "  ┃\n  ┃  mine\n  ┃\n  ┃  Docs·Sonnet Ant\n  ┃              hro\n  ┃\n  ┃\n\n   ctrl+p commands";
  expect(read(ansi)).toMatchObject({ lines: ["mine"], mode: "docs" });
});

test("the home page's footer may lie across the caption", () => {
  const ansi = "  \x1b[34m┃\n  ┃  mine\n  ┃\n  ┃  Buil ·Sonnet An\n  /project    1.19.5\n  ┃             ro";
  expect(read(ansi)).toMatchObject({ lines: ["mine"], mode: undefined });
});

test("an approval whose buttons are out of sight is no question", () => {
  expect(read(ansiOf("transparent/cut-approval"))).toMatchObject({ state: "dialog", question: undefined });
});

test("the transcript between a window's words is left out", () => {
  expect(read(ansiOf("transparent/picker")).question.options.map(({ label }) => label)).toEqual(
    ["Opus", "Haiku", "Sonnet"].flatMap((name) => [`Claude ${name} 4.5`, `Claude ${name} 4.5 (latest)`]),
  );
});

test("a selection that shows only in the letters' colour changes the revision", () => {
  const ansi = ansiOf("transparent/question");
  const moved = ansi.replace("194;124;94m1.", "128;128;128m1.").replace("128;128;128m2.", "194;124;94m2.");
  const revisionOf = (ansi) => viewOf({ kind: "opencode", instance: "1" }, { ansi, title: "" }).reply.revision;
  expect(revisionOf(moved)).not.toBe(revisionOf(ansi));
});

test("a window's heading in the transcript opens no dialog", () => {
  const imitation = "     \x1b[1;38;2;238;238;238mSelect model\x1b[0;38;2;128;128;128m      esc\x1b[0m\n";
  expect(read(imitation + ansiOf("idle")).state).toBe("composer");
});

function launchWith(files) {
  const root = tempFolder(onTestFinished);
  writeFiles(root, { "project/.keep": "", ...files });
  return { cwd: join(root, "project"), args: [], env: { HOME: join(root, "home") } };
}
const keysUnder = (keybinds, files) =>
  keysOf(launchWith({ "home/.config/opencode/tui.json": { json: { keybinds } }, ...files }));

test.each([
  [{}, "\r"],
  [{ input_submit: "ctrl+j", input_newline: "return" }, "\x1b[106;5u"],
  [{ leader: "ctrl+o", input_submit: ["super+return", "<leader>s"] }, "\x0fs"],
  [{ input_submit: false, prompt_submit: { key: { name: "s", ctrl: true } } }, "\x13"],
])("under %j it submits with %j", (keybinds, bytes) => {
  expect(bytesOf(keysUnder(keybinds).submit)).toBe(bytes);
});

test("a project's keys win over the user's", () => {
  const files = { "project/.opencode/tui.jsonc": '{"keybinds": {"session_interrupt": "f5"}} // mine' };
  expect(keysUnder({ session_interrupt: "f6" }, files).interrupt).toEqual(["f5", "f5"]);
});

test("a key that cannot be sent is an obstacle, and one that also quits is never pressed", () => {
  expect(keysUnder({ input_submit: "super+return" }).obstacle).toContain("input_submit");
  expect(keysUnder({ session_interrupt: "ctrl+c" }).interrupt).toEqual([]);
});

test("the modes are its primary agents, the default one first", () => {
  const launch = launchWith({
    "project/opencode.json": { json: { default_agent: "plan", agent: { build: { disable: true } } } },
    "project/.opencode/agents/docs.md": "---\nmode: primary\n---\nWrite.",
    "project/.opencode/agents/scout.md": "---\nmode: subagent\n---\nLook.",
  });
  expect(modesOf(launch)).toEqual(["plan", "docs"]);
});
