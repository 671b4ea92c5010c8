import { ApiError, messageOf } from "../../shared/errors.ts";
import type { Pane, Terminal } from "../panes/pane.ts";
import { terminalOf } from "./view.ts";

export type Keyboard = Pick<Terminal, "paste" | "press">;

/** Runs `work`. If it fails once something may have reached the pane, the error says so. */
export async function withKeyboard<Result>(pane: Pane, work: (keyboard: Keyboard) => Promise<Result>): Promise<Result> {
  const terminal = terminalOf(pane);
  let hasTyped = false;

  async function track(sending: Promise<void>): Promise<void> {
    try {
      await sending;
      hasTyped = true;
    } catch (error) {
      hasTyped ||= !(error instanceof ApiError);
      throw error;
    }
  }

  try {
    return await work({
      paste: (text) => track(terminal.paste(text)),
      press: (key, times) => track(terminal.press(key, times)),
    });
  } catch (error) {
    if (!hasTyped) throw error;
    if (error instanceof ApiError) throw new ApiError(error.code, error.message, { may_have_typed: true });
    throw new ApiError("command_failed", `Command failed: ${messageOf(error)}`, { may_have_typed: true });
  }
}
