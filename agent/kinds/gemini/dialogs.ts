// Gemini's dialogs, and the questions in them.
import { textOf } from "../../screen/frame.ts";
import type { Composer, Dialog, ShownOption, ShownQuestion } from "../../screen/reading.ts";
import { type Row, rowOf } from "../../screen/rows.ts";
import { hasCursor } from "./composer.ts";

const BOX_ROW = /^ ?[│╰]/;
/** A scroll bar may follow the border. */
const BORDERS = /^( ?│ )(.*?) *│[ █▀▄]*$/;
/** No finished tool's box starts like this. */
const WAITING = /^(\? \S|Action Required|Answer Questions|Ready to start impl)/;
const OPTION = /^([● ]) +(\d+)\. (.*)/;
const HIDDEN = /^\.\.\. (first |last )?\d+ (lines? )?hidden/m;
const FIELD_PLACEHOLDER = /^(Enter a custom value|Enter your response|Type your feedback\.\.\.)$/;
const SEVERAL = "(Select all that apply)";
/** Gemini shows three of a question's options at a time, however tall the pane is. */
const SHOW_ALL: ShownOption = { id: "more", label: "Show all options", hasCursor: false, shortcut: "ctrl+o" };

/** `isOverComposer`: the composer shows too, as it does under an approval if the settings say so. */
export function readDialog(rows: Row[], isOverComposer: boolean, isWaiting: boolean): Dialog | undefined {
  // The list of sessions alone has no box.
  const sessions = rows.findLastIndex(({ text }) => /^ ?Chat Sessions \(/.test(text));
  if (sessions >= 0 && !isOverComposer) return { state: "dialog", rows: rows.slice(sessions) };

  const end = rows.findLastIndex(({ text }) => BOX_ROW.test(text)) + 1;
  const start = rows.findLastIndex(({ text }, at) => at < end && !BOX_ROW.test(text));
  const box = rows.slice(Math.max(start, 0), end);
  const inside = box.flatMap(({ text, cells }) => {
    const [, left, content = ""] = BORDERS.exec(text) ?? [];
    return left ? rowOf(cells.slice(left.length, left.length + content.length)) : [];
  });
  const hasTop = /^ ?╭/.test(box[0]?.text ?? "");
  // A tool's output is a box too, and is last on the screen while the composer is being redrawn.
  const isLast = !isOverComposer && rows.slice(end).every(({ text }) => /^[ █▀▄]*$|^ *Press Ctrl/.test(text));
  const isOpen =
    (hasTop && WAITING.test(inside[0]?.text ?? "")) ||
    ((isLast || isWaiting) && !/^[✓x⊷-] /.test(inside[0]?.text ?? "") && /●|\b(esc|enter)\b/i.test(textOf(inside)));
  if (isOpen) return { state: "dialog", rows: box, question: questionIn(inside, hasTop) };
  return spokenDialog(rows, isOverComposer, isWaiting);
}

/** For a screen reader there are no boxes, and a questionnaire's options are not shown at all. */
function spokenDialog(rows: Row[], isOverComposer: boolean, isWaiting: boolean): Dialog | undefined {
  const turn = rows.slice(rows.findLastIndex(({ text }) => text.startsWith("User: ")) + 1);
  const start = turn.findIndex(({ text }) => WAITING.test(text) || text.startsWith("Select Model"));
  const isChecked = ({ text }: Row): boolean => /^\(checked\) +\d+\. /.test(text);
  const isAsking = turn.some(({ text }) => /^(Question \d+ of \d+: |Review your answers$)/.test(text)) && start >= 0;
  const isOpen =
    !isOverComposer && (turn.some(isChecked) || /\bEsc to (close|cancel|exit)/.test(textOf(turn.slice(-2))));
  const isApproval = /^(\(checked\) )?\d\. No, suggest changes/.test(turn.at(-1)?.text ?? "");
  if (!isOpen && !isAsking && !isApproval && !isWaiting) return undefined;

  const shown = turn.slice(Math.max(start, 0));
  const drawn = shown.map(({ text }) => text.replace(/^(?=\d+\. )/, "  ").replace(/^\(checked\)/, "●"));
  const inside = drawn.map((text) => ({ text, cells: [] }));
  // Nothing shows where an approval begins, so only the record has its text for certain.
  return { state: "dialog", rows: shown, question: isApproval ? listQuestion(inside, false) : undefined };
}

function questionIn(inside: Row[], hasTop: boolean): ShownQuestion | undefined {
  const paragraphs = paragraphsOf(inside);
  const isAsking = /^Enter to (select|submit) ·/.test(paragraphs.at(-1)?.[0]?.text ?? "");
  return isAsking ? askedQuestion(paragraphs.slice(0, -1), hasTop) : listQuestion(inside, hasTop);
}

/** An approval, the trust prompt or a picker. */
function listQuestion(inside: Row[], hasTop: boolean): ShownQuestion | undefined {
  const list = lastList(inside);
  // The theme picker has a preview beside its list.
  if (!list || list.items.some(({ rows }) => /[│╭╰]/.test(textOf(rows)))) return undefined;
  const lines = list.above.map(({ text }) => text.replace(/^│ (.*?) *│$/, "$1")).filter((line) => !/^[╭╰▲]/.test(line));
  const isApproval = list.items.some(({ rows }) => rows[0]?.text.startsWith("No, suggest changes"));
  const [heading = "", ...body] = lines.join("\n").trim().split("\n");
  const options = list.items.map((item) => optionOf(item, heading === "Select Model"));
  if (!isApproval) return { title: heading, text: body.join("\n").trim(), options };

  const asks = body.findLastIndex((line) => /^(Allow |Apply this|Do you want)/.test(line));
  // A command's heading repeats it, cut short.
  const subject = hasTop && heading.startsWith("? Shell") ? [] : [heading.replace(/^\? /, "")];
  return {
    title: asks < 0 ? "Allow this?" : body.slice(asks).join(" ").trim(),
    text: [...subject, ...(asks < 0 ? body : body.slice(0, asks))]
      .filter((line) => !HIDDEN.test(line))
      .join("\n")
      .trim(),
    call: { isCut: !hasTop || HIDDEN.test(lines.join("\n")) },
    // An editor at the desk would leave the phone nothing to do.
    options: options.map((option) => ({ ...option, isSkipped: option.label.startsWith("Modify with external") })),
  };
}

/** A step of a questionnaire, or a plan. */
function askedQuestion(paragraphs: Row[][], hasTop: boolean): ShownQuestion | undefined {
  const last = paragraphs.at(-1) ?? [];
  const heading = hasTop ? paragraphs[0]?.[0]?.text : undefined;
  // The tabs are ticked as soon as there is an answer.
  const body = paragraphs.slice(hasTop ? 1 : 0).filter(([first]) => !first?.text.startsWith("← "));
  const textFrom = (parts: Row[][]): string => parts.map(textOf).join("\n\n");
  if (body[0]?.[0]?.text === "Review your answers:") {
    const options = [{ id: "1", label: "Submit", hasCursor: true }];
    return { title: "Review your answers", text: textFrom(body.slice(1)), options };
  }

  const text = textFrom(body.slice(0, -1));
  const isCut = !hasTop || HIDDEN.test(text);
  const isPlan = /^Yes, (automatically|manually) accept/m.test(textOf(last).replace(/^[● ] \d\. +/gm, ""));
  const question = {
    title: heading ?? (isPlan ? "Ready to start implementation?" : "Answer Questions"),
    text,
    call: isPlan || isCut ? { isCut } : undefined,
  };
  if (last[0]?.text.startsWith(">")) {
    const options = [{ id: "1", label: "Your answer", hasCursor: true, text: { isRequired: true } }];
    return { ...question, options, field: fieldIn(last.map(({ cells }) => rowOf(cells.slice(2)))) };
  }
  const choices = choicesIn(last, text.endsWith(SEVERAL) || /^[● ] \d\. \[[ x]\] /m.test(textOf(last)));
  return choices && { ...question, ...choices };
}

function choicesIn(rows: Row[], isMultiple: boolean): Pick<ShownQuestion, "options" | "field" | "tickKey"> | undefined {
  const isPartial = rows[0]?.text === "▲";
  if (isPartial && isMultiple) return { options: [SHOW_ALL] };
  const done = isMultiple ? rows.findLastIndex(({ text }) => /^[● ] {2}Done$/.test(text)) : -1;
  const isOnDone = !!rows[done]?.text.startsWith("●");
  const items = lastList(done < 0 ? rows : rows.slice(0, done), isOnDone)?.items;
  if (!items || (isMultiple && done < 0)) return undefined;

  let field: Composer | undefined;
  const options = items.map((item): ShownOption => {
    const [box = "", tick] = (isMultiple ? /^\[([ x])\] ?/ : /^ ?/).exec(item.rows[0]?.text ?? "") ?? [];
    const own = item.rows.map(({ cells }) => rowOf(cells.slice(box.length)));
    const option = { ...optionOf({ ...item, rows: own }, true), isTicked: tick === "x" };
    // The field comes last, and has no description.
    if (item !== items.at(-1) || (isPartial && option.description)) {
      return { ...option, isSkipped: isMultiple && option.label === "All of the above" };
    }
    if (item.hasCursor) field = fieldIn(own);
    return { ...option, label: "Something else", description: undefined, text: { isRequired: true } };
  });
  if (!isMultiple) return { options: isPartial ? [...options, SHOW_ALL] : options, field };
  const submit = { id: "done", label: "Done", hasCursor: isOnDone, isSubmit: true };
  return { options: [...options, submit], field, tickKey: "enter" };
}

/** The model may word the placeholder, and then only the cursor at its start tells it from an answer. */
function fieldIn(rows: Row[]): Composer {
  const lines = rows.map(({ text }) => text);
  const isEmpty = rows.some(hasCursor) ? rows[0]?.cells[0]?.inverse : FIELD_PLACEHOLDER.test(lines.join(" ").trim());
  return { state: "composer", lines: isEmpty ? [] : lines, busy: false };
}

interface Item {
  id: string;
  hasCursor: boolean;
  /** Less the number and its indent. */
  rows: Row[];
}

/** The lowest run of numbered rows, if exactly one has the cursor. Unlike text, they start at a fixed column. */
function lastList(rows: Row[], isCursorElsewhere = false): { above: Row[]; items: Item[] } | undefined {
  const items: Item[] = [];
  let top = rows.length;
  for (let at = rows.length - 1; at >= 0 && items[0]?.id !== "1"; at--) {
    const text = rows[at]?.text ?? "";
    const [, mark, id, label = ""] = OPTION.exec(`${text} `) ?? [];
    const indent = text.length + 1 - label.length;
    if (items.length > 0 && !id && !/^ {4}/.test(text)) break;
    if (!id || text.indexOf(".") > 4) continue;
    if (items[0] && Number(items[0].id) !== Number(id) + 1) return undefined;
    const next = rows.findIndex((row, index) => index > at && (index === top || !row.text.startsWith("    ")));
    const own = rows.slice(at, next < 0 ? undefined : next);
    const cut = ({ text, cells }: Row): Row => ({ text: text.slice(indent), cells: cells.slice(indent) });
    items.unshift({ id, hasCursor: mark === "●", rows: own.map(cut) });
    top = at;
  }
  const cursors = items.filter((item) => item.hasCursor).length;
  return cursors === (isCursorElsewhere ? 0 : 1) ? { above: rows.slice(0, top), items } : undefined;
}

function optionOf({ id, hasCursor, rows }: Item, isDescribed: boolean): ShownOption {
  const [label = "", ...rest] = rows.map(({ text }) => text.trim().replace(/ ✓$/, ""));
  if (isDescribed) return { id, hasCursor, label, description: rest.join(" ") || undefined };
  return { id, hasCursor, label: [label, ...rest].join(" ") };
}

function paragraphsOf(rows: Row[]): Row[][] {
  const paragraphs: Row[][] = [[]];
  for (const row of rows) row.text ? paragraphs.at(-1)?.push(row) : paragraphs.push([]);
  return paragraphs.filter((paragraph) => paragraph.length > 0);
}
