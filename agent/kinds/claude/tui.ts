import { type Frame, lastFrame, RULE, textOf, typedLines } from "../../screen/frame.ts";
import { numberedOptions } from "../../screen/options.ts";
import type { Reading, ShownQuestion } from "../../screen/reading.ts";
import { type Row, rowOf } from "../../screen/rows.ts";
import { substitutionHazard } from "../substitution.ts";
import { BLANK, type Tui } from "../tui.ts";

const MARGIN = 2;
const SPINNER = /^[·✢✳✶✻✽*] \S.*…/;
/** The composer's top edge, once its first row and the mark on it are out of sight. */
const SCROLLED = /^─+ ↑ \d+ more ─/;
/** The answer to /btw lies above the composer and has the keyboard. At most a notice comes between them. */
const SIDE_ANSWER = /(^|\n) {2}(\S.* · )?esc to close(\n( {8}.*)?)*$/i;
const DIALOG_HINT = /\b(esc|enter|space|tab) (to|or) |^ *❯ /im;
const RIGHT_TO_LEFT = /(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

export const tui: Tui = {
  read,
  // A menu is recorded when it closes, if at all, and a compaction when it is over.
  rulesFor: ({ name, interactive }) => ({ confirmsName: true, isRecorded: !interactive && name !== "compact" }),
  hazardIn: (submission) =>
    submission.type === "command" ? substitutionHazard(submission.entry, submission.args) : undefined,
  escapes: { "/": BLANK, "!": " " },
  shellNeedsKeystroke: true,
  withoutRejected,
  unfoldOffer: /^ +paste again to expand(?![\s\S]*^─)/m,
  foldMarker: /\[Pastedtext#\d+(\+\d+lines?)?\]/,
  // It takes each line of a paste that is a picture's path out of the text, and attaches the picture.
  cutPastesAt: /(?<=\.(?:pn|jpe?|gi|web|bm))(?=[gfp]["']?\s*(?:$| \/))/im,
  queuesCommands: true,
  reloadFor: ({ source }) => ({ name: source === "plugin" ? "reload-plugins" : "reload-skills", args: "" }),
  // Its watcher takes up to 3 s.
  watchLagMs: 5_000,
  newConversation: ["clear", "new", "reset"],
};

/** It allows no change of writing direction but a mark in a line that has right-to-left letters. */
function withoutRejected(text: string): string {
  return text
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "")
    .replace(/.+/g, (line) => (RIGHT_TO_LEFT.test(line) ? line : line.replace(/\p{Bidi_Control}/gu, "")));
}

function read(rows: Row[]): Reading {
  const frame = lastFrame(rows);
  const first = frame?.inside[0];
  const scrolled = SCROLLED.test(frame?.above.at(-1)?.text ?? "");
  if (!frame || !first || !(scrolled || /^[❯!](\u00a0|\s*$)/.test(first.text))) return readDialog(rows);
  if (frame.below.some(({ text }) => text.startsWith("▔"))) return readDialog(frame.below);
  if (SIDE_ANSWER.test(textOf(frame.above.slice(0, -1)))) return { state: "dialog", rows: frame.above };
  if (first.text.startsWith("!")) return { state: "shell", rows: frame.inside };
  // During a history search the composer shows the match, and keys go to the footer.
  if (/^ *(search prompts|no matching prompt):/m.test(textOf(frame.below))) return { state: "unrecognized" };

  const lines = typedLines(withoutHint(frame.inside), MARGIN);
  return { state: "composer", lines, scrolled, busy: isBusy(frame), recognized: recognizedIn(frame.inside) };
}

function readDialog(rows: Row[]): Reading {
  const top = rows.findIndex(({ text }) => RULE.test(text) || text.startsWith("▔"));
  const dialog = rows.slice(Math.max(top, 0));
  const isOpen = rows[top]?.text.startsWith("▔") || DIALOG_HINT.test(textOf(top < 0 ? dialog.slice(-3) : dialog));
  return isOpen ? { state: "dialog", rows: dialog, question: questionIn(dialog) } : { state: "unrecognized" };
}

function questionIn(rows: Row[]): ShownQuestion | undefined {
  const list = numberedOptions(textOf(rows).split("\n"), "❯");
  const [title, ...text] = list?.above.filter((line) => /\p{L}/u.test(line)).map((line) => line.trim()) ?? [];
  return list && title ? { title, text: text.join("\n"), options: list.options } : undefined;
}

function isBusy({ above, below }: Frame): boolean {
  const lastUnindented = above.slice(0, -1).findLast(({ text }) => /^\S/.test(text));
  return SPINNER.test(lastUnindented?.text ?? "") || /esc to interrupt/.test(textOf(below));
}

/** The name of a command that exists is drawn in colour. */
function recognizedIn(rows: Row[]): string | undefined {
  const cells = rows.flatMap((row) => row.cells.slice(MARGIN));
  return /^\/(\S+)/.exec(rowOf(cells.filter(({ color }) => color)).text)?.[1];
}

/** After a command's name and a space, the cursor is followed by its argument hint in a colour of its own. */
function withoutHint(rows: Row[]): Row[] {
  const cells = rows.flatMap((row) => row.cells.slice(MARGIN)).filter(({ char }) => char.trim());
  const nameColor = cells[0]?.char === "/" ? cells[0].color : undefined;
  const hint = cells.filter(({ color }) => color !== nameColor);
  if (!nameColor || !hint.every(({ color }) => color && color === hint[0]?.color)) return rows;
  return rows.map((row) => rowOf(row.cells.filter((cell) => !hint.includes(cell))));
}
