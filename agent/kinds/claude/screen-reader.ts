// Claude Code in screen reader mode, which has no rules and no indents. What has the keyboard is always last.
import type { Reading, ShownOption, ShownQuestion } from "../../screen/reading.ts";
import type { Row } from "../../screen/rows.ts";
import { modeNamed } from "./keys.ts";

const MODE_ROW =
  /^(?:-- [A-Z ]+ -- +)?((?:manual mode|accept edits|plan mode|auto mode|bypass permissions|don't ask) on.*)/;
/** Notices come between the footer and the composer, and hints after a dialog's prompt. */
const NEAR_ROWS = 6;
const DIALOG_END = /(Escape|esc) to (cancel|close|go back)|Enter y\/n/;
const PROMPT = /^\$(?:[ \u00a0]\u00a0|\u00a0 |\s*$)/;
const SUGGESTIONS = /^\[\d+ suggestions?\]$/;
const HEADING = /^(Permission Required|Questions?): /;

/** Undefined for any other screen. */
export function readFlat(rows: Row[]): Reading | undefined {
  const lines = rows.map(({ text }) => text.trimEnd());
  const modeAbove = (end: number): string | undefined =>
    lines
      .slice(Math.max(end - NEAR_ROWS, 0), end)
      .flatMap((line) => MODE_ROW.exec(line)?.[1] ?? [])
      .at(-1);

  const prompt = rows.findLastIndex(({ text }) => PROMPT.test(text));
  const isLast = prompt === rows.length - 1;
  if (!isLast && /^[^ ─▔]/.test(`${lines.at(-1)}`) && DIALOG_END.test(lines.slice(-3).join(" "))) return dialogIn(rows);
  const shell = lines.lastIndexOf("! for shell mode");
  if (shell > prompt && shell >= lines.length - NEAR_ROWS) return { state: "shell", rows: rows.slice(shell) };
  if (prompt < 0) return undefined;

  const typed = [`${lines[prompt]?.slice(3)}`, ...lines.slice(prompt + 1)];
  const name = /^\/\S+/.exec(`${typed[0]}`)?.[0];
  const footer = modeAbove(prompt);
  // The footer gives way to a popup, which only says how many commands it has.
  const hasPopup = SUGGESTIONS.test(`${typed.at(-1)}`);
  if (footer === undefined && !name && !hasPopup) return undefined;
  return {
    state: "composer",
    lines: hasPopup ? typed.slice(0, -1) : typed,
    linesIfHinted: name ? [name] : undefined,
    busy: /to interrupt/.test(footer ?? ""),
    recognized: hasPopup ? name?.slice(1) : undefined,
    mode: modeNamed(footer ?? ""),
  };
}

function dialogIn(rows: Row[]): Reading {
  const heading = rows.findLastIndex(({ text }) => HEADING.test(text));
  const isOwn = heading > rows.findLastIndex(({ text }) => /^(you|claude|tool): /.test(text));
  const dialog = isOwn ? rows.slice(heading) : rows;
  const lines = dialog.map(({ text }) => text.trimEnd());
  return { state: "dialog", rows: dialog, question: isOwn ? questionIn(lines) : undefined };
}

/** An option is chosen by typing its number, so none is offered once something has been typed. */
function questionIn([title = "", ...lines]: string[]): ShownQuestion | undefined {
  const end = lines.findLastIndex((line) => line.startsWith("Select with numbers"));
  const start = lines.findLastIndex((line) => line.startsWith("1. "));
  const isAsked = /^Select with numbers \[1-\d\]\. Then Enter to submit or Escape to cancel:( tab to| esc to|$)/;
  if (start < 0 || end < start || !isAsked.test(lines.slice(end).join(" "))) return undefined;
  // A label can quote a command or a path, so a second list in an approval may be an imitation.
  const isApproval = title.startsWith("Permission");
  if (isApproval && lines.slice(0, start).some((line) => line.startsWith("1. "))) return undefined;

  const listed = lines.slice(start, end).join("\n");
  const options = listed.split(/\n(?=\d\. )/).map((item): ShownOption => {
    const [label = "", description] = item.slice(3).replaceAll("\n", " ").split(" — ");
    return { id: `${item[0]}`, label, description, hasCursor: false, shortcut: `${item[0]} enter` };
  });
  if (options.some(({ id }, index) => id !== `${index + 1}`)) return undefined;
  const text = lines.slice(0, start).map((line) => line.replace(/^> ?/, ""));
  return { title, text: text.join("\n"), options, call: isApproval ? { isCut: false } : undefined };
}
