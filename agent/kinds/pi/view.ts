// What pi's screen and title say about its session.
import { basename } from "node:path";
import { homeOf } from "../../files/launch.ts";
import { expandPath } from "../../files/paths.ts";
import type { RunningAgent } from "../record.ts";

const FOLDER_ROW = /^([~/].*?)(?: \([^\s()]+\))?(?: • .*)?$/;
const TOKENS_ROW = /^((?:[↑↓RW][\d.]+[kM]? )*).*?(?:\d%|\?)\/\d/;
const BANNER = /^\s*\S+ +v(\d+\.\d+\.\d+\S*)\n/;
const SWITCH = /^ (Navigated) to selected point$|^ (Resumed) session\b.*|^ (?:Cloned|Forked) to new session$/gm;
const SPINNER = /[\u2800-\u28ff]/;
/** A rule across the pane. A modal editor ends its lower one with the mode. */
export const EDGE = /^─.*─( [A-Z][A-Z -]+\S*)?\s*$/;
const SCROLLED_UP = /Jump to latest/;

export interface View {
  /** The rows above the composer or the menu. */
  transcript: string;
  /** A session from another folder takes pi there, but not its process. */
  cwd: string;
  /** "" if the session has none, and absent if the title is not pi's. */
  name?: string;
  /** The footer's sums, such as `↑1.2k ↓300`: "" before the first answer, and absent if they cannot be seen. */
  tokens?: string;
  /** From the banner, so the transcript is in sight from its start. */
  version?: string;
  isScrolledUp: boolean;
  isBusy: boolean;
  /** The last change of session or branch that pi has announced, and the transcript on either side. */
  switched?: { by: "tree" | "resume" | "fork"; before: string; after: string };
}

export function viewOf({ screen, title, launch }: RunningAgent): View {
  const rows = screen.split("\n").map(withoutScrollbar);
  const rules = rows.flatMap((row, index) => (EDGE.test(row) ? index : []));
  const footer = rows.slice((rules.at(-1) ?? rows.length) + 1);
  // The tree lists messages of every branch, and has a rule of its own.
  const tree = rows.findLastIndex((row, index) => row.trim() === "Session Tree" && rules.includes(index - 1));
  const transcript = rows.slice(0, tree < 0 ? (rules.at(-2) ?? 0) : tree - 1).join("\n");

  const at = footer.findLastIndex((row) => TOKENS_ROW.test(row));
  const shownFolder = FOLDER_ROW.exec(footer[at - 1] ?? "")?.[1];
  const folder = shownFolder && expandPath(shownFolder, "/", homeOf(launch));
  // A narrow footer cuts the path short, which the title gives away.
  const cwd = folder && title.endsWith(` - ${basename(folder)}`) ? folder : launch.cwd;
  const ending = ` - ${basename(cwd)}`;

  const last = [...transcript.matchAll(SWITCH)].at(-1);
  return {
    transcript,
    cwd,
    name: title.startsWith("π - ") && title.endsWith(ending) ? title.slice("π - ".length, -ending.length) : undefined,
    tokens: TOKENS_ROW.exec(footer[at] ?? "")?.[1]?.trim(),
    version: BANNER.exec(transcript)?.[1],
    isScrolledUp: SCROLLED_UP.test(screen),
    isBusy: SPINNER.test(rows[rules.at(-2) ?? -1] ?? ""),
    switched: last && {
      by: last[1] ? "tree" : last[2] ? "resume" : "fork",
      before: transcript.slice(0, last.index),
      after: transcript.slice(last.index + last[0].length),
    },
  };
}

export function withoutScrollbar(row: string): string {
  return row.replace(/ [│┃█]\s*$/, "").trimEnd();
}
