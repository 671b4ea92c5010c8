import type { ScreenReply } from "../../shared/running.ts";
import type { Call, Handlers, Host } from "../host/handler.ts";
import { openCodeCommands } from "../host/opencode-list.ts";
import type { Pane } from "../panes/pane.ts";
import { deliver } from "../typing/deliver.ts";
import { pressKey, readScreen } from "../typing/keys.ts";
import { attempt } from "./attempt.ts";
import type { Subject } from "./audit.ts";
import { runCommand } from "./command.ts";
import { type Outcome, outcomeIn } from "./outcome.ts";
import { toRunReply } from "./reply.ts";
import { findTarget, inPaneTurn } from "./turn.ts";

type Typing = (pane: Pane, beforeTyping: () => Promise<void>) => Promise<ScreenReply>;

export function runHandlers(host: Host): Omit<Handlers, "commands" | "panes"> {
  function type(
    subject: Subject,
    content: unknown,
    instance: string | undefined,
    call: Call,
    typing: Typing,
  ): Promise<Outcome> {
    return attempt(subject, [subject.action, subject.pane, content, instance], call, async ({ beforeTyping }) => {
      const target = await findTarget(host, subject, instance);
      return inPaneTurn(host, target, async (pane) => outcomeIn(pane, await typing(pane, beforeTyping)));
    });
  }

  return {
    openCodeCommands: (request) => openCodeCommands(host, request),

    runCommand: async (request, call) => toRunReply(request.pane, await runCommand(host, request, call)),

    async sendPrompt({ pane, text, instance }, call) {
      const typing: Typing = (target, beforeTyping) => deliver(target, { type: "prompt", text }, beforeTyping);
      return toRunReply(pane, await type({ action: "prompt", pane, name: null }, text, instance, call, typing));
    },

    screen: async ({ pane }) => readScreen(await host.panes.find(pane, "run")),

    async pressKey({ pane, key, revision, instance }, call) {
      const typing: Typing = (target, beforeTyping) => pressKey(target, key, revision, beforeTyping);
      const outcome = await type({ action: "key", pane, name: key }, [key, revision], instance, call, typing);
      const { text, status = "unknown", replayed } = outcome;
      return { text, status, revision: outcome.revision ?? "", replayed };
    },
  };
}
