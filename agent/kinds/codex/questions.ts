// Codex's dialogs with numbered choices: approvals, questionnaires, the plan, the trust prompt and pickers.
import { RULE, textOf, typedLines } from "../../screen/frame.ts";
import { keyNamed, type TerminalKey } from "../../screen/keys.ts";
import type { Composer, Dialog, ShownOption, ShownQuestion } from "../../screen/reading.ts";
import { isBlank, type Row, rowOf } from "../../screen/rows.ts";

const KEY = String.raw`(enter|space|tab|f\d+|\S|[\^⌥]\S+|\S+\+\S+)`;
/** What a dialog says about its keys, at the bottom. Its group is the key that confirms. */
export const DIALOG_HINT = new RegExp(
  String.raw`(?:^ {2}|[·|] )(?:(?:Press )?${KEY} (?:to )?(?:select|continue|default|confirm|accept|save|submit)\b` +
    String.raw`|(?:tab or esc to clear notes|option \d+/\d+|esc (?:back|dismiss|cancel)\b))|^ {2}tab to add notes$`,
  "m",
);
const OPTION = /^( *(›)? +(\d+)\. +)(\S.*)/;
const CURSOR = /^( {2})?› +\d+\. /;
const APPROVAL = /^ {2}(Would you like to|Do you want to approve)\b/;
const QUESTION_COUNT = /^ {2}Question \d+\/\d+/;
const CUT = /^ {2}\[… \d+ lines?\]/;
const SCROLL_MARK = /^[↑↓]\s*$/;
const NOTES_MARGIN = 4;
const HINT_ROWS = 4;

interface List {
  /** The rows that it begins on, and ends before. */
  start: number;
  end: number;
  options: ShownOption[];
}

type Heading = Pick<ShownQuestion, "title" | "text" | "call"> & { top: number };

/** The selected row of a list. Herdr gives a blank that was never written the mark's style, so the text must be bold too. */
export function isBar({ cells: [mark, ...rest] }: Row): boolean {
  return !!(mark?.inverse || (rest[0]?.bold && rest.find(({ char }) => char !== " ")?.bold));
}

export function questionDialog(rows: Row[]): Dialog | undefined {
  // All of a dialog is indented, but for a list's cursor and scroll marks.
  const cursor = rows.findLastIndex(({ text }) => /^\S/.test(text) && !SCROLL_MARK.test(text));
  const hints = Array.from(textOf(rows.slice(-HINT_ROWS)).matchAll(new RegExp(DIALOG_HINT, "gm")));
  const confirmKey = keyShownAs(hints.findLast(([, key]) => key)?.[1]);
  const row = rows[cursor];
  if (row && CURSOR.test(row.text) && !row.cells[0]?.dim && (hints.length > 0 || isBar(row))) {
    const dialog = listDialog(rows, cursor, confirmKey);
    if (dialog) return dialog;
  }
  if (hints.length === 0) return undefined;
  const count = rows.findLastIndex(({ text }) => QUESTION_COUNT.test(text));
  if (count > cursor) return questionnaire(rows.slice(count), confirmKey);
  const indented = rows.findLastIndex(({ text }) => CURSOR.test(text));
  return indented > cursor ? listDialog(rows, indented, confirmKey) : undefined;
}

function listDialog(rows: Row[], cursor: number, confirmKey?: TerminalKey): Dialog | undefined {
  const { start, end, options } = listAround(rows, cursor);
  if (rows.slice(end).filter((row) => !isBlank(row)).length > HINT_ROWS + 1) return undefined;
  const above = rows.slice(0, start);
  const approval = approvalIn(above);
  const heading = approval ?? headingIn(above);
  if (!heading) return undefined;
  const { top, ...asked } = heading;
  const shown = approval ? withWayOut(options.map(withShortcut), rows.slice(end)) : options.map(withDescription);
  const question = { ...asked, confirmKey, options: shown };
  return { state: "dialog", rows: rows.slice(top), question };
}

/** An option's `label` still holds its rows, each from the column where the first begins. */
function listAround(rows: Row[], cursor: number): List {
  const isPart = (row?: Row): boolean => !!row && (OPTION.test(row.text) || /^ {4,}\S/.test(row.text));
  let [start, end] = [cursor, cursor + 1];
  while (isPart(rows[start - 1])) start--;
  while (isPart(rows[end])) end++;

  const options: ShownOption[] = [];
  let indent = Number.POSITIVE_INFINITY;
  for (let at = start; at < end; at++) {
    const text = `${rows[at]?.text}`.trimEnd();
    const [, lead = "", , id, label = ""] = OPTION.exec(text) ?? [];
    const last = options.at(-1);
    if (id && text.search(/\S/) < indent) {
      options.push({ id, label, hasCursor: at === cursor });
      indent = lead.length;
    } else if (last) last.label += `\n${text.slice(Math.min(indent, text.search(/\S/)))}`;
  }
  return { start, end, options };
}

/** Descriptions stand in a second column, and both columns wrap. */
function withDescription(option: ShownOption): ShownOption {
  // An option that is disabled has no number, so it looks like more of the one before it.
  const [rows = ""] = option.label.split(/\n.*\(disabled\)/);
  const cells = rows.split("\n").map((row) => row.split(/ {2,}/));
  const label = sentence(cells.map(([left = ""]) => left));
  return { ...option, label, description: sentence(cells.flatMap(([, ...right]) => right)) || undefined };
}

/** An approval names each option's key, as the user has bound it. */
function withShortcut(option: ShownOption): ShownOption {
  const whole = sentence(option.label.split("\n"));
  const [, label = whole, key] = /^(.*) \((\S+)\)$/.exec(whole) ?? [];
  const shortcut = keyShownAs(key);
  return shortcut ? { ...option, label, shortcut } : { ...option, label: whole };
}

/** Under a tall command the last option, which refuses, may be out of sight. The hint names its key too. */
function withWayOut(options: ShownOption[], below: Row[]): ShownOption[] {
  const shortcut = keyShownAs(/(\S+) to cancel/.exec(sentence([textOf(below)]))?.[1]);
  const isShown = options.some(({ label }) => label.startsWith("No"));
  return shortcut && !isShown
    ? [...options, { id: "cancel", label: "No, cancel", hasCursor: false, shortcut }]
    : options;
}

/** The highest heading counts, so a command that holds one of its own hides nothing. */
function approvalIn(above: Row[]): Heading | undefined {
  const floor = above.findLastIndex(({ text }) => /^\S/.test(text) && !SCROLL_MARK.test(text));
  const opens = (at: number): boolean => [above[at - 1], above[at - 2]].every((row) => !row || isBlank(row));
  const found = above.flatMap(({ text }, at) => (at > floor && APPROVAL.test(text) && opens(at) ? at : []));
  const top = found.find((at) => above[at]?.cells[2]?.bold) ?? found[0];
  const other = headingIn(above);
  // A message may end in such words, above some other dialog.
  if (top === undefined || (other && other.top > top && !/^ {2}\$ /m.test(textOf(above.slice(top))))) return undefined;

  const rows = above.slice(top).filter(({ text }) => !CUT.test(text) && !SCROLL_MARK.test(text));
  const isCut = above.slice(top).some(({ text }) => CUT.test(text));
  const shown = unindented(rows);
  const [, head = shown, command] = /^(.*?)^\$ (.*)/ms.exec(shown) ?? [];
  const [title = "", ...facts] = paragraphsOf(head).filter((fact) => fact !== "Environment: local");
  if (command !== undefined) return { top, title: [title, ...facts].join("\n"), text: command, call: { isCut } };
  if (!title.includes("edits")) return { top, title, text: facts.join("\n"), call: isCut ? { isCut } : undefined };

  // The edits are in the transcript, if anywhere. The dialog names only their files.
  const [reason = "", ...files] = shown.split(/^Destination:/m);
  const paths = files.map((file) => file.split("\n\n")[0]?.replaceAll("\n", "").trim());
  const said = paragraphsOf(reason).filter((fact) => fact !== "Description: Apply proposed file edits");
  return { top, title: said.join("\n"), text: paths.join("\n"), call: { isCut: true } };
}

/** Two blank rows part a dialog from the transcript. */
function headingIn(above: Row[]): Heading | undefined {
  const bottom = above.findLastIndex((row) => !isBlank(row) && !SCROLL_MARK.test(row.text));
  const isGap = (row: Row, at: number): boolean => isBlank(row) && isBlank(above[at - 1] ?? row);
  const edge = above.findLastIndex((row, at) => at <= bottom && (/^\S/.test(row.text) || isGap(row, at)));
  const top = above.findIndex((row, at) => at > edge && at <= bottom && !isBlank(row));
  if (top < 0) return undefined;
  const rows = above.slice(top, bottom + 1);
  const titleRows = Math.max(
    1,
    [...rows, rowOf([])].findIndex(({ cells }) => !cells[2]?.bold),
  );
  const title = sentence(rows.slice(0, titleRows).map(({ text }) => text));
  const text = paragraphsOf(unindented(rows.slice(titleRows))).join("\n\n");
  return { top, title, text, call: title === "Implement this plan?" ? { isCut: true, isPlan: true } : undefined };
}

/** One question of `request_user_input`. Any option can be given a note. */
function questionnaire([header, ...rows]: Row[], confirmKey?: TerminalKey): Dialog | undefined {
  const cursor = rows.findIndex(({ text }) => CURSOR.test(text));
  if (!header || cursor < 0) return undefined;
  const { start, end, options } = listAround(rows, cursor);
  const below = rows.slice(end);
  const field = notesIn(below);
  // In a low pane the notes can be out of sight and would be sent unseen, and so can the key that sends them.
  if (textOf(below).includes("clear notes") && !(field && confirmKey)) return undefined;

  const count = rowOf(header.cells.slice(0, QUESTION_COUNT.exec(header.text)?.[0].length));
  const question: ShownQuestion = {
    title: count.text.trim(),
    text: paragraphsOf(unindented(rows.slice(0, start))).join("\n\n"),
    options: options.map(withDescription).map((option) => ({
      ...option,
      // Enter on this one only opens the notes.
      text: { openKey: "tab", isRequired: option.label === "None of the above" },
    })),
    confirmKey,
    field,
  };
  return { state: "dialog", rows: [count, ...rows], question };
}

function notesIn(below: Row[]): Composer | undefined {
  const start = below.findIndex(({ text }) => /^ {2}›( |$)/.test(text));
  if (start < 0) return undefined;
  const rest = below.slice(start);
  const edge = rest.findIndex(({ text }, at) => at > 0 && (RULE.test(text.trim()) || /^ {2}\S/.test(text)));
  const box = rest.slice(0, edge < 0 ? undefined : edge);
  const rows = box.slice(0, box.findLastIndex((row) => !isBlank(row)) + 1);
  const lines = textOf(rows) === "  › Add notes" ? [] : typedLines(rows, NOTES_MARGIN);
  return { state: "composer", lines, busy: false };
}

function keyShownAs(name: string | undefined): TerminalKey | undefined {
  return name && keyNamed(name.replace(/\^(?=.)/, "ctrl+").replace("⌥", "alt+"));
}

const unindented = (rows: Row[]): string => textOf(rows).replace(/^ {2}/gm, "").trim();

const sentence = (parts: string[]): string => parts.join(" ").replace(/\s+/g, " ").trim();

function paragraphsOf(text: string): string[] {
  return text.split(/\n{2,}/).flatMap((paragraph) => sentence([paragraph]) || []);
}
