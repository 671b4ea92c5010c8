import { describe, expect, test } from "vitest";
import { KINDS } from "../../../agent/kinds/registry.ts";
import { readingOf, shownStatus } from "../../../agent/panes/status.ts";
import { hasDraft } from "../../../agent/screen/echo.ts";
import { textOf } from "../../../agent/screen/frame.ts";
import { parseRows } from "../../../agent/screen/rows.ts";
import { refusalFor } from "../../../agent/typing/refusals.ts";
import { savedScreen } from "./screens.ts";

const statusShown = (kind, screen) => shownStatus(readingOf(kind, screen));

const SCREENS = [
  ["fresh", "idle", undefined],
  ["idle", "idle", undefined],
  ["50-columns", "idle", undefined],
  ["200-columns", "idle", undefined],
  ["busy", "working", "agent_busy"],
  ["queued", "working", "agent_busy"],
  ["draft", "idle", "draft_present"],
  ["scrolled-draft", "idle", "draft_present"],
  ["shell", "unknown", "shell_mode"],
  ["permission", "blocked", "dialog_open"],
  ["picker", "blocked", "dialog_open"],
];

describe.each(KINDS.map(({ name }) => name))("%s", (kind) => {
  test.each(SCREENS)("the %s screen is %s", (name, status, refusal) => {
    const screen = savedScreen(kind, name);
    // Herdr does not say whether the cursor shows, and not every terminal keeps a title.
    for (const each of [screen, { ansi: screen.ansi, title: "" }]) {
      expect(statusShown(kind, each)).toBe(status);
      expect(refusalFor(readingOf(kind, each), false)?.code).toBe(refusal);
    }
  });

  test.each(SCREENS)("in Herdr, the %s screen is %s", (name, status, refusal) => {
    const isAttachedToo = ["idle", "draft", "scrolled-draft", "permission", "picker"].includes(name);
    for (const multiplexer of ["headless Herdr", ...(isAttachedToo ? ["attached Herdr"] : [])]) {
      const screen = savedScreen(kind, name, multiplexer);
      expect(statusShown(kind, screen), multiplexer).toBe(status);
      expect(refusalFor(readingOf(kind, screen), false)?.code, multiplexer).toBe(refusal);
    }
  });

  test("a draft is read without its margin", () => {
    expect(readingOf(kind, savedScreen(kind, "draft")).lines.map((line) => line.trimEnd())).toEqual(["my draft"]);
  });

  test("a queued message is no draft", () => {
    expect(hasDraft(readingOf(kind, savedScreen(kind, "queued")))).toBe(false);
  });

  test("an approval stays one when the transcript above it imitates the composer", () => {
    const imitation = textOf(parseRows(savedScreen(kind, "idle").ansi)).replace(/^/gm, "  ");
    const { ansi } = savedScreen(kind, "permission");
    expect(statusShown(kind, { ansi: `${imitation}\n${ansi}`, title: "" })).toBe("blocked");
  });

  test.each(["", "shell$ ", "user@host:~$ ls\nnotes.md\n❯ \n> \n› "])(
    "the shell screen %j is not recognised",
    (ansi) => {
      expect(readingOf(kind, { ansi, title: "" })).toEqual({ state: "unrecognized" });
    },
  );
});

test.each([
  ["claude", "C-r"],
  ["claude", "C-o"],
  ["claude", "editor"],
  ["codex", "C-r"],
  ["codex", "editor"],
  ["opencode", "C-p"],
  ["opencode", "editor"],
  ["gemini", "C-r"],
  ["pi", "C-l"],
])("%s's screen %s takes no text", (kind, name) => {
  const { ansi } = savedScreen(kind, name);
  expect(readingOf(kind, { ansi, title: "" }).state).toMatch(/dialog|unrecognized/);
});

test("Codex's composer is found though Herdr prints the blank after its mark in bold", () => {
  expect(statusShown("codex", savedScreen("codex", "after-status", "headless Herdr"))).toBe("idle");
});

test("no screen of an unknown kind is recognised", () => {
  expect(statusShown("amp", savedScreen("claude", "idle"))).toBe("unknown");
});

test("rows keep their styles, across line ends too, and lose other escapes", () => {
  const rows = parseRows("\x1b]0;title\x07\x1b[1;38;2;1;2;3ma\x1b[22;48;5;7mb\n\x1b[Kc\x1b[0md\n  \n");
  expect(rows.map(({ text }) => text)).toEqual(["ab", "cd"]);
  expect(rows.flatMap(({ cells }) => cells)).toMatchObject([
    { bold: true, color: "38;2;1;2;3" },
    { bold: false, color: "38;2;1;2;3", background: "48;5;7" },
    { color: "38;2;1;2;3", background: "48;5;7" },
    expect.not.objectContaining({ color: expect.anything() }),
  ]);
});
