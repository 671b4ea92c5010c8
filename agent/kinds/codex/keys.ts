// The keys that Codex takes under the user's `tui.keymap`.
import type { Launch } from "../../files/launch.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asStrings } from "../../files/values.ts";
import { keyNamed, type TerminalKey, unambiguous } from "../../screen/keys.ts";
import type { KeyBindings } from "../tui.ts";
import { tuiSettings } from "./config.ts";

const SPELLINGS: Record<string, string> = { spacebar: "space", del: "delete", pgup: "pageup", pgdn: "pagedown" };

export function keysOf(launch: Launch): Partial<KeyBindings> {
  const keymap = asFields(tuiSettings(new Scan(), launch).keymap);
  /** An empty list unbinds an action, and does not fall through to the next context. */
  const bound = (usual: TerminalKey, action: string, ...contexts: string[]): TerminalKey[] => {
    const setting = contexts.map((context) => asFields(keymap[context])[action]).find((keys) => keys !== undefined);
    const keys = setting === undefined ? [usual] : asStrings([setting].flat()).flatMap((name) => keyOf(name) ?? []);
    return keys.includes(usual) ? [usual] : keys;
  };
  const [submit] = bound("enter", "submit", "composer", "global");
  const obstacle = !submit
    ? "Codex's tui.keymap has no key for composer.submit that a terminal can send. Add one."
    : bound("backspace", "delete_backward", "editor").includes("backspace")
      ? undefined
      : "Text could not be taken back, since Codex's tui.keymap.editor.delete_backward lacks backspace. Add it.";
  return {
    ...(submit && { submit }),
    newline: bound("ctrl+j", "insert_newline", "editor")[0],
    interrupt: bound("esc", "interrupt_turn", "chat").slice(0, 1),
    nextMode: "shift+tab",
    obstacle,
  };
}

function keyOf(name: string): TerminalKey | undefined {
  const spelt = name
    .toLowerCase()
    .replace(/page-/g, "page")
    .replace(/-(?=\S)/g, "+")
    .replace(/[a-z]+/g, (word) => (Object.hasOwn(SPELLINGS, word) ? `${SPELLINGS[word]}` : word))
    .replace(/\bminus\b/g, "-");
  const key = keyNamed(spelt);
  return key && unambiguous(key);
}
