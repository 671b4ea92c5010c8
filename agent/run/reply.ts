import type { RunReply } from "../../shared/running.ts";
import type { Outcome } from "./outcome.ts";

/** In the shape that OpenCode's clients read. */
export function toRunReply(sessionID: string, outcome: Outcome): RunReply {
  const { id, time, kind, cwd, model, status, revision, replayed } = outcome;
  const messageID = `msg_${id}`;
  return {
    role: "assistant",
    parts: [{ id: `prt_${id}`, sessionID, messageID, type: "text", text: outcome.text || "Command executed" }],
    model,
    provider: "opencode",
    model_applied: false,
    info: {
      id: messageID,
      sessionID,
      role: "assistant",
      time: { created: time, completed: time },
      // Which model answers, and to which message, is known only to the agent.
      parentID: "",
      modelID: "",
      providerID: "",
      mode: kind,
      agent: kind,
      path: { cwd, root: cwd },
      cost: 0,
      tokens: { input: 0, output: 0, reasoning: 0, cache: { read: 0, write: 0 } },
      finish: "stop",
    },
    status,
    revision,
    replayed,
  };
}
