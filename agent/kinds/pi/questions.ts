// The choices in pi's pickers, and in the dialogs that extensions open.
import { keyNamed, type TerminalKey } from "../../screen/keys.ts";
import type { Composer, ShownOption, ShownQuestion } from "../../screen/reading.ts";
import { EDGE } from "./view.ts";

const MAX_PADDING = 3;
const COUNTER = /^ +\((\d+)\/\d+\)/;
const COUNTDOWN = / \(\d+s\)$/;
/** The keys that confirm come first, as the user has bound them. */
const CONFIRM_HINT = /^ +(?:↑↓ navigate {2}|Type to search · )?(\S+) (?:to )?(?:select|save|submit|change|toggle)\b/m;
/** For the pickers that have no title between their rules. */
const TITLES: [RegExp, string][] = [
  [/^(Only showing models|Scope: )|^ {2}Model Name: /m, "Model"],
  [/^>/, "Settings"],
];

/** The rows of a dialog, less its edges. */
export interface DialogText {
  lines: string[];
  before: string[];
  columns: number;
  hasTop: boolean;
  hasBottom: boolean;
}

export function questionIn(dialog: DialogText): ShownQuestion | undefined {
  // An extension's words are indented, so they cannot pass for a row that starts in the first column.
  if (dialog.lines.some((line) => EDGE.test(line))) return textQuestion(dialog);
  if (dialog.lines.some((line) => /^> \d+\. /.test(line)) && dialog.lines[0]) return questionnaire(dialog);
  if (dialog.lines.some((line) => /^[→›] /.test(line))) return picker(dialog);
  // They could pass for the options, though, if the true ones were out of sight.
  if (!dialog.hasBottom) return undefined;
  return selector(dialog) ?? textQuestion(dialog) ?? review(dialog);
}

/** What one of pi's editors holds, given its rows with both edges. */
export function editorIn([top = "", ...rows]: string[]): Composer {
  const bottom = rows.pop() ?? "";
  const indents = rows.map((row) => row.search(/\S/)).filter((indent) => indent >= 0);
  const padding = Math.min(MAX_PADDING, ...indents);
  return {
    state: "composer",
    lines: rows.map((row) => row.slice(padding).trimEnd()),
    busy: false,
    scrolled: /↑ \d+ more/.test(top),
    rowsBelow: Number(/↓ (\d+) more/.exec(bottom)?.[1] ?? 0),
    // A column is kept for the cursor, and the space after a word must fit too.
    width: top.trimEnd().length - Math.max(1, 2 * padding) - 1,
  };
}

/** `ui.confirm`, `ui.select`, and the trust prompt. */
function selector({ lines, hasTop }: DialogText): ShownQuestion | undefined {
  const hint = lines.findLastIndex((line) => line.startsWith(" ↑↓ navigate  "));
  const start = lines.lastIndexOf("", hint - 2) + 1;
  if (hint < 2 || start === 0) return undefined;
  const options = listed(lines.slice(start, hint - 1).map((line) => (COUNTER.test(line) ? line : line.slice(1))));
  const { title, text } = hasTop
    ? heading(lines.slice(0, start))
    : { title: "pi asks", text: body(lines.slice(0, start)) };
  const isAboutCall = text !== "" && !/^(Trust project folder|Project trust)/.test(title);
  const call = isAboutCall ? { isCut: !hasTop } : undefined;
  return options && { title, text, call, options, confirmKey: confirmKeyIn(lines.slice(hint)) };
}

/** `ui.input` and `ui.editor`. */
function textQuestion({ lines, columns, hasTop }: DialogText): ShownQuestion | undefined {
  const start = lines.findIndex((line) => line.startsWith(">") || EDGE.test(line));
  const end = lines.findLastIndex((line) => /^ \S* submit {2}/.test(line));
  if (!hasTop || start < 0 || end < start) return undefined;
  const rows = lines.slice(start, end - 1);
  const typed = rows[0]?.slice(2) ?? "";
  // One row scrolls sideways once it is full, and a character may take two columns.
  const field: Composer =
    rows.length > 1
      ? editorIn(rows)
      : { state: "composer", lines: [typed], busy: false, scrolled: 2 * typed.length >= columns - 6 };
  const options = [{ id: "1", label: "Answer", hasCursor: true, text: {} }];
  return { ...heading(lines.slice(0, start)), options, field, confirmKey: confirmKeyIn(lines.slice(end)) };
}

/** `/model`, `/settings`, `/resume`, `/thinking`, `/tree`, `/fork` and the like. */
function picker({ lines, before, hasTop, hasBottom }: DialogText): ShownQuestion | undefined {
  // `/fork` gives each message three rows.
  const rows = lines
    .join("\n")
    .replace(/\n {2}Message \d+ of \d+\n/g, "")
    .split("\n");
  const cursor = rows.findIndex((row) => /^[→›] /.test(row));
  const start = rows.lastIndexOf("", cursor) + 1;
  const end = [...rows, ""].indexOf("", cursor);
  const shown = listed(rows.slice(start, end), true);
  // Enter would delete the session, and not resume it.
  if (!shown || rows.some((row) => row.startsWith("Delete session?"))) return undefined;

  // Without its counter, a list that scrolls has only its labels to go by.
  const isWhole = hasBottom || end < rows.length;
  const options = isWhole ? shown : shown.map((option) => ({ ...option, id: option.label }));
  if (new Set(options.map(({ id }) => id)).size < options.length || (!hasTop && start === 0)) return undefined;

  const own = heading(rows.slice(0, start).filter((row) => !row.startsWith(">")));
  const title =
    (own.title.startsWith("Model Conf") ? undefined : TITLES.find(([sign]) => sign.test(rows.join("\n")))?.[1]) ??
    (own.title.replace(/^(Resume Session).*/, "$1") ||
      before.findLast((line) => /^ +(Session Tree|Fork from Message)$/.test(line))?.trim());
  const text = title === own.title ? own.text : "";
  return { title: title ?? "Choose", text, options, confirmKey: confirmKeyIn(rows.slice(end)) };
}

/** The `question` and `questionnaire` extensions that come with pi. They ignore the user's key bindings. */
function questionnaire({ lines, hasBottom }: DialogText): ShownQuestion | undefined {
  const start = lines.findIndex((line) => /^[> ] 1\. /.test(line));
  const end = lines.indexOf("", start);
  if (!hasBottom || start < 0 || end < 0) return undefined;
  const items = lines
    .slice(start, end)
    .join("\n")
    .split(/\n(?=[> ] \d+\. )/);
  const options = items.map((item, index): ShownOption => {
    const [first = "", ...description] = item.split(/\n {5}/);
    const label = oneLine(first.replace(/^. \d+\. | ✎$/g, ""));
    const takesText = index === items.length - 1 && label === "Type something.";
    return {
      id: `${index + 1}`,
      label,
      description: oneLine(description.join(" ")) || undefined,
      hasCursor: item.startsWith(">"),
      text: takesText ? { openKey: "enter", isRequired: true } : undefined,
    };
  });
  const [top, bottom] = lines.flatMap((line, at) => (at > end && /^ ─/.test(line) ? at : []));
  const field = top && bottom ? editorIn(lines.slice(top, bottom + 1).map((line) => line.slice(1))) : undefined;
  const asked = body(lines.slice(0, start)).replace(/^←[^→]*→\n*/, "");
  return { title: "Question", text: asked, options, field };
}

/** The questionnaire's last step. */
function review({ lines }: DialogText): ShownQuestion | undefined {
  const [start, end] = [lines.indexOf(" Ready to submit"), lines.lastIndexOf(" Press Enter to submit")];
  if (!lines[0]?.startsWith(" ← ") || start < 0 || end < start) return undefined;
  return { ...heading(lines.slice(start, end)), options: [{ id: "1", label: "Submit", hasCursor: true }] };
}

/** Each option starts with a cursor or two spaces, and wraps to the first column. Ids are places in the whole list. */
function listed(rows: string[], hasColumns = false): ShownOption[] | undefined {
  const counter = rows.findIndex((row) => COUNTER.test(row));
  const items = (counter < 0 ? rows : rows.slice(0, counter)).join("\n").split(/\n(?=[→› ] )/);
  const cursors = items.flatMap((item, at) => (/^[→›] /.test(item) ? at : []));
  const [cursor] = cursors;
  if (cursor === undefined || cursors.length > 1) return undefined;
  const firstId = Number(COUNTER.exec(rows[counter] ?? "")?.[1] ?? cursor + 1) - cursor;
  return items.map((item, at) => {
    const [, tick, text = ""] = /^..(✓ )? *(.*)/s.exec(item) ?? [];
    const [label = "", ...details] = hasColumns ? text.split(/ {2,}/) : [text];
    const description = oneLine([tick, ...details].join(" ")) || undefined;
    return { id: `${firstId + at}`, label: oneLine(label), description, hasCursor: at === cursor };
  });
}

function heading(lines: string[]): { title: string; text: string } {
  const [title = "", ...rest] = body(lines).split("\n");
  return { title, text: rest.join("\n").replace(/^\n+/, "") };
}

function body(lines: string[]): string {
  return lines
    .map((line) => line.replace(/^ /, "").replace(COUNTDOWN, ""))
    .join("\n")
    .trim();
}

function confirmKeyIn(hint: string[]): TerminalKey | undefined {
  const names = CONFIRM_HINT.exec(hint.join("\n"))?.[1]?.split("/") ?? [];
  return names.map(keyNamed).find(Boolean);
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
