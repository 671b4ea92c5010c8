import { RULE, textOf } from "../../screen/frame.ts";
import type { Reading } from "../../screen/reading.ts";
import { isBlank, type Row, rowOf } from "../../screen/rows.ts";
import type { Entry } from "../entry.ts";
import { substitutionHazard } from "../substitution.ts";
import type { Submission, Tui, TypingRules } from "../tui.ts";

const MARGIN = 2;
/** These built-ins are templates, like a file's command. The others belong to the interface. */
const TEMPLATES = ["init", "review"];
const BUNDLED_SKILL = "customize-opencode";

export const tui: Tui = {
  read,
  rulesFor,
  hazardIn,
  escapes: { "/": " ", "!": "" },
  // It attaches a picture or a PDF whose path is pasted whole.
  cutPastesAt: /(?=[fgp]["']? ?$)(?<=^.{0,500}\.(?:avi|bm|gi|jpe?|pd|pn|sv|web))/i,
  garblesFolds: true,
  foldMarker: /\[Pasted~\d+lines\]/,
  queuesCommands: true,
  // A reload takes seconds and shows only in the popup. A new skill typed too early would go to the model as prose.
  reloadFor: ({ source, needs_reload }) => (source === "skill" && needs_reload ? undefined : "SIGUSR2"),
  newConversation: ["new"],
};

function rulesFor({ name, source }: Entry): TypingRules {
  const isInterface = source === "builtin" && !TEMPLATES.includes(name);
  // The popup leaves skills out.
  const isSkill = source === "skill" || name === BUNDLED_SKILL;
  return isSkill
    ? { confirmsName: false, isRecorded: true }
    : { confirmsName: true, runsFromPopup: isInterface, refusesArguments: isInterface, isRecorded: !isInterface };
}

function hazardIn(submission: Submission): string | undefined {
  if (submission.type === "prompt") return undefined;
  const { entry, args } = submission;
  // It fills the template with JavaScript's `replaceAll`, where these stand for the text around the placeholder.
  if (/\$[`']/.test(args))
    return "OpenCode would replace $` and $' with parts of the template. Add a space after the $.";
  return substitutionHazard(entry, args);
}

function read(rows: Row[]): Reading {
  const overlay = overlayIn(rows);
  if (overlay) return { state: "dialog", rows: overlay };
  if (/^ Diff /.test(rows[0]?.text ?? "") && RULE.test(rows[1]?.text ?? "")) return { state: "dialog", rows };
  const bottom = rows.findLastIndex(isComposerEdge);
  const isLowest = bottom >= 0 && !rows.slice(bottom).some(startsWithBar);
  return isLowest ? readComposer(rows, bottom) : readPanel(rows);
}

function startsWithBar({ text }: Row): boolean {
  return /^ {0,2}┃/.test(text);
}

/** The composer's bar ends in ╹, and half blocks in the colour of its background close it. */
function isComposerEdge({ text, cells }: Row, index: number, rows: Row[]): boolean {
  const column = text.search(/(?<=^ *)╹▀▀/);
  const [bar, inside] = rows[index - 1]?.cells.slice(column) ?? [];
  return column >= 0 && bar?.char === "┃" && inside?.background?.slice(1) === cells[column + 1]?.color?.slice(1);
}

function readComposer(rows: Row[], bottom: number): Reading {
  const edge = rows[bottom] ?? rowOf([]);
  const [left, right] = [edge.text.indexOf("╹"), edge.text.lastIndexOf("▀")];
  const hasBar = ({ cells }: Row): boolean =>
    cells[left]?.char === "┃" && cells[left].color === edge.cells[left]?.color;
  const top = rows.findLastIndex((row, index) => index < bottom && !hasBar(row));
  const box = rows.slice(top + 1, bottom).map((row) => insideOf(row, left, right));

  // A blank row parts the text from the names of the agent and the model.
  const gap = box.findLastIndex(isBlank);
  const caption = box[gap + 1];
  if (!caption || gap < 2) return { state: "unrecognized" };
  if (caption.text.trim() === "Shell") return { state: "shell", rows: box };

  const typed = box.slice(1, gap);
  return {
    state: "composer",
    lines: isPlaceholder(typed[0], caption) ? [] : typed.map(({ text }) => text.slice(MARGIN)),
    busy: /[⬝■]{3}|\besc +(again to )?interrupt/.test(textOf(rows.slice(bottom + 1))),
    popup: popupIn(rows.slice(0, top + 1), left, box[0]?.cells[0]?.background),
  };
}

/** Wide characters take one cell here, so the page's background is a better border than the column. */
function insideOf({ cells }: Row, left: number, right: number): Row {
  const inside = cells.slice(left + 1, right + 1);
  const page = cells[0]?.background;
  const end = inside.findIndex(({ background }) => background === page);
  return rowOf(end > 0 ? inside.slice(0, end) : inside);
}

function isPlaceholder(row: Row | undefined, caption: Row): boolean {
  const muted = caption.cells[caption.text.indexOf("·")]?.color;
  return !!row?.text.startsWith("  Ask anything") && row.cells[2]?.color === muted;
}

/** The list sits right on the composer, between two bars. Its selected row has a background of its own. */
function popupIn(above: Row[], left: number, background: string | undefined): string | undefined {
  const list = above.slice(above.findLastIndex(({ text }) => !/^ *┃ \S.*┃/.test(text)) + 1);
  const selected = list.find(({ cells }) => cells[left + 1]?.background !== background) ?? list[0];
  return selected && /┃ \/?(\S+)/.exec(selected.text)?.[1];
}

/** A window over the page has a bold title and, at the far end of that row, a muted "esc". */
function overlayIn(rows: Row[]): Row[] | undefined {
  for (const { text, cells } of rows) {
    const hint = cells[text.search(/(?<= {2})esc(\/enter)?( {2}|\s*$)/)];
    const title = cells.find(({ bold, background, char }) => bold && char.trim() && background === hint?.background);
    if (!hint || hint.bold || !title || title.color === hint.color || hint.background === cells[0]?.background)
      continue;
    return rows.map((row) => windowIn(row, hint.background)).filter((row) => !isBlank(row));
  }
  return undefined;
}

function windowIn({ cells }: Row, background: string | undefined): Row {
  const isInside = cells.map((cell) => cell.background === background);
  return rowOf(cells.slice(Math.max(isInside.indexOf(true), 0), isInside.lastIndexOf(true) + 1));
}

/** An approval or a question takes the composer's place. */
function readPanel(rows: Row[]): Reading {
  const bottom = rows.findLastIndex(startsWithBar);
  const panel = rows.slice(rows.findLastIndex((row, index) => index < bottom && !startsWithBar(row)) + 1, bottom + 1);
  const isOpen = bottom >= rows.length - 2 && /△ |⇆|enter +(confirm|submit|toggle)|esc +dismiss/.test(textOf(panel));
  return isOpen ? { state: "dialog", rows: panel } : { state: "unrecognized" };
}
