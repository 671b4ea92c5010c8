// The keys that pi's editor takes under the user's keybindings.json.
import { join } from "node:path";
import type { Launch } from "../../files/launch.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asStrings } from "../../files/values.ts";
import { keyNamed, type TerminalKey, unambiguous } from "../../screen/keys.ts";
import { parseJson } from "../../system/parsers.ts";
import type { KeyBindings } from "../tui.ts";
import { agentFolderOf } from "./settings.ts";

/** Each action's older name and usual keys, in the order in which the editor offers them a key. */
const ACTIONS: Record<string, string[]> = {
  "app.clipboard.pasteImage": ["pasteImage", "ctrl+v"],
  "app.interrupt": ["interrupt", "escape"],
  "tui.editor.historyPrevious": [""],
  "tui.editor.historyNext": [""],
  "app.message.followUp": ["followUp", "alt+enter"],
  "app.clear": ["clear", "ctrl+c"],
  "app.suspend": ["suspend", "ctrl+z"],
  "app.thinking.cycle": ["cycleThinkingLevel", "shift+tab"],
  "app.thinking.toggle": ["toggleThinking", "ctrl+t"],
  "app.model.cycleForward": ["cycleModelForward", "ctrl+p"],
  "app.model.cycleBackward": ["cycleModelBackward", "shift+ctrl+p"],
  "app.model.select": ["selectModel", "ctrl+l"],
  "app.tools.expand": ["expandTools", "ctrl+o"],
  "app.editor.external": ["externalEditor", "ctrl+g"],
  "app.message.copy": ["", "ctrl+x"],
  "app.message.dequeue": ["dequeue", "alt+up"],
  "app.session.new": ["newSession"],
  "app.session.tree": ["tree"],
  "app.session.fork": ["fork"],
  "app.session.resume": ["resume"],
  "tui.input.copy": ["copy", "ctrl+c"],
  "tui.editor.undo": ["undo", "ctrl+-"],
  "tui.input.tab": ["tab", "tab"],
  "tui.editor.deleteToLineEnd": ["deleteToLineEnd", "ctrl+k"],
  "tui.editor.deleteToLineStart": ["deleteToLineStart", "ctrl+u"],
  "tui.editor.deleteWordBackward": ["deleteWordBackward", "ctrl+w", "alt+backspace"],
  "tui.editor.deleteWordForward": ["deleteWordForward", "alt+d", "alt+delete"],
  "tui.editor.deleteCharBackward": ["deleteCharBackward", "backspace", "shift+backspace"],
  "tui.editor.deleteCharForward": ["deleteCharForward", "delete", "shift+delete", "ctrl+d"],
  "tui.editor.yank": ["yank", "ctrl+y"],
  "tui.editor.yankPop": ["yankPop", "alt+y"],
  "tui.editor.cursorLineStart": ["cursorLineStart", "home", "ctrl+a"],
  "tui.editor.cursorLineEnd": ["cursorLineEnd", "end", "ctrl+e"],
  "tui.editor.cursorWordLeft": ["cursorWordLeft", "alt+left", "ctrl+left", "alt+b"],
  "tui.editor.cursorWordRight": ["cursorWordRight", "alt+right", "ctrl+right", "alt+f"],
  "tui.input.newLine": ["newLine", "shift+enter", "ctrl+j"],
  "tui.input.submit": ["submit", "enter"],
};

export function keysOf(launch: Launch): Partial<KeyBindings> {
  const file = join(agentFolderOf(launch), "keybindings.json");
  const settings = readSettings(new Scan(), file, parseJson) ?? {};
  const taken = new Set<TerminalKey>();
  const keys = new Map<string, TerminalKey[]>();
  for (const [action, [olderName = "", ...usual]] of Object.entries(ACTIONS)) {
    const bound = settings[action] ?? settings[olderName];
    const names = typeof bound === "string" ? [bound] : Array.isArray(bound) ? asStrings(bound) : usual;
    const free = names.flatMap((name) => keyNamed(name) ?? []).filter((key) => !taken.has(key));
    for (const key of free) taken.add(key);
    keys.set(action, free);
  }
  const keyFor = (action: string): TerminalKey | undefined => keys.get(action)?.map(unambiguous)[0];

  // While pi is idle, the key for a follow-up submits too.
  const submit = keyFor("tui.input.submit") ?? keyFor("app.message.followUp");
  const stop = keyFor("app.interrupt");
  const interrupt = stop ? [stop] : [];
  if (!submit) return { interrupt, obstacle: `${file} leaves tui.input.submit no key that a terminal can send.` };
  const obstacle = keys.get("tui.editor.deleteCharBackward")?.includes("backspace")
    ? undefined
    : `${file} takes Backspace from tui.editor.deleteCharBackward, so typed text could not be removed again.`;
  return { submit, newline: keyFor("tui.input.newLine"), interrupt, obstacle };
}
