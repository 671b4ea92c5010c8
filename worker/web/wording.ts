// What the page says about failures and states, in words for someone away from their desk.
import type { PaneStatus, PaneSummary } from "../../shared/listing.ts";
import type { Failure } from "./api.ts";
import type { Message } from "./notice.tsx";

export const ALLOW_HOST = "To run commands from here, run `slashwire allow-run on` on that machine.";
export const WAKE_HOST = "Wake it, or run `slashwire connect --background` there.";

/** Pairing under a name that is taken signs its holder out, so each new device is offered a name of its own. */
export const PAIR_COMMAND = `\`slashwire pair ${/iphone|ipad|android/.exec(navigator.userAgent.toLowerCase()) ?? "browser"}-${100 + Math.floor(Math.random() * 900)}\``;

export function allowDevice(name: string): string {
  return `To run commands from here, pair again with \`slashwire pair ${name}\`, without \`--list-only\`.`;
}

export function notAnswering(multiplexers: string[]): Message {
  return {
    title: `${multiplexers.join(" and ")} ${multiplexers.length > 1 ? "are" : "is"} not answering`,
    advice: "Some agents may be missing here. On the machine, `slashwire doctor` names the session.",
  };
}

export const STATUS_LABELS: Record<PaneStatus, string> = {
  blocked: "Needs input",
  working: "Working",
  done: "Done",
  idle: "Idle",
  unknown: "Unknown",
};

/** Where there is no advice here, the host's own detail follows the title: it knows the particulars. */
const FAILURES: Partial<Record<Failure["code"], [title: string, advice?: string]>> = {
  unreachable: ["No connection", "Check this device’s network. The page keeps trying."],
  host_offline: ["The machine is offline", WAKE_HOST],
  host_not_found: ["The machine was removed", "Add it again with `slashwire invite NAME`."],
  host_too_old: ["The machine needs an update", "Install a newer slashwire there."],
  link_lost: ["The machine dropped its connection", "It reconnects by itself."],
  deadline: ["The machine is not answering", "It may be busy or asleep."],
  daily_limit: ["Cloudflare’s free plan is used up for today", "It starts again at midnight UTC, or on a paid plan."],
  rate_limited: ["Too many requests", "Wait a moment, then try again."],
  list_only: ["This device is list-only", "To run commands from here, pair it again without `--list-only`."],
  run_not_allowed: ["This machine is list-only", ALLOW_HOST],
  pane_not_found: ["This pane has closed, or its agent has quit", "Go back and pick another."],
  not_an_agent: ["No agent runs in this pane now", "Start it again there, or pick another pane."],
  agent_gone: ["The agent has stopped"],
  stale_instance: ["The agent was restarted", "This is a new conversation. Send again if you still mean it."],
  stale_revision: ["The question changed", "Nothing was confirmed. Read it again, then answer."],
  stale_conversation: ["The agent has started another conversation", "This belongs to the one before."],
  refused_by_agent: ["The agent turned it down"],
  no_dialog: ["The menu has closed", "No key was pressed."],
  dialog_open: ["A menu or an approval is open", "Answer it, then send again."],
  agent_busy: ["The agent is busy"],
  draft_present: ["Something is already typed in this pane"],
  shell_mode: ["The agent is in shell mode"],
  screen_unrecognized: ["The agent’s prompt is not showing"],
  pane_not_ready: ["The pane is not ready"],
  command_not_found: ["No such command here", "Type `/` to see what this agent accepts."],
  command_shadowed: ["Another command has taken that name"],
  needs_reload: ["The agent has not loaded that command yet"],
  cannot_restart: ["It cannot be restarted from here"],
  unsafe_text: ["That text cannot be typed safely"],
  too_large: ["That is too long"],
};

export function explain(failure: Failure): Message {
  const [title, advice] = FAILURES[failure.code] ?? ["That did not work"];
  return advice ? { title, advice } : { title, detail: failure.message };
}

/** An older host sends no name. */
export function agentName(pane: PaneSummary): string {
  return pane.agent_name ?? pane.agent_kind;
}

export function folderName(path: string): string {
  return path.split("/").findLast(Boolean) ?? path;
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
