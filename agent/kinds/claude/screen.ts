// Claude Code's composer: the rows between two rules, with a footer below and a popup on either side.
import { type Frame, lastFrame, RULE, textOf, typedLines } from "../../screen/frame.ts";
import type { Composer, Reading } from "../../screen/reading.ts";
import { isBlank, type Row, rowOf } from "../../screen/rows.ts";
import { modeNamed } from "./keys.ts";
import { readDialog, TOP_EDGE } from "./questions.ts";
import { readFlat } from "./screen-reader.ts";

const MARGIN = 2;
/** The same marks begin the row that says how long a turn took. */
const SPINNER = /^[·✢✳✶✻✽*] (?!\S+ for \d)\S.*…/;
/** The composer's top edge, once its first row and the mark on it are out of sight. */
const SCROLLED = /^─+ ↑ \d+ more /;
/** The answer to /btw lies above the composer and has the keyboard. At most a notice comes between them. */
const SIDE_ANSWER = /(^|\n) {2}(\S.* · )?esc to close(\n( {8}.*)?)*$/i;
/** The footer's own row, which comes after the user's status line. */
const MODE_ROW = /^ +(?:-- [A-Z ]+ -- )?(?:⏸|⏵⏵) (.*)/;
const POPUP_ITEM = /^ {2}[❯ ] (\/\S+|…\S+)(?: \((\S+)\))?/;
const PLACEHOLDER = /^(Try ".*["…]|Press up to edit queued.*|Message @\S+…|describe a task for a new.*)$/;

export function read(rows: Row[]): Reading {
  const frame = lastFrame(rows, TOP_EDGE, RULE);
  const first = frame?.inside[0];
  const scrolled = SCROLLED.test(frame?.above.at(-1)?.text ?? "");
  if (!frame || !first || !(scrolled || /^[❯!](\u00a0|\s*$)/.test(first.text))) {
    return readFlat(rows) ?? readDialog(rows);
  }
  if (frame.below.some(({ text }) => text.startsWith("▔"))) return readDialog(frame.below);
  if (SIDE_ANSWER.test(textOf(frame.above.slice(0, -1)))) return { state: "dialog", rows: frame.above };
  // During a history search the composer shows the match, and keys go to the footer.
  if (/^ *(search prompts|no matching prompt):/m.test(textOf(frame.below))) return { state: "unrecognized" };

  const rule = rows[frame.above.length + frame.inside.length];
  const footer = frame.below.flatMap(({ text }) => MODE_ROW.exec(text)?.[1] ?? []).at(-1) ?? "";
  const { lines, mayHideDraft } = rule?.cells.some(({ color }) => color)
    ? { lines: colouredLines(frame.inside) }
    : plainLines(frame, footer);
  const composer: Composer = {
    state: "composer",
    lines,
    mayHideDraft,
    scrolled,
    rowsBelow: Number(/ ↓ (\d+) more /.exec(rule?.text ?? "")?.[1]) || undefined,
    width: (rule?.text.trimEnd().length ?? 0) - 2 * MARGIN,
    busy: isBusy(frame, footer),
    recognized: recognizedIn(frame, lines),
    mode: modeNamed(footer),
  };
  const isShell = first.text.startsWith("!") || (scrolled && /^ {2}! for shell mode/m.test(textOf(frame.below)));
  return isShell ? { state: "shell", rows: frame.inside, composer } : composer;
}

/** With reduced motion the spinner looks like a reply, so only the footer tells. */
function isBusy({ above }: Frame, footer: string): boolean {
  const lastUnindented = above.slice(0, -1).findLast(({ text }) => /^\S/.test(text));
  return SPINNER.test(lastUnindented?.text ?? "") || /esc to int|\S to interrupt/.test(footer);
}

/** The popup lists a name that exists. It is also drawn in colour, if it is of plain letters and there is colour. */
function recognizedIn({ above, inside, below }: Frame, lines: string[]): string | undefined {
  const typed = /^\/\S+/.exec(lines.map((line) => line.trimEnd()).join(""))?.[0];
  if (!typed) return undefined;
  const coloured = rowOf(inside.flatMap(({ cells }) => cells.slice(MARGIN)).filter(({ color }) => color)).text;
  const over = above.slice(0, -1);
  const popup = [...over.slice(over.findLastIndex((row) => isBlank(row) || /^\S/.test(row.text)) + 1), ...below];
  const isListed = popup.some(({ text }) => {
    const [, name = "", alias] = POPUP_ITEM.exec(text) ?? [];
    const [start = "", end] = name.split("…");
    return (
      `/${alias}` === typed || (end === undefined ? name === typed : typed.startsWith(start) && typed.endsWith(end))
    );
  });
  return isListed || /^\S+/.exec(coloured)?.[0] === typed ? typed.slice(1) : undefined;
}

/** Placeholders and suggestions are faint, and the hint for a command's arguments has a colour. */
function colouredLines(rows: Row[]): string[] {
  return typedLines(
    withoutHint(rows, (hint) => hint.cells.every(({ char, color }) => color || !char.trim())),
    MARGIN,
  );
}

/** Without colour nothing is faint either. What was not typed still lies under or after the cursor. */
function plainLines({ inside, below }: Frame, footer: string): Pick<Composer, "lines" | "mayHideDraft"> {
  const cells = inside.flatMap((row) => row.cells.slice(MARGIN));
  // Not every set-up draws its cursor.
  const cursor = cells.findIndex(({ inverse }) => inverse);
  const isAfterCursor = (hint: Row): boolean => cursor < 0 || hint.cells[0] === cells[cursor + 1];
  const lines = typedLines(withoutHint(inside, isAfterCursor), MARGIN);
  if (cursor > 0 || lines.length !== 1) return { lines };

  // These hints go with the first letter that is typed, but a status line also hides them.
  const text = `${lines[0]?.trim()}`;
  if (/· (\? for|← f|esc to int)/.test(footer) || PLACEHOLDER.test(text)) return { lines: [] };
  const mayBeSuggestion = cursor === 0 && !MODE_ROW.test(below[0]?.text ?? "") && text.length > 1;
  return mayBeSuggestion ? { lines: [], mayHideDraft: true } : { lines };
}

/** A hint follows a command's last space and the cursor's cell. */
function withoutHint(rows: Row[], isHint: (candidate: Row) => boolean): Row[] {
  const all = rowOf(rows.flatMap(({ cells }) => cells.slice(MARGIN)));
  const start = /^\/(?:\S+ )+ (?=\S)/.exec(all.text)?.[0].length;
  const hint = all.cells.slice(start);
  if (start === undefined || !isHint(rowOf(hint))) return rows;
  return rows.map(({ cells }) => rowOf(cells.filter((cell) => !hint.includes(cell))));
}
