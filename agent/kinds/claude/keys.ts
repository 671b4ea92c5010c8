// The keys that Claude Code's composer takes under the user's keybindings.json, and the modes that one of them goes through.
import { join } from "node:path";
import { hasFlag, type Launch, optionValues } from "../../files/launch.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields, asList } from "../../files/values.ts";
import { keyNamed, type TerminalKey, unambiguous } from "../../screen/keys.ts";
import { parseJson } from "../../system/parsers.ts";
import type { KeyBindings } from "../tui.ts";
import { readSetup } from "./setup.ts";

const USUAL_BINDINGS = Object.entries({
  enter: "chat:submit",
  "ctrl+x enter": "chat:queueSubmit",
  "ctrl+j": "chat:newline",
  esc: "chat:cancel",
  "shift+tab": "chat:cycleMode",
});

/** By the first word of the footer's name for each. */
const MODES = new Map([
  ["manual", "default"],
  ["accept", "acceptEdits"],
  ["plan", "plan"],
  ["bypass", "bypassPermissions"],
  ["auto", "auto"],
  ["don't", "dontAsk"],
]);

export function keysOf(launch: Launch): Partial<KeyBindings> {
  const scan = new Scan();
  const { config, settings } = readSetup(launch, scan);
  const file = join(config, "keybindings.json");
  const blocks = asList(readSettings(scan, file, parseJson)?.bindings).map(asFields);
  const actions = new Map<TerminalKey | undefined, unknown>(USUAL_BINDINGS);
  for (const { bindings } of blocks.filter(({ context }) => context === "Chat")) {
    for (const [name, action] of Object.entries(asFields(bindings))) actions.set(keyNamed(name), action);
  }
  const keyFor = (wanted: string): TerminalKey | undefined =>
    [...actions]
      .find(([key, action]) => key && action === wanted)?.[0]
      ?.split(" ")
      .map(unambiguous)
      .join(" ");

  // An Enter that is bound to nothing reaches the text field, which submits.
  const submit = keyFor("chat:submit") ?? (actions.get("enter") === null ? "enter" : keyFor("chat:queueSubmit"));
  const keys = {
    newline: keyFor("chat:newline"),
    interrupt: [keyFor("chat:cancel") ?? "ctrl+c"],
    nextMode: keyFor("chat:cycleMode"),
    insertKey: settings.editorMode === "vim" ? "shift+a" : undefined,
  };
  if (!submit) return { ...keys, obstacle: `${file} leaves chat:submit no key that a terminal can send.` };
  const obstacle = actions.get("backspace")
    ? `${file} gives Backspace another job, so typed text could not be removed again.`
    : undefined;
  return { ...keys, submit, obstacle };
}

export function modesOf(launch: Launch): string[] {
  const { args, settings } = readSetup(launch, new Scan());
  const permissions = asFields(settings.permissions);
  const first = optionValues(args, "--permission-mode").at(-1) ?? permissions.defaultMode;
  const isAllowed = hasFlag(args, "--dangerously-skip-permissions", "--allow-dangerously-skip-permissions");
  const mayBypass =
    (isAllowed || first === "bypassPermissions") && permissions.disableBypassPermissionsMode !== "disable";
  const hasAuto = ![settings.disableAutoMode, permissions.disableAutoMode].includes("disable");
  return ["default", "acceptEdits", "plan", ...(mayBypass ? ["bypassPermissions"] : []), ...(hasAuto ? ["auto"] : [])];
}

export function modeNamed(footer: string): string | undefined {
  return MODES.get(`${footer.split(/[ …]/)[0]}`);
}
