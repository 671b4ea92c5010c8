import { substitutionHazard } from "../substitution.ts";
import { BLANK, type Tui } from "../tui.ts";
import { keysOf, modesOf } from "./keys.ts";
import { readMenu } from "./menu.ts";
import { carrierFor } from "./model.ts";
import { read } from "./screen.ts";

const RIGHT_TO_LEFT = /(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

export const tui: Tui = {
  read,
  readMenu,
  keysOf,
  modesOf,
  carrierFor,
  // It is about 200 ms.
  dialogDelayMs: 250,
  // A menu is recorded when it closes, if at all, and a compaction when it is over.
  rulesFor: ({ name, interactive }) => ({ confirmsName: true, isRecorded: !interactive && name !== "compact" }),
  hazardIn: (submission) =>
    submission.type === "command" ? substitutionHazard(submission.entry, submission.args) : undefined,
  escapes: { "/": BLANK, "!": " " },
  shellNeedsKeystroke: true,
  withoutRejected,
  unfoldOffer: /^ +paste again to expand(?![\s\S]*^─)/m,
  foldMarker: /\[Pastedtext#\d+(\+\d+lines?)?\]/,
  // It takes each line of a paste that is a picture's path out of the text, and attaches the picture.
  cutPastesAt: /(?<=\.(?:pn|jpe?|gi|web|bm))(?=[gfp]["']?\s*(?:$| \/))/im,
  escLeavesObstacles: true,
  queuesCommands: true,
  reloadFor: ({ source }) => ({ name: source === "plugin" ? "reload-plugins" : "reload-skills", args: "" }),
  // Its watcher takes up to 3 s.
  watchLagMs: 5_000,
  newConversation: ["clear", "new", "reset"],
};

/** It allows no change of writing direction but a mark in a line that has right-to-left letters. */
function withoutRejected(text: string): string {
  return text
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, "")
    .replace(/.+/g, (line) => (RIGHT_TO_LEFT.test(line) ? line : line.replace(/\p{Bidi_Control}/gu, "")));
}
