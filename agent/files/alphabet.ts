/** Printable ASCII in Unicode's collation order. A capital ranks with its small letter. */
const ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
const RANKS = Uint8Array.from({ length: 128 }, (_, code) => ORDER.indexOf(String.fromCharCode(code).toLowerCase()) + 1);

let collator: Intl.Collator | undefined;

/** The order of `localeCompare`. ASCII is compared here, because starting a collator costs more than a listing. */
export function alphabetically(a: string, b: string): number {
  let byCase = 0;
  for (let index = 0; index < a.length && index < b.length; index++) {
    const left = a.charCodeAt(index);
    const right = b.charCodeAt(index);
    const leftRank = RANKS[left];
    const rightRank = RANKS[right];
    if (!leftRank || !rightRank) return collate(a, b);
    if (leftRank !== rightRank) return leftRank - rightRank;
    byCase ||= right - left;
  }
  if (a.length === b.length) return byCase;
  const next = a.length > b.length ? a.charCodeAt(b.length) : b.charCodeAt(a.length);
  return RANKS[next] ? a.length - b.length : collate(a, b);
}

function collate(a: string, b: string): number {
  collator ??= new Intl.Collator("en");
  return collator.compare(a, b);
}
