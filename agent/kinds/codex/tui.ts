import { dirname, join } from "node:path";
import { readText } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asString } from "../../files/values.ts";
import { parseYamlLastKeyWins } from "../../files/yaml.ts";
import { RULE, textOf, typedLines } from "../../screen/frame.ts";
import type { Reading, Screen } from "../../screen/reading.ts";
import { isBlank, type Row, rowOf } from "../../screen/rows.ts";
import { type Entry, isBuiltin } from "../entry.ts";
import type { Submission, Tui, TypingRules } from "../tui.ts";

const MARGIN = 2;
/** It has no bullet when animations are off. */
const TIMER = /^(?:[•◦] |[^\s›]).*\(\d[\dhms ]* • esc to interrupt\)/m;
/** In the footer, while an answer streams and there is no timer. */
const INTERRUPT_HINT = /^ {2}(?:.* · )?esc to interrupt(?: {2}|$)/m;
const QUEUE = /^(?:• )?(?:Messages to be submitted|Queued follow-up).*(?:\n {2}.*)*/gm;
const REFUSAL =
  /^[■•] ((?:'\/[\w-]+' is (?:disabled|unavailable)|Unrecognized command|Cannot access directory).*(?:\n {0,2}[^\s›•■─].*)*)/gm;
/** Under the popup for a skill or a file. */
const INSERT_HINT = /^ {2}enter(\/tab)? insert/;
/** In the footer, while the composer stays in sight and the keys go elsewhere. */
const ELSEWHERE = /^ {2}(reverse-i-search:|Save and close external editor)/m;
const KEY_HINT = /\b(enter|esc)\b/i;

export const tui: Tui = {
  read,
  rulesFor,
  popupTitleOf: (entry) => (isBuiltin(entry) ? undefined : displayNameOf(entry)),
  hazardIn,
  // It looks at the first character before it trims.
  escapes: { "/": " ", "!": " " },
  attaches: /\.\w+["']?$/,
  foldMarker: /\[PastedContent\d+chars\](#\d+)?/,
  foldLength: 1_001,
  // Text that joins a turn under way is not searched for skills.
  queuesCommands: false,
  // It looks at most every 10 s, and never at a folder that was missing when it started.
  reloadFor: ({ source }) => (source === "skill" ? "watcher" : undefined),
  // In a repository, /new first asks which worktree to use.
  newConversation: ["clear", "new"],
};

function rulesFor(entry: Entry): TypingRules {
  if (isBuiltin(entry)) {
    const isRecorded = entry.name === "review" || entry.name === "init";
    return { confirmsName: true, runsFromPopup: true, refusesArguments: !entry.argument_hint, isRecorded };
  }
  // A plugin's skills have titles that the listing does not know, so the popup is relied on only where it must be.
  return { confirmsName: entry.needs_reload === true };
}

function displayNameOf({ path = "" }: Entry): string | undefined {
  const text = readText(new Scan(), join(dirname(path), "agents/openai.yaml")) ?? "";
  const name = asString(asFields(asFields(parseYamlLastKeyWins(text).value).interface).display_name);
  return name?.trim().replace(/\s+/g, " ") || undefined;
}

function hazardIn(submission: Submission): string | undefined {
  if (submission.type === "prompt" && /^\$[a-z]/i.test(submission.text)) {
    return "A prompt that starts with $ and a name would run a skill. Put a word in front of it.";
  }
  return undefined;
}

function read(rows: Row[], { title, cursorVisible }: Screen): Reading {
  const start = rows.findLastIndex(startsComposer);
  const end = rows.findIndex((row, index) => index > start && endsComposer(row, rows[start]));
  const below = end < 0 ? [] : rows.slice(end);
  const needsAnswer = /^\[ . \] Action Required/.test(title) || below.some(offersChoice) || rows.some(isInWindow);
  if (start < 0 || needsAnswer || cursorVisible === false) return readDialog(rows, needsAnswer);
  if (ELSEWHERE.test(textOf(below))) return { state: "unrecognized" };
  const box = rows.slice(start, end < 0 ? undefined : end);
  if (rows[start]?.text.startsWith("!")) return { state: "shell", rows: box };

  const above = rows.slice(0, start - 1);
  const isPadding = (row: Row, index: number): boolean => index === box.length - 1 && isBlank(row);
  const lines = typedLines(
    box.filter((row, index) => !isPadding(row, index)),
    MARGIN,
  );
  // A draft of blank rows can fill a shaded band down to the bottom, where blank rows are left out.
  if (end < 0 && /^›\s*↑?$/.test(textOf(box).trim())) lines.push("");
  const busy =
    /^[\u2800-\u28ff]/.test(title) || TIMER.test(textOf(above.slice(-3))) || INTERRUPT_HINT.test(textOf(below));
  const transcript = textOf(above);
  const queued = transcript.match(QUEUE)?.join("\n");
  const refusals = Array.from(transcript.matchAll(REFUSAL), ([, text = ""]) => text.replace(/\s+/g, " "));
  return { state: "composer", lines, busy, popup: popupIn(above), queued, refusals };
}

/** The same mark is faint in the transcript, and part of a bold bar in a list. */
function startsComposer({ cells: [mark, ...rest] }: Row): boolean {
  // Herdr gives a blank that was never written the mark's style, so the text must be bold too.
  const isBar = rest[0]?.bold && rest.find(({ char }) => char !== " ")?.bold;
  return /[›!]/.test(mark?.char ?? "") && !!mark?.bold && !mark.dim && !mark.inverse && !isBar;
}

/** It is a shaded band where the terminal tells its background colour, and has a rule under it elsewhere. */
function endsComposer(row: Row, first: Row | undefined): boolean {
  return RULE.test(row.text) || (!isBlank(row) && row.cells[0]?.background !== first?.cells[0]?.background);
}

/** A question's answer is written in a composer too, but one with its own keys under it. */
function offersChoice({ text, cells }: Row): boolean {
  return !!cells[text.search(/\benter (to )?(submit|select|confirm|accept)/i)]?.bold;
}

/** A window may float over the transcript and leave the composer in sight. No message mixes bold and faint like it. */
function isInWindow({ text, cells }: Row): boolean {
  const isBold = (at: number): boolean => !!cells[at]?.bold && !cells[at].dim;
  const title = text.search(/─ \S.* ──/);
  const hint = INSERT_HINT.test(text) ? -1 : text.search(/\besc (back|close|cancel)/);
  return (!!cells[title]?.dim && isBold(title + 2)) || (isBold(hint) && !!cells[hint + 4]?.dim);
}

function popupIn(above: Row[]): string | undefined {
  const rows = INSERT_HINT.test(above.at(-1)?.text ?? "") ? above.slice(0, -2) : above;
  const list = rows.slice(rows.findLastIndex(isBlank) + 1);
  const selected = list.findLast(({ text, cells }) => text.startsWith("› ") && cells[MARGIN]?.bold);
  return selected && /^› \/?(\S+(?: \S+)*)/.exec(selected.text)?.[1];
}

function readDialog(rows: Row[], needsAnswer: boolean): Reading {
  if (!needsAnswer && !KEY_HINT.test(textOf(rows.slice(-2)))) return { state: "unrecognized" };
  // A dialog has no edge. In the transcript above it, a timer runs and bullets blink.
  const still = rows.filter(({ text }) => !TIMER.test(text));
  return { state: "dialog", rows: still.map((row) => (/^[•◦]/.test(row.text) ? rowOf(row.cells.slice(1)) : row)) };
}
