// The requests that type, and how they differ.

import type { CommandRequest, CompleteRequest, PromptRequest } from "../../shared/running.ts";
import type {
  AnswerRequest,
  DraftRequest,
  InterruptRequest,
  KeyRequest,
  ModeRequest,
  ScreenReply,
} from "../../shared/screen.ts";
import type { RestartRequest, StartRequest } from "../../shared/starting.ts";
import type { Submission } from "../kinds/tui.ts";
import type { Panes } from "../panes/pane.ts";
import type { Settings } from "../system/config.ts";
import type { Requester } from "../system/disk-threads.ts";
import { answer } from "../typing/answer.ts";
import { completion } from "../typing/complete.ts";
import { draftAction } from "../typing/draft.ts";
import { interrupt } from "../typing/interrupt.ts";
import { keyPress } from "../typing/keys.ts";
import { modeSwitch } from "../typing/mode.ts";
import { submissionOn } from "../typing/model.ts";
import { restart } from "../typing/restart.ts";
import { submission } from "../typing/submit.ts";
import type { GuardedTerminal, Typing } from "../typing/terminal.ts";

/** What a request may use on this machine. */
export interface HostContext {
  panes: Panes;
  /** Read anew on each call, so that a change reaches a running service. */
  settings(): Settings;
}

export interface Caller extends Requester {
  /** It is not list-only, and this host allows running. */
  mayRun?(): boolean;
  idempotencyKey?: string;
  /** Throws an ApiError unless the request is still pending and its device still authorised. */
  confirm?(): Promise<void>;
}

type Control =
  | ({ type: "key" } & KeyRequest)
  | ({ type: "answer" } & AnswerRequest)
  | ({ type: "interrupt" } & InterruptRequest)
  | ({ type: "draft" } & DraftRequest)
  | ({ type: "restart" } & RestartRequest)
  | ({ type: "complete" } & CompleteRequest)
  | ({ type: "mode" } & ModeRequest);

export type RunRequest = ({ type: "command" } & CommandRequest) | ({ type: "prompt" } & PromptRequest) | Control;

/** All that is audited, and happens at most once. A start has no pane yet. */
export type Action = RunRequest | ({ type: "start"; pane: ""; instance?: undefined } & StartRequest);

export function typingFor(
  terminal: GuardedTerminal,
  what: Submission | Control,
  panes: Panes,
  model?: string,
): Typing<ScreenReply> {
  switch (what.type) {
    case "command":
    case "prompt":
      return model ? submissionOn(model, terminal, what) : submission(terminal, what);
    case "key":
      return keyPress(terminal, what);
    case "answer":
      return answer(terminal, what);
    case "interrupt":
      return interrupt(terminal);
    case "draft":
      return draftAction(terminal, what);
    case "restart":
      return restart(terminal, panes);
    case "complete":
      return completion(terminal, what.prefix);
    case "mode":
      return modeSwitch(terminal, what);
  }
}

export function isStop(request: Action): boolean {
  return request.type === "interrupt" || (request.type === "key" && request.key === "esc");
}

/** For the audit, which holds no user text. Letters could spell some. */
export function nameOf(request: Action): string | null {
  if (request.type === "key") return /^[a-z]$/.test(request.key) ? "letter" : request.key;
  return request.type === "draft" ? request.action : null;
}

/** All that a repeat must match. Stored records hold its digest, so its form cannot change. */
export function identityOf(request: Action): unknown[] {
  const { type, pane, instance } = request;
  switch (type) {
    case "command":
      if (request.unlisted) return [{ ...request, wait: undefined }];
      return [type, pane, request.command, request.arguments ?? "", request.model, request.agent, instance];
    case "prompt":
      return [type, pane, request.text, instance];
    case "key":
      return [type, pane, [request.key, request.revision], instance];
    default:
      return [request];
  }
}
