// Recognising our own text in a composer.
import type { Composer } from "./reading.ts";

/** Wrapping moves white space, and terminals differ in which marks and invisible characters they keep. */
const UNRELIABLE = /[\s\p{M}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
/** No agent's composer scrolls before it is this tall, in a pane of 24 rows. */
const SCROLLING_ROWS = 5;

export interface Echo {
  /** What the composer holds in front of our text. */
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
  return visible(text) !== "" && shownIn(composer).startsWith(visible(text));
}

/** Undefined unless the composer ends in `pastes`, each of them either spelt out or folded into a marker. */
export function findEcho(composer: Composer, pastes: string[], foldMarker: RegExp): Echo | undefined {
  const endsInMarker = new RegExp(`(?:${foldMarker.source})$`);
  const hasScrolled = composer.scrolled || composer.lines.length >= SCROLLING_ROWS;
  const echo = { before: shownIn(composer), literal: "", folds: 0 };

  for (const [index, paste] of [...pastes.entries()].reverse()) {
    const expected = visible(paste);
    if (echo.before.endsWith(expected)) {
      echo.before = echo.before.slice(0, echo.before.length - expected.length);
      echo.literal = paste + echo.literal;
    } else if (isLong(paste) && endsInMarker.test(echo.before)) {
      echo.before = echo.before.replace(endsInMarker, "");
      echo.folds += 1;
    } else if (hasScrolled && shownIn(composer) && visible(pastes.slice(0, index + 1).join("")).endsWith(echo.before)) {
      return { ...echo, before: "", literal: pastes.slice(0, index + 1).join("") + echo.literal };
    } else {
      return undefined;
    }
  }
  return echo;
}

/** Shorter text is folded by no agent, and fits every composer. */
export function isLong(text: string): boolean {
  return text.length > 120 || text.split("\n").length > 2;
}

export function visible(text: string): string {
  return text.normalize("NFD").replace(UNRELIABLE, "");
}
