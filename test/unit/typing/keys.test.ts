import { expect, test } from "vitest";
import { bytesOf, keyNamed } from "../../../agent/screen/keys.ts";

test.each([
  ["Return", "\r"],
  ["Control+J", "\n"],
  ["meta+enter", "\x1b\r"],
  ["shift+enter", "\x1b[13;2u"],
  ["ctrl+shift+s", "\x1b[115;6u"],
  ["shift+tab", "\x1b[Z"],
  ["shift+a", "A"],
  ["ctrl+x escape", "\x18\x1b"],
  ["ctrl+up", "\x1b[1;5A"],
  ["pagedown", "\x1b[6~"],
  ["f2", "\x1bOQ"],
  ["+", "+"],
])("%s is sent as %j", (name, bytes) => {
  expect(bytesOf(keyNamed(name))).toBe(bytes);
});

test.each(["cmd+enter", "super+s", "none", "", "constructor", "ctrl+"])("%j cannot be sent", (name) => {
  expect(keyNamed(name)).toBeUndefined();
});
