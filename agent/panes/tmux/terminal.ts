import { randomUUID } from "node:crypto";
import { ApiError } from "../../../shared/errors.ts";
import { agentGone, SessionStopped } from "../multiplexer.ts";
import type { Terminal } from "../pane.ts";
import type { TmuxClient } from "./client.ts";
import { captureScreens } from "./screens.ts";

const ARROWS: Record<string, string> = { up: "A", down: "B", right: "C", left: "D" };
const KEYS: Record<string, string> = { enter: "\r", esc: "\x1b", tab: "\t", space: " ", backspace: "\x7f" };

/** `target` is tmux's id for the pane, such as `%3`. */
export function tmuxTerminal(tmux: TmuxClient, target: string, isListening: () => Promise<boolean>): Terminal {
  async function requireAgent(): Promise<void> {
    if (!(await isListening())) throw agentGone();
  }

  /** Keys are pasted too: `send-keys` is copied to other panes under `synchronize-panes`, and a paste never is. */
  async function write(bytes: string, flags: string): Promise<void> {
    await requireAgent();
    const buffer = `slashwire-${randomUUID()}`;
    // With its input off, tmux drops a paste in silence. A paste into a dead pane can crash the server.
    const open = `#{==:#{pane_id} #{pane_input_off} #{pane_dead},${target} 0 0}`;
    // In copy mode a paste would lose its brackets.
    const paste = `copy-mode -q -t ${target} ; paste-buffer -d -r ${flags} -b ${buffer} -t ${target}`;
    const refuse = `delete-buffer -b ${buffer} ; display-message -p refused`;
    const commands = ["load-buffer", "-b", buffer, "-", ";", "if-shell", "-F", "-t", target, open, paste, refuse];
    if ((await tmux.run(commands, bytes)).includes("refused")) {
      throw new ApiError("pane_not_ready", "The pane takes no input. Turn it on with `tmux select-pane -e`.");
    }
  }

  async function arrowPrefix(): Promise<string> {
    const applicationMode = await tmux.run(["display-message", "-p", "-t", target, "#{keypad_cursor_flag}"]);
    return applicationMode.trim() === "1" ? "\x1bO" : "\x1b[";
  }

  return {
    async read() {
      const screens = await captureScreens(tmux, [target]).catch((error: unknown) => {
        throw error instanceof SessionStopped ? agentGone() : error;
      });
      // Afterwards, because a killed agent leaves its screen behind.
      await requireAgent();
      const screen = screens.get(target);
      if (!screen) throw agentGone();
      return screen;
    },
    paste: async (text) => (text ? write(text, "-p") : undefined),
    press: async (key) => write(key in ARROWS ? (await arrowPrefix()) + ARROWS[key] : (KEYS[key] ?? key), ""),
  };
}
