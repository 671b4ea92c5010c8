import { expect, test } from "vitest";
import { readingOf } from "../../../agent/panes/status.ts";

const RULE = "─".repeat(60);
const FOOTER = " Interactive · Manual Approval · / commands";
const read = (...rows) => readingOf("copilot", { ansi: rows.flat().join("\n"), title: "" });
const ruled = (text) => [RULE, `❯ ${text}`, RULE];
const shaded = (text) => [`╻${"▄".repeat(59)}`, `┃ ${text}`, `╹${"▀".repeat(59)}`];

test.each([ruled, shaded])("a built-in's hint is not typed text, but a skill's brackets are (%#)", (composer) => {
  expect(read(" ~/work", composer("/compact [focus instructions]"), FOOTER)).toMatchObject({
    lines: ["/compact"],
    recognized: "compact",
    mode: "interactive",
  });
  expect(read(" ~/work", composer("/audit [this]"), FOOTER).lines).toEqual(["/audit [this]"]);
});

test.each([ruled, shaded])("a form's field is not the composer (%#)", (field) => {
  const form = [" Which?", "", "   Red", " ❯ Other (type your answer below)", "", " ↑/↓ select · enter accept"];
  expect(read(RULE, form, RULE, field("green"))).toMatchObject({
    state: "dialog",
    question: { options: [{ label: "Red" }, { label: "Other", hasCursor: true }], field: { lines: ["green"] } },
  });
});

test("shell mode is seen in the shaded composer, even while the footer says something else", () => {
  expect(read(" ~/work", shaded("Execute shell command"), " ctrl+c again to exit").state).toBe("shell");
});

test("a popup's highlighted row is told from an earlier prompt", () => {
  expect(read(" ❯ /clear", "", "┃ ❯ /skills reload  Reload", ruled("/skills reload"), FOOTER).popup).toBe("reload");
  expect(read(" ❯ /clear", "", " ~/work", ruled("hello"), FOOTER).popup).toBeUndefined();
});
