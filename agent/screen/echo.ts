// Recognising our own text in a composer.
import type { Composer } from "./reading.ts";

/** Wrapping moves white space, and terminals differ in which marks and invisible characters they keep. */
const UNRELIABLE = /[\s\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
/** Agents and terminals disagree on how wide these are, so parts of one, or one next to another, get drawn over. */
const EMOJI = /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}]+/gu;
const ANY_EMOJI = "☺";
/** What an agent shows in place of a paste or an attachment. */
const LABEL = /\[[^[\]]*\]/g;
/** No agent's composer scrolls before it is this tall, in a pane of 24 rows. */
const SCROLLING_ROWS = 5;

export interface Echo {
  /** The outline of what the composer holds in front of our text. */
  before: string;
  /** The pastes that it shows as they are, and how many it shows as a marker. */
  literal: string;
  folds: number;
}

export function shownIn({ lines }: Composer): string {
  return visible(lines.join(""));
}

/** Blank rows count, since the text above them may have scrolled out of sight. */
export function hasDraft(composer: Composer): boolean {
  return composer.lines.length > 1 || shownIn(composer) !== "";
}

export function beginsWith(composer: Composer, text: string): boolean {
  return outline(text) !== "" && outline(shownIn(composer)).startsWith(outline(text));
}

/** Undefined unless the composer ends in `pastes`, each of them either spelt out or folded into a marker. */
export function findEcho(composer: Composer, pastes: string[], foldMarker: RegExp): Echo | undefined {
  const endsInMarker = new RegExp(`(?:${foldMarker.source})$`);
  const echo = { before: outline(shownIn(composer)), literal: "", folds: 0 };

  for (const [index, paste] of [...pastes.entries()].reverse()) {
    const expected = outline(paste);
    const earlier = outline(pastes.slice(0, index).join(""));
    if (echo.before.endsWith(expected)) {
      const sharesEmoji = earlier.endsWith(ANY_EMOJI) && expected.startsWith(ANY_EMOJI);
      echo.before = echo.before.slice(0, echo.before.length - expected.length) + (sharesEmoji ? ANY_EMOJI : "");
      echo.literal = paste + echo.literal;
    } else if (isLong(paste) && endsInMarker.test(echo.before)) {
      echo.before = echo.before.replace(endsInMarker, "");
      echo.folds += 1;
    } else if (mayHaveScrolled(composer) && shownIn(composer) && outline(earlier + expected).endsWith(echo.before)) {
      return { ...echo, before: "", literal: pastes.slice(0, index + 1).join("") + echo.literal };
    } else {
      return undefined;
    }
  }
  return echo;
}

/** Whether all that it shows can have come from `pastes`, though perhaps with gaps, out of order or as a label. */
export function showsOnly(composer: Composer, pastes: string[]): boolean {
  const whole = outline(shownIn(composer));
  const all = outline(pastes.join(""));
  const shown = whole.replace(LABEL, (label) => (all.includes(label) ? label : ""));
  const sent = shown === whole ? all : outline(pastes.filter((paste) => !isLong(paste)).join(""));
  // The part that is out of sight would account for any letter.
  const ascii = (text: string): string => text.replace(/\P{ASCII}/gu, "");
  if (mayHaveScrolled(composer) && !ascii(sent).endsWith(ascii(shown))) return false;

  const unused = [...sent];
  return [...shown].every((char) => unused.includes(char) && unused.splice(unused.indexOf(char), 1));
}

function mayHaveScrolled({ scrolled, lines }: Composer): boolean {
  return scrolled || lines.length >= SCROLLING_ROWS;
}

/** Shorter text is folded by no agent, and fits every composer. */
export function isLong(text: string): boolean {
  return text.length > 120 || text.split("\n").length > 2;
}

export function visible(text: string): string {
  return text.normalize("NFKD").replace(UNRELIABLE, "");
}

/** As much of a text as every screen shows alike. */
export function outline(text: string): string {
  // Claude Code draws a replacement character for some invisible ones.
  return visible(text).replaceAll("\ufffd", "").replace(EMOJI, ANY_EMOJI);
}
