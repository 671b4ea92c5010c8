import { expect, test } from "vitest";
import { reflow } from "../../worker/web/pane/reflow.ts";

const texts = (...lines) => reflow(lines.join("\n")).map(({ text }) => text);

test("a box loses its sides and padding, and keeps its words", () => {
  const top = `╭${"─".repeat(40)}╮`;
  expect(reflow(`${top}\n│   1. Allow once${" ".repeat(24)}│`)).toEqual([
    { text: top, indent: 0, isRule: true },
    { text: "1. Allow once", indent: 3, isRule: false },
  ]);
});

test("runs of blank lines, spaces and rule characters are shortened", () => {
  expect(texts("", "a", "", "", `b${" ".repeat(60)}c`, `${"─".repeat(30)} title`, "", "")).toEqual([
    "a",
    "",
    "b   c",
    "─── title",
  ]);
});

test("what could be part of a command is left as it is", () => {
  const lines = ["| cat a || rm -rf b |", "echo ------------ ==========", "a    b"];
  expect(texts(...lines)).toEqual(lines);
});
