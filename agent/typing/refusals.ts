// Why a pane cannot be typed into.

import { ApiError } from "../../shared/errors.ts";
import type { Kind } from "../kinds/kind.ts";
import { findKind } from "../kinds/registry.ts";
import type { Pane } from "../panes/pane.ts";
import type { RecordedState } from "../panes/status.ts";
import { hasDraft } from "../screen/echo.ts";
import type { Reading } from "../screen/reading.ts";

export function requireKind(pane: Pane): Kind {
  const kind = findKind(pane.kind);
  if (kind) return kind;
  throw new ApiError(
    "screen_unrecognized",
    `slashwire cannot read the screen of ${pane.kind}, so it types nothing there.`,
  );
}

/** Undefined for an empty composer whose agent is idle, or will queue what it is given. */
export function refusalFor(reading: Reading, mayQueue: boolean): ApiError | undefined {
  switch (reading.state) {
    case "dialog":
      return dialogRefusal();
    case "shell":
      return new ApiError("shell_mode", "The agent's prompt is in shell mode. Leave that mode first.");
    case "unrecognized":
      return new ApiError("screen_unrecognized", "The agent's prompt is not on the screen. Look at it, or press Esc.");
    case "composer":
      if (hasDraft(reading)) {
        return new ApiError("draft_present", "The agent's prompt holds a draft. Send or discard it first.");
      }
      return reading.busy && !mayQueue ? busyRefusal() : undefined;
  }
}

/** The same for what the agent has recorded. */
export function refusalForRecord({ status, obstacle }: RecordedState, mayQueue: boolean): ApiError | undefined {
  if (obstacle) return new ApiError("pane_not_ready", obstacle);
  if (status === "blocked") return dialogRefusal();
  return status === "working" && !mayQueue ? busyRefusal() : undefined;
}

function dialogRefusal(): ApiError {
  return new ApiError("dialog_open", "A menu or an approval is open. Answer it, or close it with Esc.");
}

export function busyRefusal(): ApiError {
  return new ApiError("agent_busy", "The agent is working and would not queue this. Wait, or interrupt it with Esc.");
}
