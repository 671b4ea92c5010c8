// Keys by name, and the bytes that a terminal sends for them.

/** A character or a key's name, after any of `ctrl+`, `alt+` and `shift+`. Spaces part the chords of a sequence. */
export type TerminalKey = string;

const PLAIN: Record<string, string> = { enter: "\r", esc: "\x1b", tab: "\t", space: " ", backspace: "\x7f" };
export const ARROWS: Record<string, string> = { up: "A", down: "B", right: "C", left: "D" };
const LETTERED: Record<string, string> = { ...ARROWS, home: "H", end: "F" };
const NUMBERED: Record<string, number> = {
  delete: 3,
  pageup: 5,
  pagedown: 6,
  f5: 15,
  f6: 17,
  f7: 18,
  f8: 19,
  f9: 20,
  f10: 21,
  f11: 23,
  f12: 24,
};
const FIRST_FUNCTION_KEYS: Record<string, string> = { f1: "P", f2: "Q", f3: "R", f4: "S" };
const MODIFIERS: Record<string, number> = { shift: 1, alt: 2, ctrl: 4 };
const KITTY_FORMS: Record<string, string> = {
  "kitty+ctrl+h": "\x1b[104;5u",
  "kitty+ctrl+i": "\x1b[105;5u",
  "kitty+ctrl+j": "\x1b[106;5u",
  "kitty+ctrl+m": "\x1b[109;5u",
  "kitty+alt+enter": "\x1b[13;3u",
};
/** As agents' settings spell them. */
const SYNONYMS: Record<string, string> = {
  return: "enter",
  escape: "esc",
  control: "ctrl",
  meta: "alt",
  opt: "alt",
  option: "alt",
};

/** In slashwire's spelling. Undefined for one that no terminal can send, such as a chord with Command. */
export function keyNamed(name: string): TerminalKey | undefined {
  const key = name
    .trim()
    .toLowerCase()
    .replace(/[a-z]+/g, (word) => (Object.hasOwn(SYNONYMS, word) ? `${SYNONYMS[word]}` : word));
  return bytesOf(key) === undefined ? undefined : key;
}

/** For an agent that knows the kitty keyboard protocol: that form of a chord whose usual bytes are also another key's. */
export function unambiguous(key: TerminalKey): TerminalKey {
  return Object.hasOwn(KITTY_FORMS, `kitty+${key}`) ? `kitty+${key}` : key;
}

export function bytesOf(key: TerminalKey): string | undefined {
  const chords = key.split(/ +/).map(chordBytes);
  return chords.includes(undefined) ? undefined : chords.join("");
}

function chordBytes(chord: string): string | undefined {
  if (Object.hasOwn(KITTY_FORMS, chord)) return KITTY_FORMS[chord];
  const [, prefix = "", name] = /^((?:(?:shift|alt|ctrl)\+)*)([!-~]|(?!constructor)[a-z]+\d*)$/.exec(chord) ?? [];
  if (!name) return undefined;
  const held = prefix.split("+").reduce((mask, modifier) => mask | (MODIFIERS[modifier] ?? 0), 0);
  const letter = LETTERED[name] ?? FIRST_FUNCTION_KEYS[name];
  if (letter) return held ? `\x1b[1;${held + 1}${letter}` : `\x1b${name in LETTERED ? "[" : "O"}${letter}`;
  if (NUMBERED[name]) return `\x1b[${NUMBERED[name]}${held ? `;${held + 1}` : ""}~`;

  const character = name.length === 1 ? name : PLAIN[name];
  if (!character || !held) return character;
  if (prefix === "shift+" && name === "tab") return "\x1b[Z";
  if (prefix === "shift+" && /^[a-z]$/.test(name)) return name.toUpperCase();
  if (prefix === "ctrl+" && /^[a-z]$/.test(name)) return String.fromCharCode(name.charCodeAt(0) % 32);
  // The rest have no bytes of old, and go as the kitty keyboard protocol has them.
  return prefix === "alt+" ? `\x1b${character}` : `\x1b[${character.charCodeAt(0)};${held + 1}u`;
}
