import { lastFrame, RULE, textOf } from "../../screen/frame.ts";
import type { Reading } from "../../screen/reading.ts";
import type { Row } from "../../screen/rows.ts";
import { BLANK, type Tui } from "../tui.ts";
import { SPINNER } from "./view.ts";

const DIALOG_HINT = /^ *[→›] |\b(enter|esc|escape|ctrl\+\w+)\b/im;
const QUEUE = /(?:^ (?:Steering|Follow-up): .*\n)+(?= ↳ )/m;
/** Not every error: the model's come after pi has taken the prompt. */
const REFUSAL =
  /^ (Error: (Compaction failed|Unknown thinking|No (API key|model|agent messages)|Failed to (export|import)|Reload failed)|(Error|Warning): (Usage:|Wait for)|Nothing to clone|No messages to fork|No entries in session)/;

export const tui: Tui = {
  read,
  // A paste opens no popup, and only an exact name runs.
  rulesFor: ({ source, argument_hint }) => ({
    confirmsName: false,
    refusesArguments: source === "builtin" && !argument_hint,
  }),
  escapes: { "/": BLANK, "!": BLANK },
  foldMarker: /\[paste#\d+(\+\d+lines|\d+chars)\]/,
  foldLength: 1_001,
  queuesCommands: true,
  reloadFor: () => ({ name: "reload", args: "" }),
  newConversation: ["new"],
};

/** The composer and every dialog sit between the same rules. Only the composer's text has no colour. */
function read(rows: Row[]): Reading {
  const frame = lastFrame(rows);
  if (!frame || frame.inside.length === 0 || frame.inside.some(isStyled)) return readDialog(rows);

  const lines = frame.inside.map(({ text }) => text);
  if (lines.join("").trimStart().startsWith("!")) return { state: "shell", rows: frame.inside };
  const popup = /^ *→ (\S+)/m.exec(textOf(frame.below))?.[1];
  const busy = SPINNER.test(frame.above.at(-1)?.text ?? "");
  const queued = QUEUE.exec(textOf(frame.above))?.[0];
  return { state: "composer", lines, busy, popup, queued, refusals: refusalsIn(frame.above) };
}

/** The model's words have no colour, and a refusal can be wrapped. */
function refusalsIn(rows: Row[]): string[] {
  return rows.flatMap((row, index) => {
    if (!REFUSAL.test(row.text) || !isStyled(row)) return [];
    const [paragraph = ""] = textOf(rows.slice(index, -1)).split("\n\n");
    return paragraph.replace(/\s+/g, " ").trim();
  });
}

function isStyled({ cells }: Row): boolean {
  return cells.some(({ char, color, dim, bold }) => char.trim() && (color || dim || bold));
}

function readDialog(rows: Row[]): Reading {
  const top = rows.findIndex(({ text }) => RULE.test(text));
  const bottom = rows.findLastIndex(({ text }) => RULE.test(text));
  const dialog = rows.slice(top === bottom ? 0 : top, bottom + 1);
  return DIALOG_HINT.test(textOf(dialog)) ? { state: "dialog", rows: dialog } : { state: "unrecognized" };
}
