// A whole run, for commands, prompts, keys and answers alike.

import { ApiError, messageOf } from "../../shared/errors.ts";
import { type Resolved, requireProse, resolveCommand } from "../commands/resolve.ts";
import { type Sent, waitForAnswer } from "../conversation/answer.ts";
import type { Pane } from "../panes/pane.ts";
import { GLANCE_MS } from "../system/disk-threads.ts";
import { GuardedTerminal } from "../typing/terminal.ts";
import { screenReply } from "../typing/view.ts";
import { Attempt } from "./attempt.ts";
import { type Caller, type HostContext, type RunRequest, typingFor } from "./requests.ts";
import { type RunResult, resultIn } from "./result.ts";

interface Run {
  host: HostContext;
  caller: Caller;
  attempt: Attempt;
}

export async function run(host: HostContext, request: RunRequest, caller: Caller): Promise<RunResult> {
  const attempt = new Attempt(request, caller);
  const current = { host, caller, attempt };
  let terminal: GuardedTerminal | undefined;
  let result: RunResult | undefined;
  try {
    result = await attempt.replay();
    if (!result) {
      const found = await findPane(current, request.pane, request.instance);
      const pane = await lockPane(current, found);
      const what = await unlockedIfSlow(current, pane, resolve(current, pane, request));
      const model = "model" in what ? what.model : undefined;

      if (what.type === "help") result = resultIn(pane, { text: what.text }, model);
      else {
        terminal = new GuardedTerminal(pane);
        const typing = typingFor(terminal, what, host.panes, model);
        await typing.check();
        await attempt.begin();
        await caller.confirm?.();
        result = resultIn(pane, await typing.type(), model);
      }
    }
  } catch (error) {
    const refusal = toRefusal(error, terminal?.hasTyped);
    attempt.end(refusal);
    throw refusal;
  }
  attempt.end(result);

  // The pane is unlocked by now, so that the turn can be answered or stopped.
  const { sent, instance } = result;
  if (!(sent && "wait" in request && request.wait)) return result;
  return { ...result, ...(await answerTo(current, sent, instance)) };
}

async function findPane({ host, attempt }: Run, id: string, instance?: string): Promise<Pane> {
  const pane = await host.panes.find(id, "run");
  attempt.audit.subject.pane = pane.id;
  if (pane.instance === (instance ?? pane.instance)) return pane;
  throw new ApiError("stale_instance", "Another agent process now runs in this pane. Look at it, and send again.");
}

/** The pane is looked up again once it is ours, since it may have changed during the wait. */
async function lockPane(current: Run, { id, instance }: Pane): Promise<Pane> {
  await current.attempt.lock(id);
  current.caller.signal?.throwIfAborted();
  return findPane(current, id, instance);
}

async function resolve(
  { host, caller, attempt }: Run,
  pane: Pane,
  request: RunRequest,
): Promise<Resolved | Exclude<RunRequest, { type: "command" }>> {
  if (request.type === "prompt") await requireProse(pane, request.text, caller);
  if (request.type !== "command") return request;
  const resolved = await resolveCommand(pane, {
    command: request.command,
    args: request.arguments ?? "",
    unlisted: request.unlisted,
    settings: host.settings(),
    requester: caller,
    onFound: (name) => Object.assign(attempt.audit.subject, { name }),
  });
  if (resolved.type === "prompt") await requireProse(pane, resolved.text, caller);
  return { ...resolved, model: request.model ?? resolved.model };
}

/** A slow folder or MCP server must hold up no other run, least of all a stop. */
async function unlockedIfSlow<Result>(current: Run, pane: Pane, work: Promise<Result>): Promise<Result> {
  let isUnlocked = false;
  const timer = setTimeout(() => {
    current.attempt.unlock(pane.id);
    isUnlocked = true;
  }, GLANCE_MS);
  const result = await work.finally(() => clearTimeout(timer));
  if (isUnlocked) await lockPane(current, pane);
  return result;
}

async function answerTo(current: Run, sent: Sent, instance?: string): Promise<Partial<RunResult>> {
  try {
    const pane = await findPane(current, current.attempt.audit.subject.pane, instance);
    const { text, status } = await waitForAnswer(pane, sent, current.caller.signal);
    const screen = await screenReply(await findPane(current, pane.id, pane.instance));
    // The device may have been revoked during the wait.
    await current.caller.confirm?.();
    return { ...screen, status, text: text ?? screen.text };
  } catch (error) {
    const { code, message, extras } = toRefusal(error, true);
    const reason = message.replace(" Nothing was typed.", "");
    throw new ApiError(code, `The agent took it, but its answer could not be read. ${reason}`, extras);
  }
}

export function toRefusal(error: unknown, hasTyped: boolean | undefined): ApiError {
  const { code, message, extras } =
    error instanceof ApiError ? error : new ApiError("command_failed", `Command failed: ${messageOf(error)}`);
  return new ApiError(code, message, hasTyped ? { ...extras, may_have_typed: true } : extras);
}
