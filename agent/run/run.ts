// A whole run, for commands, prompts, keys and answers alike.

import { ApiError, messageOf } from "../../shared/errors.ts";
import { MAX_IN_FLIGHT_PER_DEVICE } from "../../shared/limits.ts";
import type { CommandRequest } from "../../shared/running.ts";
import { type Resolved, resolveCommand } from "../commands/resolve.ts";
import { waitForAnswer } from "../conversation/answer.ts";
import type { Pane, Panes } from "../panes/pane.ts";
import type { Settings } from "../system/config.ts";
import type { Requester } from "../system/disk-threads.ts";
import { log } from "../system/log.ts";
import { GuardedTerminal } from "../typing/terminal.ts";
import { screenReply } from "../typing/view.ts";
import { AuditLine } from "./audit.ts";
import { KeyRecord } from "./idempotency.ts";
import { Locks } from "./locks.ts";
import { identityOf, isStop, nameOf, type RunRequest, typingFor } from "./requests.ts";
import { type RunResult, resultIn } from "./result.ts";

/** More could not all be typed before their deadline. */
export const MAX_QUEUED_PER_PANE = 32;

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

export async function run(host: HostContext, request: RunRequest, caller: Caller): Promise<RunResult> {
  const result = await runOnce(host, request, caller);
  if (!("wait" in request && request.wait) || !result.sent) return result;
  // The pane is free for others meanwhile, so that the turn can be answered or stopped.
  try {
    const pane = await host.panes.find(request.pane, "run");
    const answer = await waitForAnswer(pane, result.sent, caller.signal);
    const screen = await screenReply(await host.panes.find(pane.id, "run"));
    // The device may have been revoked during the wait.
    await caller.confirm?.();
    return { ...result, ...screen, status: answer.status, text: answer.text ?? screen.text };
  } catch (error) {
    const { code, message } = asApiError(error, true);
    throw new ApiError(code, `The agent took it, but its answer could not be read. ${message}`, {
      may_have_typed: true,
    });
  }
}

async function runOnce(host: HostContext, request: RunRequest, caller: Caller): Promise<RunResult> {
  const { device, idempotencyKey } = caller;
  const name = nameOf(request);
  const audit = new AuditLine({ device, pane: request.pane, action: request.type, name });
  const record = device && idempotencyKey ? new KeyRecord(device, idempotencyKey, identityOf(request)) : undefined;
  const locks = new Locks();
  const write = stateWriter(request);
  let terminal: GuardedTerminal | undefined;

  async function findPane(id: string, instance: string | undefined): Promise<Pane> {
    const pane = await host.panes.find(id, "run");
    audit.subject.pane = pane.id;
    if (pane.instance === (instance ?? pane.instance)) return pane;
    throw new ApiError("stale_instance", "Another agent process now runs in this pane. Look at it, and send again.");
  }

  async function lockPane({ id, instance }: Pane): Promise<Pane> {
    await write(() => locks.take(id, MAX_QUEUED_PER_PANE));
    caller.signal?.throwIfAborted();
    return findPane(id, instance);
  }

  async function resolve(pane: Pane, { command, arguments: args, model }: CommandRequest): Promise<Resolved> {
    const resolved = await resolveCommand(pane, {
      command,
      args: args ?? "",
      settings: host.settings(),
      requester: caller,
      onFound: (found) => Object.assign(audit.subject, { name: found }),
      async unlocked(work) {
        locks.release(pane.id);
        const result = await work();
        await lockPane(pane);
        return result;
      },
    });
    return { ...resolved, model: model ?? resolved.model };
  }

  try {
    // Replay. A concurrent repeat waits here for the first request, and then finds its record.
    if (record) await write(() => locks.take(record.path, MAX_IN_FLIGHT_PER_DEVICE));
    let result = record?.replay();

    if (!result) {
      // Find and lock. The pane is looked up again once it is ours, since it may have changed during the wait.
      const pane = await lockPane(await findPane(request.pane, request.instance));

      // Resolve.
      const { model = null, ...what } =
        request.type === "command" ? await resolve(pane, request) : { ...request, model: null };

      if (what.type === "help") result = resultIn(pane, { text: what.text }, model);
      else {
        terminal = new GuardedTerminal(pane);
        const typing = typingFor(terminal, what);
        await typing.check();

        // Confirm, once it is on disk that keys may follow.
        await write(() => audit.begin());
        await write(() => record?.begin());
        await caller.confirm?.();

        // Type.
        result = resultIn(pane, await typing.type(), model);
      }
    }

    // Record and audit.
    record?.end(result);
    audit.end({ outcome: "ok", replayed: result.replayed });
    return result;
  } catch (error) {
    const refusal = asApiError(error, terminal?.hasTyped);
    record?.end(refusal);
    audit.end({ outcome: refusal.code, may_have_typed: refusal.extras.may_have_typed, replayed: record?.wasReplayed });
    throw refusal;
  } finally {
    locks.releaseAll();
  }
}

/** On a full or read-only disk nothing is typed, except a stop: an agent must always be stoppable. */
function stateWriter(request: RunRequest): (write: () => unknown) => Promise<void> {
  return async (write) => {
    try {
      await write();
    } catch (error) {
      if (error instanceof ApiError) throw error;
      log("state_not_written", { reason: messageOf(error) });
      if (isStop(request)) return;
      throw new Error(`the host cannot write its records, so it typed nothing (${messageOf(error)})`);
    }
  };
}

function asApiError(error: unknown, hasTyped: boolean | undefined): ApiError {
  const refusal =
    error instanceof ApiError ? error : new ApiError("command_failed", `Command failed: ${messageOf(error)}`);
  return hasTyped ? new ApiError(refusal.code, refusal.message, { may_have_typed: true }) : refusal;
}
