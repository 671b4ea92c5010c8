// Gemini's composer. A message in the transcript has the same shape, so it is known by what stands around it.
import { RULE, textOf } from "../../screen/frame.ts";
import type { Composer, Reading } from "../../screen/reading.ts";
import { isBlank, type Row, rowOf } from "../../screen/rows.ts";

const MARGIN = 3;
/** Of a row's columns, those that its text cannot fill. */
const OVERHEAD = 6;
const FIRST_ROW = /^ ([>*!]|\(r:\))( |$)/;
/** For a screen reader there is no margin, and the mark is spelt out. */
const SPOKEN_FIRST_ROW = /^(> |Plan mode|YOLO mode|Accepting edits|Shell mode|\(r:\) )( |$)/;
const SPOKEN_ELSEWHERE = /^((User|Model): {2}|\(checked\) +\d|[✦╭│╰▄▀─])/;
const EDGE = /^(▄▄|▀▀|──)/;
const PLACEHOLDER = /^ {2}(Type your (message|shell command)|Press '(i|Esc)' for)/;
/** How rows begin that never stand below the composer. */
const ELSEWHERE = /^([✦╭│╰▄─>ℹ⚠✕]| ╭| [\u2800-\u28ff] )/;
/** The line of the mode stands under a rule. Between it and the composer may be the context and a popup. */
const STATUS_ROWS = 16;
const SPINNER = /^ ?([\u2800-\u28ff] |.*\(esc to cancel, \d)/m;
const WAITING = /^ ?(Tip:|[\u2800-\u28ff]) Waiting for user confirm/m;
const QUEUE = /^ {0,2}Queued \(press.*((?:\n {4}.*)+)/m;
const SPOKEN_QUEUE = /^Queued \(press.*((?:\n.*)+)/m;
const FOOTER = /^\s*(workspace \(|[[~/])/;
const FOOTER_ROWS = 2;
const MODES: [string, RegExp][] = [
  ["auto_edit", /^ ?auto-accept edits |● auto edit/m],
  ["plan", /^ ?plan \S+ to manual|● plan/m],
  ["yolo", /^ ?YOLO |● YOLO/m],
  ["default", /^ ?\S+ to accept edits/m],
];

/** The composer's parts, however they are drawn. */
interface Layout {
  mark: string;
  inside: Row[];
  width?: number;
  /** From the line of the mode, or from where it would be, down to the composer. */
  status: Row[];
  /** The rows over those, with the spinner and the queue. */
  above: Row[];
  /** Where a popup may be. */
  beside: Row[];
}

export function readComposer(rows: Row[], title: string): Reading | undefined {
  const layout = drawnLayout(rows) ?? spokenLayout(rows);
  if (!layout) return showsOnlyPopup(rows) ? { state: "unrecognized", isBehindPopup: true } : undefined;
  const { mark, inside, width, status, above, beside } = layout;
  if (mark.startsWith("(r:)")) return { state: "unrecognized" };

  const lines = showsPlaceholder(inside) ? [] : inside.map(({ text }) => text);
  const busy = /^[✦⏲]/.test(title) || SPINNER.test(textOf([...above.slice(-3), ...status]));
  const composer: Composer = { state: "composer", lines, width, busy };
  if (mark === "!" || mark === "Shell mode") {
    // A backspace does not leave shell mode.
    return { state: "shell", rows: inside, composer: { ...composer, insertKey: lines.length > 0 ? undefined : "esc" } };
  }
  const queue = textOf(above);
  return {
    ...composer,
    popup: popupIn(beside, lines.join("").trim()),
    mode: MODES.find(([, pattern]) => pattern.test(textOf(status)))?.[0],
    queued: (QUEUE.exec(queue) ?? SPOKEN_QUEUE.exec(queue))?.[1],
  };
}

/** Where the composer stays during an approval, it can push the approval out of a short pane. */
export function saysItWaits(rows: Row[]): boolean {
  const { above = [], status = [] } = drawnLayout(rows) ?? {};
  return WAITING.test(textOf([...above.slice(-3), ...status]));
}

/** A long list ends in its counter, with no more than the footer below. */
function showsOnlyPopup(rows: Row[]): boolean {
  const counter = rows.findLastIndex(({ text }) => /^ ?\(\d+\/\d+\) *$/.test(text));
  const below = rows.slice(counter + 1).filter((row) => !isBlank(row));
  return counter > 0 && below.length <= FOOTER_ROWS && !rows.some(({ text }) => /^ ?[✦╭│╰]/.test(text));
}

/** Its edges are half blocks, rules, or in a terminal without true colour blank rows. */
function drawnLayout(rows: Row[]): Layout | undefined {
  const first = rows.findLastIndex(({ text }) => FIRST_ROW.test(text));
  if (first < 0) return undefined;
  const after = rows.findIndex(({ text }, at) => at > first && /^ {0,2}\S/.test(text));
  const end = after < 0 ? rows.length : after;
  const edge = EDGE.test(rows[end]?.text ?? "") ? rows[end] : undefined;
  const bottom = edge ? end : first + textEnd(rows.slice(first, end));
  const inside = rows.slice(first, bottom).map(({ cells }) => rowOf(cells.slice(MARGIN)));
  const below = rows.slice(bottom + 1);
  if (below.some(({ text }) => ELSEWHERE.test(text))) return undefined;

  const before = rows.slice(0, Math.max(first - 1, 0));
  const rule = before.findLastIndex(({ text }) => RULE.test(text) || ELSEWHERE.test(text));
  const hasStatus = RULE.test(before[rule]?.text ?? "") && before.length - rule <= STATUS_ROWS;
  const previous = before.at(-1)?.text ?? "";
  // With the details hidden, one row is left of the status.
  const isUnderStatus = hasStatus || /^\s*$|●|press tab twice/.test(previous) || SPINNER.test(previous);
  // In the alternate buffer a popup opens upwards, in place of the mode.
  const upwards = before.slice(rule + 1).filter(({ text }) => !MODES.some(([, pattern]) => pattern.test(text)));
  const typed = inside.map(({ text }) => text).join("");
  const isUnderPopup = /^ \S/.test(previous) && popupIn(upwards, typed.trim()) !== undefined;
  if (!isUnderStatus && !isUnderPopup && !showsPlaceholder(inside) && !inside.some(hasCursor)) return undefined;

  const statusAt = hasStatus ? rule + 1 : Math.max(before.length - 1, 0);
  const status = before.slice(statusAt);
  return {
    mark: `${FIRST_ROW.exec(rows[first]?.text ?? "")?.[1]}`,
    inside,
    width: edge ? edge.text.trimEnd().length - OVERHEAD : undefined,
    status,
    above: before.slice(0, statusAt),
    beside: [...below, ...upwards],
  };
}

/** How many rows belong to a composer without edges. Only the cursor tells a last blank line from the padding. */
function textEnd(rows: Row[]): number {
  return rows.findLastIndex((row) => hasCursor(row) || (!isBlank(row) && !/^ {4,}workspace \(/.test(row.text))) + 1;
}

/** For a screen reader the composer comes last, under the mode, with nothing to part it from its popup. */
function spokenLayout(rows: Row[]): Layout | undefined {
  const first = rows.findLastIndex(({ text }) => SPOKEN_FIRST_ROW.test(text));
  const [start = "", mark = ""] = SPOKEN_FIRST_ROW.exec(rows[first]?.text ?? "") ?? [];
  const isMode = ({ text }: Row): boolean =>
    /^\S/.test(text) && (text.startsWith("shell mode") || MODES.some(([, pattern]) => pattern.test(text)));
  if (first < 0 || rows.slice(first).some(({ text }) => SPOKEN_ELSEWHERE.test(text))) return undefined;
  // With the details hidden there is no mode.
  const modeAt = rows.findLastIndex((row, at) => at < first && at >= first - 3 && isMode(row));
  if (modeAt < 0 && rows[first]?.text.trim() === ">" && !rows.slice(first).some(hasCursor)) return undefined;
  const statusAt = modeAt < 0 ? first : modeAt;

  const all = rows.slice(first).map(({ cells }, at) => rowOf(cells.slice(at === 0 ? start.length : 0)));
  const [typed = "", next = ""] = all.map(({ text }) => text.trim());
  const hasPopup = /^\/\S*$/.test(typed) || (typed.startsWith("/") && next.startsWith(lastWordOf(typed)));
  const count = hasPopup ? Math.max(all.findIndex(hasCursor), 0) + 1 : all.length;
  return {
    mark,
    inside: all.slice(0, count),
    status: rows.slice(statusAt, first),
    above: rows.slice(0, statusAt),
    beside: all.slice(count),
  };
}

/** The cursor goes with the terminal's focus, and under NO_COLOR. If it shows, it is at a placeholder's start. */
function showsPlaceholder(inside: Row[]): boolean {
  const [first] = inside;
  return (
    !!first &&
    inside.length <= 2 &&
    PLACEHOLDER.test(first.text) &&
    (!!first.cells[0]?.inverse || !inside.some(hasCursor))
  );
}

export function hasCursor({ cells }: Row): boolean {
  return cells.some(({ inverse }) => inverse);
}

/** Without colours nothing marks the highlighted item, which is the first until an arrow key is pressed. */
function popupIn(rows: Row[], typed: string): string | undefined {
  const word = lastWordOf(typed);
  if (!typed.startsWith("/") && !word.includes("@")) return undefined;
  const items = rows.filter(({ text }) => /^ ?[^\s▲▼]/.test(text) && !FOOTER.test(text));
  const labels = items.map(({ text }) => `${text.trim().split(" ")[0]}`);
  const highlighted = items.findIndex(({ cells }) => cells[1]?.background);
  const query = word.replace(/^\/|^.*@/, "");
  const at = highlighted < 0 ? labels.findIndex((label) => matchesLoosely(label, query)) : highlighted;
  // A long name is wrapped.
  return [1, 2, 3].some((count) => labels.slice(at, at + count).join("") === query) ? query : labels[at];
}

function matchesLoosely(label: string, query: string): boolean {
  const letters = [...query.toLowerCase()];
  for (const letter of label.toLowerCase()) if (letter === letters[0]) letters.shift();
  return letters.length === 0 || (label.length > 8 && query.startsWith(label));
}

const lastWordOf = (text: string): string => text.slice(text.lastIndexOf(" ") + 1);
