// Turns a draft into a request that runs at most once, however often its reply is lost.
import { useEffect, useState } from "preact/hooks";
import { RUN_DEADLINE_MS } from "../../../shared/limits.ts";
import type { RunReply } from "../../../shared/running.ts";
import { isHelp } from "../../../shared/slash/reserved.ts";
import { asFailure, type Failure } from "../api.ts";
import { noteRecent } from "../composer/recent.ts";
import { type Attempt, type DraftControl, type Outgoing, toRequest } from "../composer/use-draft.ts";
import type { Message } from "../notice.tsx";
import { explain } from "../wording.ts";
import type { Place } from "./place.tsx";
import type { Actions } from "./use-actions.ts";
import { type Feed, isInTurn } from "./use-feed.ts";

/** The request may have run. */
const REPLY_LOST: Failure["code"][] = ["unreachable", "link_lost", "deadline", "internal"];
/** The relay's own refusals, which say nothing about an earlier try. */
const HOST_NOT_ASKED: Failure["code"][] = ["host_offline", "rate_limited", "daily_limit"];

const MODEL_NOT_APPLIED: Message = {
  title: "Sent, to the agent’s current model",
  advice: "The command asks for another, which this agent could not switch to for one turn.",
  calm: true,
};

const ALREADY_SENT: Message = {
  title: "An earlier try had already arrived",
  advice: "Nothing was typed this time. To repeat it, send it once more.",
  calm: true,
};

/** A send of this view, until the conversation has it. */
export interface Sent {
  id: string;
  line: string;
  /** The newest message at the time. */
  after?: string;
  /** Absent while it is on its way. */
  receipt?: RunReply["receipt"];
}

export interface Sender {
  sent: Sent[];
  /** The host answers `/help` itself, so that reply is in neither the conversation nor the terminal. */
  help?: string;
  /** Sends the composer's draft, or else one from the outbox. */
  send(earlier?: Outgoing): void;
  closeHelp(): void;
}

/** The sends that are on their way, by their draft's id. Aborting one only ends the wait for its reply. */
export const underWay = new Map<string, AbortController>();

export function useSender({ api }: Place, draft: DraftControl, feed: Feed, actions: Actions): Sender {
  const [sent, setSent] = useState<Sent[]>([]);
  const [help, setHelp] = useState<string>();

  // When a turn has ended, the agent holds nothing more of ours.
  useEffect(() => {
    if (!isInTurn(feed.screen) && !actions.isBusy("send")) setSent([]);
  }, [isInTurn(feed.screen)]);

  function send(earlier?: Outgoing, request = toRequest(earlier ?? draft)): void {
    const { text, picked, attempt: last } = earlier ?? draft;
    const id = earlier?.id ?? crypto.randomUUID();
    const line = text.trim();
    let isAnswered = false;

    async function deliver(instance: string): Promise<void> {
      const attempt =
        last?.line === line ? last : { line, request: { ...request, instance }, key: crypto.randomUUID() };
      const outgoing = { id, text, picked, attempt };
      const mine: Sent = { id, line, after: feed.history?.messages.at(-1)?.id };
      const waiting = new AbortController();
      const startedAt = Date.now();
      underWay.set(id, waiting);
      draft.post(outgoing);
      setSent((before) => [...before.filter(({ receipt }) => receipt === "queued"), mine]);
      setHelp(undefined);
      try {
        const reply = await api.run(attempt.request, attempt.key, waiting.signal);
        draft.remove(outgoing);
        setSent((before) => before.map((each) => (each === mine ? { ...mine, receipt: reply.receipt } : each)));
        report(attempt, reply);
      } catch (error) {
        isAnswered = isHostsAnswer(asFailure(error), Date.now() - startedAt);
        draft.bounce(isAnswered ? { ...outgoing, attempt: undefined } : outgoing);
        throw error;
      } finally {
        underWay.delete(id);
      }
    }

    // Prose may start with a slash too, as a path does.
    const asProse = { label: "Send as a message", run: () => send({ id, text }, { text }) };
    const afterRestart = { label: "Restart and send", run: () => restartAndSend({ id, text, picked }) };
    actions.act("send", deliver, (failure) => ({
      ...whyNotSent(failure, isAnswered),
      action:
        failure.code === "command_not_found" ? asProse : failure.code === "needs_reload" ? afterRestart : undefined,
    }));
  }

  async function restartAndSend(outgoing: Outgoing): Promise<void> {
    let isBack = false;
    await actions.act("send", async (instance) => {
      actions.follow((await api.restart(instance)).instance);
      isBack = true;
    });
    if (isBack) send(outgoing);
  }

  function report({ request }: Attempt, reply: RunReply): void {
    noteRecent(request);
    if ("command" in request && isHelp(request.command)) setHelp(reply.parts.map(({ text }) => text).join("\n"));
    if (reply.replayed) actions.say(ALREADY_SENT);
    else if (reply.model !== null && !reply.model_applied) actions.say(MODEL_NOT_APPLIED);
    feed.refresh();
  }

  return { sent, help, send, closeHelp: () => setHelp(undefined) };
}

/** True if the same key would only ever get the same failure, so that a new try needs a new one. */
function isHostsAnswer({ code, mayHaveTyped }: Failure, waitedMs: number): boolean {
  // A host has shorter deadlines of its own, and records having missed one. The relay's says nothing of the outcome.
  if (code === "deadline") return mayHaveTyped && waitedMs < RUN_DEADLINE_MS - 1_000;
  return ![...REPLY_LOST, ...HOST_NOT_ASKED].includes(code);
}

function whyNotSent(failure: Failure, isAnswered: boolean): Message {
  const message = explain(failure);
  if (!isAnswered && REPLY_LOST.includes(failure.code)) {
    return { title: message.title, advice: "It may have arrived. Send it again unchanged, and it will not run twice." };
  }
  if (!failure.mayHaveTyped) return message;
  return { ...message, advice: "Some of it may have been typed. Look at the pane before you send again." };
}
