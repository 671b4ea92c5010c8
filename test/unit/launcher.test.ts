import { expect, test } from "vitest";
import { lastingArgs } from "../../agent/kinds/launcher.ts";
import { findKind } from "../../agent/kinds/registry.ts";
import { takesCommands } from "../../agent/system/login-shell.ts";

const lasting = (kind, args, areExact) => lastingArgs(findKind(kind).launcher.resuming, args, areExact);

test.each([
  ["claude", ["--verbose", "do it", "--model=x", "-c"], ["--verbose", "--model=x"]],
  ["claude", ["-r", "id", "--add-dir", "a", "b", "-w", "--", "--bare"], ["--add-dir", "a", "b"]],
  ["claude", ["--system-prompt", "--terse", "- a list"], ["--system-prompt", "--terse"]],
  ["claude", ["--newer", "--newest=1", "do it"], ["--newer", "--newest=1"]],
  ["codex", ["-c", "a=b", "resume", "--last", "go on", "-i", "a.png"], ["-c", "a=b"]],
  ["gemini", ["--include-directories", "a", "do it", "-i", "this"], ["--include-directories", "a"]],
  ["opencode", ["../project", "--prompt=do it", "-s", "id", "--pure"], ["--pure"]],
])("%s, started with %j, restarts with %j", (kind, args, expected) => {
  expect(lasting(kind, args)).toEqual(expected);
});

test("a word that may be a value or a prompt is never guessed at", () => {
  expect(() => lasting("claude", ["--newer", "word"])).toThrow("whether --newer takes a value");
  expect(() => lasting("gemini", ["-yi=do it"])).toThrow("which options");
  expect(() => lasting("claude", ["--system-prompt", "be", "brief"], false)).toThrow("where one of its arguments ends");
});

test.each([
  [["-zsh"], true],
  [["/bin/bash", "--rcfile", "/etc/rc", "-i"], true],
  [["bash", "-ic", "claude; reboot"], false],
  [["bash", "loop.sh"], false],
  [["vim"], false],
])("whether %j takes a command once its agent has ended", (argv, expected) => {
  expect(takesCommands(argv, "claude")).toBe(expected);
});
