// What takes the composer's place: an approval, the question tool, or the foot of a subagent's view.
// Only colour shows which option is selected, so without it there is no question to answer.
import { textOf } from "../../screen/frame.ts";
import { keyNamed } from "../../screen/keys.ts";
import type { Composer, Dialog, ShownOption, ShownQuestion } from "../../screen/reading.ts";
import { isBlank, type Row } from "../../screen/rows.ts";
import { type Block, firstLetter } from "./layout.ts";

const MAX_APPROVAL_ROWS = 15;
const BUTTONS = [
  { row: /^ {3}Allow once {3}Allow always {3}R/, labels: ["Allow once", "Allow always", "Reject"] },
  { row: /^ {3}Confirm {3}Cancel/, labels: ["Confirm", "Cancel"] },
];
const OWN_ANSWER = "Type your own answer";
const OPTION = /^ {2}(\d+)\. ?(?:\[([✓ ])\] )?(.*?)(?: ✓)? *$/;

export function readPanel(block: Block): Dialog | undefined {
  const { inside: rows, above, below } = block;
  if (below.length > 1) return undefined;
  const parts = paragraphsOf(rows);
  const [first = [], last = []] = [parts[0], parts.at(-1)];
  const dialog = (question?: ShownQuestion): Dialog => ({ state: "dialog", rows, question });

  if (/^ {2}△ Reject permission/.test(textOf(first))) return dialog(rejection(parts));
  if (/^ {2}△ /.test(textOf(first))) return dialog(approval(block));
  if (/^ *(⇆|↑)/.test(textOf(last))) return dialog(questionnaire(parts));
  if (parts.length === 1 && /Par.*Pre.*Nex/.test(first[0]?.text ?? "")) return subagentView(rows);
  // A short pane cuts off the hints at the bottom.
  const isCut = below.length === 0 && above.length <= 2;
  return isCut || /△ |⇆/.test(textOf(rows)) ? dialog() : undefined;
}

function paragraphsOf(rows: Row[]): Row[][] {
  const parts: Row[][] = [[]];
  for (const row of rows) isBlank(row) ? parts.push([]) : parts.at(-1)?.push(row);
  return parts.filter((part) => part.length > 0);
}

const joined = (rows: Row[]): string => rows.map(({ text }) => text.trim()).join(" ");
const unindented = (rows: Row[]): string =>
  textOf(rows)
    .replace(/^ {2}/gm, "")
    .replace(/^\n+|\s+$/g, "");
const fieldOf = (lines: string[]): Composer => ({ state: "composer", lines, busy: false });

function approval({ inside, above, color }: Block): ShownQuestion | undefined {
  const at = inside.findLastIndex(({ text }) => BUTTONS.some(({ row }) => row.test(text)));
  const buttons = inside[at];
  const labels = BUTTONS.find(({ row }) => row.test(buttons?.text ?? ""))?.labels ?? [];
  const options = labels.map((label, index): ShownOption => {
    const column = labels.slice(0, index).reduce((sum, earlier) => sum + earlier.length + 3, 3);
    return { id: `${index + 1}`, label, hasCursor: isSameColor(color, buttons?.cells[column]?.background) };
  });
  if (!hasOneCursor(options)) return undefined;

  const [[heading, ...subject] = []] = paragraphsOf(inside);
  const title = [heading ? [heading] : [], subject]
    .filter((part) => part.length > 0)
    .map((part) => joined(part).replace(/^\S+ /, ""))
    .join(": ");
  const body = unindented(inside.slice(inside.findIndex((row) => !isBlank(row)) + subject.length + 1, at));
  // A diff has a scroll bar, and in a wide pane its two sides stand next to each other.
  const text = /^[^:]*: Edit /.test(title)
    ? body.replace(/ +[▀▄█]$/gm, "").replace(/(?<=\S) {3,}(?=\d+ [+ ] )/g, "\n")
    : body.replace(/^\$ /, "");
  const isCut = inside.length >= MAX_APPROVAL_ROWS || (above.length <= 1 && !/\n\n$/.test(textOf(inside.slice(0, at))));
  return {
    title,
    text,
    options,
    moveKeys: ["left", "right"],
    call: subject.length > 0 || isCut ? { isCut } : undefined,
  };
}

/** The selected button is filled with the colour of the bar. */
function isSameColor(color: string | undefined, background: string | undefined): boolean {
  return color !== undefined && color.replace(/^\d+/, (code) => `${Number(code) + 10}`) === background;
}

function hasOneCursor(options: ShownOption[]): boolean {
  return options.filter(({ hasCursor }) => hasCursor).length === 1;
}

/** It follows Reject where a subagent asked. */
function rejection([, request = [], ...rest]: Row[][]): ShownQuestion {
  const lines = rest.flat().map(({ text }) => text.replace(/enter confirm +esc cancel *$/, "").trim());
  return {
    title: "Reject permission",
    text: joined(request),
    options: [{ id: "1", label: "Reject", hasCursor: true, text: {} }],
    field: fieldOf(lines.filter(Boolean)),
  };
}

function questionnaire(parts: Row[][]): ShownQuestion | undefined {
  const hints = parts.at(-1) ?? [];
  // Only several questions, or one with several answers, have tabs and a review.
  const body = parts.slice(textOf(hints).includes("⇆") ? 1 : 0, -1);
  if (!textOf(hints).includes("↑")) {
    const text = body.slice(1).map(joined).join("\n");
    return { title: "Review", text, options: [{ id: "submit", label: "Submit", hasCursor: true }] };
  }

  const start = body.findLastIndex(([row]) => row?.text.startsWith("  1."));
  const muted = hints.flatMap(({ cells }) => cells).findLast(({ char }) => char.trim())?.color;
  const items: Row[][] = [];
  for (const row of body.slice(start).flat()) OPTION.test(row.text) ? items.push([row]) : items.at(-1)?.push(row);
  const options = items.map((item) => optionOf(item, muted));
  if (start < 1 || !hasOneCursor(options) || options.some(({ id }, index) => id !== `${index + 1}`)) return undefined;

  const question: ShownQuestion = { title: "Question", text: body.slice(0, start).map(joined).join("\n\n"), options };
  const isMultiple = options.every(({ isTicked }) => isTicked !== undefined);
  if (isMultiple) Object.assign(question, { tickKey: "enter", confirmKey: "tab" });
  const own = options.at(-1);
  if (!own?.label.startsWith(OWN_ANSWER)) return question;

  // Under it stands the open field, or in muted letters what was written there before.
  const written = items.at(-1)?.slice(1) ?? [];
  const isEmpty = joined(written) === OWN_ANSWER;
  const isOpen = isEmpty || (written.length > 0 && firstLetter(written[0])?.color !== muted);
  own.label = OWN_ANSWER;
  own.text = { openKey: "enter", closeKey: isMultiple ? "enter" : undefined, isRequired: isOpen || !own.isTicked };
  if (!isOpen) return question;
  own.description = undefined;
  return { ...question, field: fieldOf(isEmpty ? [] : written.map(({ text }) => text.trim())) };
}

function optionOf([head, ...rest]: Row[], muted: string | undefined): ShownOption {
  const [, id = "", tick, label = ""] = OPTION.exec(head?.text ?? "") ?? [];
  const isDescription = (row: Row): boolean => firstLetter(row)?.color === muted;
  return {
    id,
    label: `${label} ${joined(rest.filter((row) => !isDescription(row)))}`.trim(),
    description: joined(rest.filter(isDescription)) || undefined,
    hasCursor: firstLetter(head)?.color !== muted,
    isTicked: tick === undefined ? undefined : tick === "✓",
  };
}

/** It has no composer, and Esc does not leave it. The way back is named there, unless a narrow pane has wrapped it. */
function subagentView(rows: Row[]): Dialog {
  const leaveKey = keyNamed(/Parent (\S.*?) {2}Prev/.exec(textOf(rows))?.[1] ?? "") ?? "up";
  const options = [{ id: "back", label: "Back to the main conversation", hasCursor: true }];
  const question = { title: "Subagent", text: "OpenCode is showing a subagent.", options, confirmKey: leaveKey };
  // Its count of tokens goes on changing.
  return { state: "dialog", rows: [], question, leaveKey };
}
