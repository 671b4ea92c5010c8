import { type Frame, lastFrame, RULE, textOf } from "../../screen/frame.ts";
import type { Reading, Screen } from "../../screen/reading.ts";
import type { Row } from "../../screen/rows.ts";
import { BLANK, type Tui } from "../tui.ts";

const MARGIN = 3;
const PLACEHOLDER = /^ {2}(Type your message|Press '(i|Esc)' for)/;
const QUEUE = /^ {2}Queued \(press.*((?:\n {4}.*)+)/m;

export const tui: Tui = {
  read,
  rulesFor: ({ source, path, argument_hint = "[]" }) => ({
    confirmsName: true,
    runsFromPopup: source === "builtin",
    needsArguments: source === "builtin" && !argument_hint.startsWith("["),
    promptsWithArguments: path?.endsWith("SKILL.md"),
  }),
  escapes: { "/": BLANK, "!": " " },
  // Any word may be a file's name.
  attaches: /./,
  foldMarker: /\[PastedText:\d+(lines|chars)(#\d+)?\]/,
  foldLength: 501,
  // It takes an Enter within 40 ms of a paste for part of the paste, and needs a redraw after that.
  enterDelayMs: 200,
  queuesCommands: false,
  reloadFor: ({ path }) => ({ name: path?.endsWith(".toml") ? "commands" : "skills", args: "reload" }),
  newConversation: ["clear", "new"],
};

function read(rows: Row[], { title }: Screen): Reading {
  // Without background colours the composer has rules for edges.
  const frame = [lastFrame(rows, /^▄▄/, /^▀▀/), lastFrame(rows, RULE)].find(hasCursor);
  if (!frame || title.startsWith("✋")) return readDialog(rows);
  const mark = frame.inside[0]?.text.trim()[0];
  if (mark === "!") return { state: "shell", rows: frame.inside };
  if (mark !== ">" && mark !== "*") return { state: "unrecognized" };

  const lines = frame.inside.map(({ text }) => text.slice(MARGIN));
  const isEmpty = frame.inside[0]?.cells[MARGIN]?.inverse && PLACEHOLDER.test(lines[0] ?? "");
  const busy = /^[✦⏲]/.test(title) || /^ [\u2800-\u28ff] /m.test(textOf(frame.above.slice(-6)));
  return {
    state: "composer",
    lines: isEmpty ? [] : lines,
    busy,
    popup: popupIn(frame.below),
    queued: QUEUE.exec(textOf(frame.above))?.[1],
  };
}

/** A message in the transcript looks just like the composer, but for the cursor. */
function hasCursor(frame: Frame | undefined): boolean {
  if (!frame || frame.below.some(({ text }) => text.startsWith("╭"))) return false;
  return (
    /^ \S/.test(frame.inside[0]?.text ?? "") && frame.inside.some(({ cells }) => cells.some(({ inverse }) => inverse))
  );
}

function popupIn(below: Row[]): string | undefined {
  return below
    .find(({ cells }) => cells[1]?.background)
    ?.text.trim()
    .split(" ")[0];
}

/** A dialog is a box at the bottom. So is a tool's output, while the composer is being redrawn. */
function readDialog(rows: Row[]): Reading {
  // The list of sessions alone has no box.
  const sessions = rows.findLastIndex(({ text }) => /^ Chat Sessions \(/.test(text));
  if (sessions >= 0) return { state: "dialog", rows: rows.slice(sessions) };

  const box = rows.slice(
    Math.max(
      rows.findLastIndex(({ text }) => /^ ?╭/.test(text)),
      0,
    ),
  );
  const isOpen = /^ ?[│╰]/.test(box.at(-1)?.text ?? "") && /●|\b(esc|enter)\b/i.test(textOf(box));
  return isOpen ? { state: "dialog", rows: box } : { state: "unrecognized" };
}
