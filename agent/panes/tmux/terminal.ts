import { randomUUID } from "node:crypto";
import { ApiError } from "../../../shared/errors.ts";
import { ARROWS, bytesOf, type TerminalKey } from "../../screen/keys.ts";
import type { Screen } from "../../screen/reading.ts";
import { agentGone, rethrowFromRead, rethrowFromWrite } from "../multiplexer.ts";
import type { Terminal } from "../pane.ts";
import { asGiven, recordFormat, type TmuxClient } from "./client.ts";

/** The byte of an arrow that depends on a mode which the agent sets, and only tmux knows. */
const CURSOR_MODE = "<mode>";

/** A key's bytes, in tmux's own escapes. */
function escaped(key: TerminalKey): string {
  if (ARROWS[key]) return `\\e${CURSOR_MODE}${ARROWS[key]}`;
  return Array.from(Buffer.from(bytesOf(key) ?? ""), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
}

/** `target` is tmux's id for the pane, such as `%3`. */
export function tmuxTerminal(tmux: TmuxClient, target: string, isListening: () => Promise<boolean>): Terminal {
  async function requireAgent(): Promise<void> {
    if (!(await isListening())) throw agentGone();
  }

  async function pasteBuffer(text: string, flags: string, lastCheck?: () => void): Promise<void> {
    await requireAgent();
    await pasteInto(tmux, target, text, flags, lastCheck);
  }

  return {
    async read() {
      const screen = (await captureScreens(tmux, [target]).catch(rethrowFromRead)).get(target);
      // Afterwards, because a killed agent leaves its screen behind.
      await requireAgent();
      if (!screen) throw agentGone();
      return screen;
    },
    paste: async (text, lastCheck) => (text ? pasteBuffer(text, "-p -r", lastCheck) : undefined),
    // `send-keys` would be copied to other panes under `synchronize-panes`, and a paste never is. The key goes as the
    // separator of an empty line, which tmux writes as it is even where it escapes a buffer's control characters.
    press: (key, times = 1, lastCheck) => pasteBuffer("\n".repeat(times), `-s "${escaped(key)}"`, lastCheck),
    async lastKeyAt() {
      const format = `#{?#{==:#{pane_id},${target}},#{client_activity},0}`;
      const seconds = await tmux.run(["list-clients", "-F", format]).catch(rethrowFromRead);
      return Math.max(...seconds.split("\n").map(Number)) * 1_000;
    },
  };
}

/** The text comes from the client's input, so a server that wakes after the client was given up on pastes nothing. */
export async function pasteInto(
  tmux: TmuxClient,
  target: string,
  text: string,
  flags: string,
  lastCheck?: () => void,
): Promise<void> {
  const buffer = `slashwire-${randomUUID()}`;
  // With its input off, tmux drops a paste in silence. A paste into a dead pane can crash the server.
  const takesInput = `#{==:#{pane_id} #{pane_input_off} #{pane_dead},${target} 0 0}`;
  // In copy mode a paste would lose its brackets.
  const pasteWith = (mode: string): string =>
    `paste-buffer -d ${flags.replace(CURSOR_MODE, mode)} -b ${buffer} -t ${target}`;
  const paste = `copy-mode -q -t ${target} ; if-shell -F -t ${target} '#{keypad_cursor_flag}' { ${pasteWith("O")} } { ${pasteWith("[")} }`;
  const refuse = `delete-buffer -b ${buffer} ; display-message -p refused`;
  const commands = ["load-buffer", "-b", buffer, "-", ";", "if-shell", "-F", "-t", target, takesInput, paste, refuse];
  if ((await tmux.run(commands, text, lastCheck).catch(rethrowFromWrite)).includes("refused")) {
    throw new ApiError("pane_not_ready", "The pane takes no input. Turn it on with `tmux select-pane -e`.");
  }
}

/** The screens of panes such as `%3`, in one call however many there are. A pane that has closed is left out. */
export async function captureScreens(tmux: TmuxClient, targets: string[]): Promise<Map<string, Screen>> {
  if (targets.length === 0) return new Map();
  const { format, parse } = recordFormat(["pane_id", ...SCREEN_FIELDS]);
  // As a script, since arguments are limited to 16 KB, and there one closed pane would end the whole list.
  const script = targets.map((id) => `display-message -p -t ${id} '${format}' ; capture-pane -p -e -t ${id}\n`);
  const records = parse(await tmux.run(["source-file", "-"], script.join("")));
  return new Map(records.map(([target = "", ...shown]) => [target, toScreen(shown)]));
}

export const SCREEN_FIELDS = ["version", "cursor_flag", "pane_title"];

/** From those fields, and what `capture-pane` printed after them. */
export function toScreen([version = "", cursor, title = "", rows = ""]: string[]): Screen {
  return { ansi: rows.slice(1), title: asGiven(title, "title", version), cursorVisible: cursor === "1" };
}
