import { expect, test } from "vitest";
import { reflow } from "../../worker/web/terminal/reflow.ts";

const plain = (...lines) => reflow(lines.map((text) => [{ text }]));
const texts = (...lines) => plain(...lines).map(({ runs }) => runs.map(({ text }) => text).join(""));

test("a box loses its sides and padding, and keeps its words", () => {
  const top = `╭${"─".repeat(40)}╮`;
  expect(plain(top, `│   1. Allow once${" ".repeat(24)}│`)).toEqual([
    { runs: [{ text: top }], indent: 0, isRule: true },
    { runs: [{ text: "1. Allow once" }], indent: 3, isRule: false },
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

test("each word keeps its colours", () => {
  const row = [{ text: "┃  ", color: 3 }, { text: "Allow", background: 3 }, { text: `${" ".repeat(20)}Reject  ` }];
  expect(reflow([row])[0].runs).toEqual([{ text: "Allow", background: 3 }, { text: "   Reject" }]);
});
