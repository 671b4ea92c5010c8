// Gemini's key bindings and approval modes, from its own files.
import { join } from "node:path";
import type { Launch } from "../../files/launch.ts";
import { readText } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asList, asString, asStrings } from "../../files/values.ts";
import { keyNamed, type TerminalKey, unambiguous } from "../../screen/keys.ts";
import { jsonc } from "../../system/libraries.ts";
import { Startup } from "../startup.ts";
import type { KeyBindings } from "../tui.ts";
import { geminiHomeOf, readWorkspace } from "./settings.ts";

const DEFAULTS = {
  "input.submit": ["enter"],
  "input.newline": ["ctrl+j", "ctrl+enter", "alt+enter", "shift+enter"],
  "edit.deleteLeft": ["backspace"],
  "app.cycleApprovalMode": ["shift+tab"],
};

/** Esc stops a turn whatever the bindings say. */
export function keysOf(launch: Launch): Partial<KeyBindings> {
  const path = join(geminiHomeOf(launch), ".gemini/keybindings.json");
  const rules = asList(jsonc().parse(readText(new Scan(), path) ?? "[]")).map(asFields);

  function bound(command: keyof typeof DEFAULTS): TerminalKey[] {
    let keys = DEFAULTS[command];
    for (const rule of rules) {
      const named = [asString(rule.key) ?? [], asStrings(rule.keys)].flat().flatMap((name) => sendable(name) ?? []);
      if (rule.command === command) keys = [...keys, ...named];
      if (rule.command === `-${command}`) keys = keys.filter((key) => !named.includes(key));
    }
    return keys;
  }

  const newlines = bound("input.newline");
  // A key that is bound to both starts a new line.
  const submit = bound("input.submit").find((key) => !newlines.includes(key));
  if (!submit) return { obstacle: `No key that a terminal can send submits a prompt. Bind input.submit in ${path}.` };
  if (!bound("edit.deleteLeft").includes("backspace")) {
    return { obstacle: `Text could not be taken back without Backspace. Bind it to edit.deleteLeft in ${path}.` };
  }
  return {
    // Gemini takes the usual bytes of Alt+Enter as they are meant, and those of Ctrl+M for Enter.
    submit: submit === "alt+enter" ? submit : unambiguous(submit),
    newline: newlines[0],
    nextMode: bound("app.cycleApprovalMode")[0],
  };
}

/** To Gemini, `meta` is Command, and a capital is a letter with Shift. */
function sendable(name: string): TerminalKey | undefined {
  return /meta\+/i.test(name) ? undefined : keyNamed(name.replace(/(?<=^|\+)[A-Z]$/, "shift+$&"));
}

/** The key leaves `yolo`, and never leads back to it. */
export function modesOf(launch: Launch): string[] {
  const { settings } = readWorkspace(new Startup(launch, new Scan()), geminiHomeOf(launch), launch.cwd);
  return ["default", "auto_edit", ...(settings.isOn("general.plan.enabled", true) ? ["plan"] : [])];
}
