// What has the keyboard in pi. Its composer and its dialogs take turns in one place, between the same two rules.
import { type Frame, lastFrame, textOf } from "../../screen/frame.ts";
import type { Composer, Reading } from "../../screen/reading.ts";
import { isBlank, type Row } from "../../screen/rows.ts";
import { editorIn, questionIn } from "./questions.ts";
import { EDGE, withoutScrollbar } from "./view.ts";

const SPINNER = "[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏]";
const ACTIVITY = "(Working|Running|Retrying|Compacting|Auto-compacting|Context overflow|Summarizing)";
/** An extension can change the spinner or the words. */
const BUSY_EDGE = new RegExp(`${SPINNER}|^── (\\S+ )?${ACTIVITY}`);
/** Above an extension's editor, and in a running `!` command. */
const BUSY_ROW = new RegExp(`^ ?${SPINNER} ${ACTIVITY}`);
const QUEUE = /(?:^ (?:Steering|Follow-up): .*\n)+/gm;
/** Not every error: the model's come after pi has taken the prompt. */
const REFUSAL =
  /^ ?(Error: (Compaction failed|Unknown thinking|No (API key|model|agent messages)|Failed to (export|import)|Reload failed)|(Error|Warning): (Usage:|Wait for)|Nothing to clone|No messages to fork|No entries in session)/;
const POPUP = /^(?: {2,5}\S.*\n)* {0,3}→ (\S+)/;

const KEY_HINT =
  /↑↓ \w|\b(enter|esc|escape|(ctrl|alt)\+\w+)\)? (to )?(cancel|close|confirm|go back|select|submit|toggle)\b/i;
const LIST_CURSOR = /^ ?[→›] /m;
const FIELD = /^>( |$)/;
const SEARCH_BOX = /└─* ↑ .*↓ .*─┘.?\s*$/;
const EXTERNAL_EDITOR = /^Pi will resume when the editor exits/m;
const FOOTER_ROWS = 3;

export function read(rows: Row[]): Reading {
  const last = rows.findLastIndex(({ text }) => EDGE.test(text));
  if (last < 0 || EXTERNAL_EDITOR.test(textOf(rows.slice(last)))) return { state: "unrecognized" };
  // It floats in the top corner, and leaves the composer as it was.
  const search = rows.slice(0, 4).findIndex(({ text }) => SEARCH_BOX.test(text));
  if (search >= 2) return { state: "dialog", rows: rows.slice(search - 2, search + 1) };

  const edge = edgeLike(rows[last]?.text ?? "");
  const frame = lastFrame(rows, edge);
  if (!frame || isInTranscript(frame)) return readCut(rows, last);
  if (!holdsDialog(frame.inside)) return readComposer(frame, rows[last]);

  // A dialog with an editor of its own has four rules.
  const isNested = /^\s*\S* submit {2}\S* newline/.test(textOf(frame.inside));
  const outer = isNested ? lastFrame(lastFrame(frame.above, edge)?.above ?? [], edge) : frame;
  const top = (outer?.above.length ?? 0) - 1;
  return readDialog(rows, top, last);
}

/** A rule in a draft is shorter than the pane is wide. So is the text of an edge with wide characters in its label. */
function edgeLike(lowest: string): RegExp {
  const { length } = lowest.trimEnd().replace(/\p{M}/gu, "");
  return new RegExp(`^(?=.{${length - 1},}\\S|.*[^\\0-\\u25ff])${EDGE.source}`);
}

/** The last rule is followed by more than a popup or a footer, so it is not the composer's lower edge. */
function isInTranscript({ above, below }: Frame): boolean {
  const [next] = below;
  if (!next || POPUP.test(textOf(below))) return false;
  // The transcript keeps one row however tall a dialog is, and a blank row follows each of its rules.
  return (isBlank(next) || above.length === 1) && (below.length > FOOTER_ROWS + 1 || KEY_HINT.test(textOf(below)));
}

/** What is too tall for the pane loses its end in fullscreen, and its beginning otherwise. */
function readCut(rows: Row[], edge: number): Reading {
  const footer = rows.findLastIndex(({ text }, at) => at >= rows.length - FOOTER_ROWS && /^[~/]/.test(text));
  const end = footer > edge ? footer : rows.length;
  const inside = rows.slice(edge + 1, end);
  if (inside.length <= FOOTER_ROWS && KEY_HINT.test(textOf(rows.slice(0, edge).slice(-5)))) {
    return readDialog(rows, -1, edge);
  }
  // A very tall dialog pushes the footer out too.
  const isSurelyCut = footer > edge || inside.length > FOOTER_ROWS + 1;
  if (!isSurelyCut) return { state: "unrecognized" };
  // Only the composer writes on its edge.
  const isComposer = /[^─\s]/.test(rows[edge]?.text ?? "") && inside.length > 0;
  return isComposer ? readComposer({ above: rows.slice(0, edge + 1), inside, below: [] }) : readDialog(rows, edge, end);
}

/** A draft can look like anything. Its cursor settles that, and colour gives away an extension's own dialog. */
function holdsDialog(inside: Row[]): boolean {
  const [first] = inside;
  if (!first || inside.length === 1) return !first;
  const text = textOf(inside);
  const cursor = inside.flatMap((row) => (FIELD.test(row.text) ? [] : row.cells.filter(({ inverse }) => inverse)));
  const hasOwnEditor = /^ ─{8}/m.test(text);
  if (cursor.length === 1 && !hasOwnEditor) return false;

  const paragraphs = text.trim().split(/\n{2,}/);
  const opensAsOne = isBlank(first) || FIELD.test(first.text);
  const endsInHint = KEY_HINT.test(paragraphs.at(-1) ?? "") && (opensAsOne || paragraphs.length > 1);
  return (
    endsInHint || (opensAsOne && (LIST_CURSOR.test(text) || /^>.*\n\n {2}No /m.test(text))) || inside.some(isStyled)
  );
}

/** From one edge to the other. Either may be out of sight. */
function readDialog(rows: Row[], top: number, bottom: number): Reading {
  const lines = (some: Row[]): string[] => some.map(({ text }) => text.trimEnd());
  const question = questionIn({
    lines: lines(rows.slice(top + 1, bottom)),
    before: lines(rows.slice(0, Math.max(top, 0))).map(withoutScrollbar),
    columns: (rows[top] ?? rows[bottom])?.text.trimEnd().length ?? 0,
    hasTop: top >= 0,
    hasBottom: EDGE.test(rows[bottom]?.text ?? ""),
  });
  return { state: "dialog", rows: rows.slice(Math.max(top, 0), bottom), question };
}

function readComposer({ above, inside, below }: Frame, bottom?: Row): Reading {
  const top = above.at(-1)?.text ?? "";
  const editor = editorIn([top, ...inside.map(({ text }) => text), bottom?.text ?? ""]);
  const recent = above.filter((row) => !isBlank(row)).slice(-4, -1);
  const busy = BUSY_EDGE.test(top) || recent.some(({ text }) => BUSY_ROW.test(text));
  const composer: Composer = {
    ...editor,
    busy,
    popup: editor.lines.join("") ? POPUP.exec(textOf(below))?.[1] : undefined,
    insertKey: /\bNORMAL\b/.test(bottom?.text ?? "") ? "i" : undefined,
    queued: busy || /^ ↳ /m.test(textOf(recent)) ? textOf(above).match(QUEUE)?.at(-1) : undefined,
    refusals: refusalsIn(above),
  };
  const isShell = !editor.scrolled && editor.lines.join("").trimStart().startsWith("!");
  return isShell ? { state: "shell", rows: inside, composer } : composer;
}

/** A refusal can be wrapped. Where the theme has colours, the model's words have none. */
function refusalsIn(rows: Row[]): string[] {
  const hasColors = rows.slice(-1).some(isStyled);
  const lines = rows.slice(0, -1).map(({ text }) => withoutScrollbar(text));
  return lines.flatMap((line, index) => {
    const cells = rows[index]?.cells.slice(0, line.length) ?? [];
    if (!REFUSAL.test(line) || (hasColors && !isStyled({ cells }))) return [];
    const [paragraph = ""] = lines.slice(index).join("\n").split("\n\n");
    return paragraph.replace(/\s+/g, " ").trim();
  });
}

function isStyled({ cells }: Pick<Row, "cells">): boolean {
  return cells.some(({ char, color, dim, bold }) => char.trim() && (color || dim || bold));
}
