import { describe, expect, it } from "vitest";
import { shownOnScreen } from "../../../agent/kinds/match-screen.ts";

const ROLES = { ">": "user", $: "tool", "!": "notice" };

/** Oldest first. A message is the assistant's unless it begins with a mark of ROLES. */
function conversation(...texts) {
  const messages = texts.map((text, index) => {
    const role = ROLES[text[0]];
    return { id: `${index}`, cursor: `${index}`, role: role ?? "assistant", text: role ? text.slice(2) : text };
  });
  return { messages: () => messages.toReversed() };
}

const BANNER = `Some Agent v1.2
  /home/me/projects/shop
directory: /home/me/projects/shop
Tips for getting started
/model     choose a model
/status    show the session
/review    review changes
create an AGENTS.md file with instructions`;
const neighbour = conversation("> explain the lexer", "The lexer turns text into tokens.");
const steps = Array.from({ length: 200 }, (_, index) => `Step ${index} of the migration moves one more table.`);

describe("the conversation on the screen", () => {
  it.each([
    ["an exchange", ["> explain the parser", "It builds a tree."], "› explain the parser\n\n• It builds a tree."],
    ["a prompt not yet answered", ["> explain the parser"], `${BANNER}\n> explain the parser\nWorking…`],
    ["a greeting with its answer", ["> hi", "Hello! What shall we do?"], "> hi\nHello! What shall we do?"],
    [
      "wrapped Markdown",
      [
        "## Plan\n\n1. Read **the parser** in `src`, as [the guide](https://example.com/guide) says to do\n1. Fix it all",
      ],
      "Plan\n\n 1. Read the parser in src, as the gu\n    ide says to do\n 2. Fix it all",
    ],
    [
      "numbered code",
      ["```js\nconst total = sum(items);\nreturn total;\n```"],
      "1 const total = sum(items);\n2 return total;",
    ],
    [
      "a table with wrapped cells",
      ["| Name | Purpose |\n|---|---|\n| parser | builds the syntax tree from all the tokens |"],
      "│ Name   │ Purpose │\n├──┼──┤\n│ parser │ builds the syntax tree │\n│        │ from all the tokens │",
    ],
    [
      "rows beside a panel",
      ["> explain the parser", "It builds a tree."],
      "┃ explain the parser     Context\nIt builds a tree.     12% used",
    ],
    [
      "text with no spaces",
      ["解析器把词法单元组合成一棵语法树然后交给检查器处理"],
      "解析器把词法单元组合成一棵语法\n树然后交给检查器处理",
    ],
    ["the end of a long answer", [steps.join("\n"), "! Interrupted"], steps.slice(-20).join("\n")],
    ["an answer scrolled back to", [steps.join("\n"), "> thanks", "Welcome."], steps.slice(50, 70).join("\n")],
    [
      "tool calls alone",
      ["> go", "$ /home/me/projects/shop/src/cart.ts", "$ npm test"],
      "Read src/cart.ts\n\n• Ran npm test\n  12 passed",
    ],
    [
      "a call that is cut short",
      ["$ grep -rn checkout src test docs --include=*.ts"],
      "Shell grep -rn checkout src te…",
    ],
  ])("is told by %s", (_, texts, screen) => {
    const own = conversation(...texts);
    expect(shownOnScreen([neighbour, own], screen)).toBe(own);
    expect(shownOnScreen([neighbour], screen)).toBeUndefined();
  });

  it.each([
    ["a short prompt", ["> hi"], "> hi"],
    [
      "a shared prompt with another answer",
      ["> run all the tests again", "All pass."],
      "> run all the tests again\nTwo fail.",
    ],
    ["a draft", ["> explain the parser", "It builds a tree."], `${BANNER}\n> explain the parser`],
    ["a path", ["> where are we?", "/home/me/projects/shop"], BANNER],
    ["a path in an answer", ["We are in /home/me/projects/shop"], BANNER],
    ["calls on the folder", ["$ /home/me/projects/shop", "$ /home/me/projects/shop"], BANNER],
    ["a file that the banner names", ["$ /home/me/projects/shop/AGENTS.md"], BANNER],
    ["a quoted banner", ['The row "Tips for getting started" can be turned off in the settings.'], BANNER],
    ["a pasted banner", [`> ${BANNER}`, "That is the welcome text."], BANNER],
    ["commands that the banner names", ["> /model", "> /status", "> /review"], BANNER],
    ["an empty screen", ["> explain the parser"], "\n───\n"],
  ])("is not a neighbour's because of %s", (_, texts, screen) => {
    expect(shownOnScreen([conversation(...texts)], screen)).toBeUndefined();
  });

  it("is the one that accounts for more, and neither of two that look alike", () => {
    const start = ["> explain the parser", "It builds a tree."];
    const [parent, fork] = [conversation(...start), conversation(...start, "> why?", "For speed.")];
    expect(shownOnScreen([parent, fork], [...start, "> why?", "For speed."].join("\n"))).toBe(fork);
    expect(shownOnScreen([parent, fork], start.join("\n"))).toBeUndefined();
  });

  it("is not put in doubt by a stray row of a neighbour's", () => {
    const own = conversation("> explain the parser", "It builds a tree.");
    const screen = "ok\n> explain the parser\nIt builds a tree.";
    expect(shownOnScreen([conversation("> ready?", "ok"), own], screen)).toBe(own);
  });

  it.each([
    ["short", "Yes.", 40],
    ["huge", "word ".repeat(1e6), 1],
  ])("reads few of endless %s messages", (_, text, most) => {
    let read = 0;
    function* messages() {
      for (;;) yield { id: `${read++}`, cursor: "", role: "assistant" as const, text };
    }
    expect(shownOnScreen([{ messages }], BANNER)).toBeUndefined();
    expect(read).toBe(most);
  });
});
