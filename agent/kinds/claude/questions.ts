// Claude Code's dialogs: approvals, plans, questionnaires and pickers. All are some text over a list with a cursor.
import { RULE, textOf } from "../../screen/frame.ts";
import { keyNamed } from "../../screen/keys.ts";
import type { Reading, ShownOption, ShownQuestion } from "../../screen/reading.ts";
import type { Row } from "../../screen/rows.ts";

/** A session's name is set into the rule, and a long one leaves only its last dash. */
export const TOP_EDGE = /^(─.*| \S.* )─\s*$/;
const DIALOG_HINT = /\b(esc|enter|space|tab) (to|or) |^ *❯ /im;
const NUMBERED = /^( *(?:[❯↑↓] +)?(\d+)\. +)(?:(\[[ ✔✓]\]) )?(.*)/;
/** Only these are told from the rest of a wrapped label. */
const UNNUMBERED = /^( +(?:❯ )?)()()((?:Yes|No)\b.*)/;
const SUBMIT_ROW = /^ +(❯)? +(Next|Submit)$/;
/** It names the key that the user has bound. */
const CONFIRM_HINT = /(\S+) to (?:select|confirm|save|submit)\b/;
const RIGHT_MARGIN = 2;
const INNER_RULE = /^ *[╌─]{9,}$/;
const MORE_LINES = /^ *[↑↓] \d+ more lines?/;
const PLAN_FEEDBACK = /\S+ to approve with this/;
const PLACEHOLDER =
  /^(Type something( else|\.)?|Tell Claude what to change|and tell Claude what to do (next|differently))$/;

/** An option as it is drawn. Its rows begin in the label's column. */
interface Item {
  id: string;
  hasCursor: boolean;
  box?: string;
  rows: string[];
  /** The column in which they begin. */
  indent: number;
}

interface List {
  above: string[];
  items: Item[];
  below: string[];
  isNumbered: boolean;
}

export function readDialog(screen: Row[]): Reading {
  // The composer's top edge stays under a dialog if it has a name in it.
  const rows = TOP_EDGE.test(screen.at(-1)?.text ?? "") ? screen.slice(0, -1) : screen;
  const overlay = rows.findIndex(({ text }) => text.startsWith("▔"));
  const top = overlay < 0 ? rows.findIndex(({ text }) => RULE.test(text)) : overlay;
  const dialog = rows.slice(Math.max(top, 0));
  if (overlay < 0 && !DIALOG_HINT.test(textOf(top < 0 ? dialog.slice(-3) : dialog))) return { state: "unrecognized" };

  const list = listIn(textOf(rows.slice(top + 1)).split("\n"));
  const question = list && questionOf(list, top < 0, rows[top]?.text.trimEnd().length ?? 0);
  const confirmKey = keyNamed(CONFIRM_HINT.exec(list?.below.join(" ") ?? "")?.[1] ?? "");
  return { state: "dialog", rows: dialog, question: question && { ...question, confirmKey } };
}

/** The list around the lowest cursor. What is being asked about comes before it, so cannot pass for it. */
function listIn(lines: string[]): List | undefined {
  const cursor = lines.findLastIndex((line) => /^ +❯ /.test(line));
  const column = lines[cursor]?.indexOf("❯") ?? -1;
  const pattern = UNNUMBERED.test(lines[cursor] ?? "") ? UNNUMBERED : NUMBERED;
  const startIn = (line = ""): RegExpExecArray | null =>
    line.search(/[^ ❯↑↓]/) === column + 2 ? pattern.exec(line) : null;
  const isInList = (line = ""): boolean => line.search(/[^ ❯↑↓]/) >= column + 2 && !MORE_LINES.test(line);
  if (cursor < 0 || !(startIn(lines[cursor]) || SUBMIT_ROW.test(`${lines[cursor]}`))) return undefined;

  let [first, end] = [cursor, cursor];
  for (let at = cursor; isInList(lines[at]); at--) if (startIn(lines[at])) first = at;
  while (isInList(lines[end])) end++;
  const items: Item[] = [];
  let indent = 0;
  for (const line of lines.slice(first, end)) {
    const [, start, number, box, label = ""] = startIn(line) ?? [];
    const submit = items.at(-1)?.box && line.search(/\w/) < indent ? SUBMIT_ROW.exec(line) : null;
    if (start) {
      indent = line.length - label.length;
      items.push({ id: number || `${items.length + 1}`, hasCursor: start.includes("❯"), box, rows: [label], indent });
    } else if (submit) items.push({ id: "submit", hasCursor: !!submit[1], rows: [`${submit[2]}`], indent });
    else items.at(-1)?.rows.push(line.slice(Math.min(indent, line.search(/\S/))));
  }
  const below = lines.slice(end);
  const isInOrder = items.every(({ id }, index) => id === "submit" || Number(id) === Number(items[0]?.id) + index);
  const hasBoxBeside = items.some(({ rows }) => /\s[┌╭]─/.test(rows.join("")));
  const isInText = below.some((line) => INNER_RULE.test(line));
  // A label can quote a command or a path, and so hold what looks like a list. The true cursor is then further left.
  const isInLabel = lines.slice(0, first).some((line) => /^ +❯ +\d+\. /.test(line) && line.indexOf("❯") < column);
  if (!isInOrder || hasBoxBeside || isInText || isInLabel || !items.some(({ hasCursor }) => hasCursor))
    return undefined;
  return { above: lines.slice(0, first), items, below, isNumbered: pattern === NUMBERED };
}

function questionOf(list: List, isCut: boolean, width: number): ShownQuestion | undefined {
  const [title = "", ...text] = wordsIn(list.above);
  if (!isCut && /^Ask( {2}| · |$)/.test(title)) return questionnaire(list, text, width);
  if (list.items.some(({ rows }) => PLAN_FEEDBACK.test(rows.join(" "))) || title === "Ready to code?")
    return plan(list);
  const isApproval = /(^|\n) Do you want to /.test(list.above.join("\n"));
  if (isApproval && (isCut || list.above.some((line) => INNER_RULE.test(line)))) return approval(list, isCut);
  if (isCut || !title || list.items.some(({ box }) => box)) return undefined;
  return { title, text: text.join("\n"), options: list.items.map(inColumns) };
}

/** Without rules, bars and the indent that all rows share. */
function wordsIn(lines: string[]): string[] {
  const kept = lines.filter((line) => line.trim() && !INNER_RULE.test(line));
  const indent = Math.min(...kept.map((line) => line.search(/\S/)));
  return kept.map((line) => line.slice(indent).replace(/^│ ?| {2,}[↑↓]$/g, ""));
}

function approval({ above, items, below, isNumbered }: List, isCut: boolean): ShownQuestion {
  const words = wordsIn(above);
  const asking = words.findLastIndex((line) => line.startsWith("Do you want to "));
  const [title = "", ...text] = isCut ? [words.slice(asking).join(" "), ...words.slice(0, asking)] : words;
  // Some, such as the one for a web page, have the field's placeholder as a plain label.
  const hasFields =
    title !== "Fetch" && !items.some(({ hasCursor, rows }) => !hasCursor && /^No, and tell/.test(`${rows[0]}`));
  const amendable = (hasFields ? ["Yes", "No"] : []).map((word) =>
    items.find(({ rows }) => rows[0]?.split(",")[0] === word),
  );
  let field: ShownQuestion["field"];
  const options = items.map((item): ShownOption => {
    const option = { id: item.id, label: joined(item.rows), hasCursor: item.hasCursor };
    const shortcut = isNumbered ? item.id : undefined;
    if (!amendable.includes(item)) return { ...option, shortcut };
    const amendment = /^\w+,(.*)/.exec(option.label)?.[1];
    if (item.hasCursor && amendment !== undefined && !below.join("").includes("to amend")) field = fieldOf(amendment);
    return { ...option, shortcut: amendment === undefined ? shortcut : undefined, text: { openKey: "tab" } };
  });
  const isPartial = isCut || below.some((line) => MORE_LINES.test(line));
  return { title, text: text.join("\n"), call: { isCut: isPartial }, options, field };
}

function plan({ above, items }: List): ShownQuestion {
  const rules = above.flatMap((line, at) => (INNER_RULE.test(line) ? at : []));
  const [title = "Plan"] = wordsIn(above.slice(0, rules[0]));
  const body = rules.length > 1 ? above.slice(rules[0], rules.at(-1)) : [];
  const isWhole = above.filter((line) => line.includes("╌╌╌")).length > 1 && !above.some((line) => / [↑↓]$/.test(line));
  let field: ShownQuestion["field"];
  const options = items.map(({ id, hasCursor, rows }): ShownOption => {
    const [label = "", hint] = joined(rows).split(PLAN_FEEDBACK);
    if (hint === undefined && !PLACEHOLDER.test(label)) return { id, label, hasCursor };
    if (hasCursor) field = fieldOf(label);
    return { id, label: label.trim(), hasCursor, text: { isRequired: true } };
  });
  return { title, text: wordsIn(body).join("\n"), call: { isCut: !isWhole }, options, field };
}

/** Its row of tabs is left out, since it changes as boxes are ticked. */
function questionnaire({ items, below }: List, words: string[], width: number): ShownQuestion | undefined {
  const isReview = items[0]?.rows[0] === "Submit answers";
  const hasMore = /more option/.test(below.join(""));
  const last = isReview || hasMore ? undefined : items.findLast(({ id }) => id !== "submit");
  let field: ShownQuestion["field"];
  const options = items.map((item): ShownOption => {
    const { id, hasCursor, box, rows } = item;
    const option = { id, hasCursor, isTicked: box ? box !== "[ ]" : undefined, isSubmit: id === "submit" || undefined };
    if (item !== last) return { ...option, ...described(item, width) };
    if (hasCursor) field = fieldOf(joined(rows));
    return { ...option, label: joined(rows), text: { isRequired: true } };
  });
  if (isReview) return { title: "Submit these answers?", text: words.join("\n"), options };
  if (!items[0]?.box) return { title: joined(words), text: "", options, field };
  // Boxes that are out of sight may be ticked.
  const isAllShown = items[0].id === "1" && items.at(-1)?.id === "submit" && !hasMore;
  return isAllShown ? { title: joined(words), text: "", options, field, tickKey: "space" } : undefined;
}

/** The description begins with the first row that is not a wrapped one. */
function described({ rows, indent }: Item, width: number): Pick<ShownOption, "label" | "description"> {
  const room = width - indent - RIGHT_MARGIN;
  const found = rows.findIndex((row, at) => at > 0 && `${rows[at - 1]} ${row.split(" ")[0]}`.length <= room);
  const start = found < 0 ? 1 : found;
  return { label: joined(rows.slice(0, start)), description: joined(rows.slice(start)) || undefined };
}

/** A picker has its descriptions in a second column. */
function inColumns({ id, hasCursor, rows: drawn }: Item): ShownOption {
  const rows = drawn.map((row) => row.replace(/ {2,}[↑↓]$/, ""));
  const column = /^.*?\S {2,}(?=[^\s✔])/.exec(`${rows[0]}`)?.[0].length;
  const description = column === undefined ? undefined : joined(rows.map((row) => row.slice(column)));
  return { id, label: joined(rows.map((row) => row.slice(0, column))), description, hasCursor };
}

function fieldOf(text: string): ShownQuestion["field"] {
  return { state: "composer", lines: PLACEHOLDER.test(text.trim()) ? [] : [text.trim()], busy: false };
}

function joined(rows: string[]): string {
  return rows.join(" ").replace(/\s+/g, " ").trim();
}
