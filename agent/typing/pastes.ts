// Cutting a text into pastes, so that the agent neither changes it nor takes it for a file's name.
import type { Tui } from "../kinds/tui.ts";
import { isLong } from "../screen/echo.ts";

/** Both halves of a cut word are sure to be kept as they are, and neither is likely to name a file. */
const INTO_A_WORD = /^[^\n\t]{1,100}?\w(?=\w)/u;
/** It ends neither inside a character, nor where pi would put a space between a word and a pasted path. */
const INTO_THE_LINE = /^[^\n\t]{1,50}(?![\p{M}\p{Cf}\p{Emoji_Modifier}])(?<!\p{Cf}|\w(?=[/~.]))|^./u;
const TOWARDS_A_WORD = /^\n?(?:[^\n]{0,100}?[\p{L}\p{N}](?=[\p{L}\p{N}])|[^\n]{0,100})/u;
const MAX_LEADING_PASTES = 20;
/** No agent folds a paste of this size. */
const SHORT_PASTES = /.{1,100}/gsu;

/** A shell acts on a line break or a tab. */
export function isHarmless(text: string): boolean {
  return !/[\n\t]/.test(text);
}

export function pastesOf(text: string, tui: Tui): string[] {
  const { attaches, cutPastesAt, foldLength = 0, garblesFolds, unfoldOffer } = tui;
  const cut = (paste: string): string[] => (cutPastesAt ? paste.split(cutPastesAt) : [paste]);
  if (garblesFolds) {
    const parts = cut(text);
    return parts.length > 1 ? parts.flatMap((part) => part.match(SHORT_PASTES) ?? []) : text.split(/(?<=^ )/);
  }

  // A paste that names a file is turned into an attachment. Two halves of the name are not.
  const opening = attaches?.test(text.trimEnd()) || isLong(text) || !isHarmless(text) ? openingOf(text) : text;
  const pastes = [opening];
  let rest = text.slice(opening.length);
  // Even unfolded, a long paste counts as someone else's words unless it begins inside a word.
  while (unfoldOffer && isLong(rest) && !isInsideWord(pastes.at(-1), rest) && pastes.length < MAX_LEADING_PASTES) {
    const [piece = rest] = TOWARDS_A_WORD.exec(rest) ?? [];
    pastes.push(piece);
    rest = rest.slice(piece.length);
  }
  // Folded text cannot scroll out of sight, and one backspace removes it. Codex keeps the padding of an escaped text.
  return [...pastes, isLong(rest) && !text.startsWith(" ") ? rest.padEnd(foldLength) : rest]
    .flatMap(cut)
    .filter(Boolean);
}

/** A start of the text that no agent folds, and that does nothing in a shell. */
function openingOf(text: string): string {
  return (INTO_A_WORD.exec(text) ?? INTO_THE_LINE.exec(text))?.[0] ?? text;
}

function isInsideWord(before = "", after = ""): boolean {
  return /[\p{L}\p{N}]$/u.test(before) && /^[\p{L}\p{N}]/u.test(after);
}
