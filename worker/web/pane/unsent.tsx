// Words that are not in the conversation yet: the phone's on their way, and a draft at the desk.
import type { VNode } from "preact";
import type { Message } from "../../../shared/conversation.ts";
import { Button } from "../button.tsx";
import type { DraftControl, Outgoing } from "../composer/use-draft.ts";
import type { PaneControls } from "./use-controls.ts";
import { type Sender, type Sent, underWay } from "./use-sender.ts";

interface Props {
  draft: DraftControl;
  sender: Sender;
  isSending: boolean;
  messages: Message[];
  /** Absent while the terminal shows, or a question. */
  onShowTerminal?: () => void;
}

export function Outbox({ draft, sender, isSending, messages, onShowTerminal }: Props): VNode {
  const recorded = sender.sent.filter((sent) => isRecorded(sent, messages));
  const isWaiting = ({ id }: { id: string }): boolean => !recorded.some((sent) => sent.id === id);

  function edit(outgoing: Outgoing): void {
    draft.remove(outgoing);
    draft.putBack(outgoing);
  }

  return (
    <div class="outbox">
      {sender.sent.filter(isWaiting).map(({ id, line, receipt }) => {
        const isShown = receipt === "shown" && onShowTerminal;
        return (
          (receipt === "queued" || isShown) && (
            <div key={id}>
              <p class="bubble">{line}</p>
              {isShown ? (
                <Button class="link" onClick={onShowTerminal}>
                  See the result in the terminal
                </Button>
              ) : (
                <small>Queued</small>
              )}
            </div>
          )
        );
      })}
      {draft.outbox.map((outgoing) =>
        underWay.has(outgoing.id) ? (
          isWaiting(outgoing) && (
            <div key={outgoing.id}>
              <p class="bubble">{outgoing.text}</p>
              <small>Sending…</small>
            </div>
          )
        ) : (
          <div key={outgoing.id}>
            <p class="bubble">{outgoing.text}</p>
            <small class="failed">{outgoing.attempt ? "Not confirmed" : "Not sent"}</small>
            <Button class="link" disabled={isSending} onClick={() => sender.send(outgoing)}>
              Retry
            </Button>
            <Button class="link" onClick={() => edit(outgoing)}>
              Edit
            </Button>
            <Button class="link" onClick={() => draft.remove(outgoing)}>
              Remove
            </Button>
          </div>
        ),
      )}
    </div>
  );
}

export function DeskDraft({ text, controls }: { text: string; controls: PaneControls }): VNode {
  const button = (choice: Parameters<PaneControls["settleDraft"]>[0], label: string): VNode => (
    <Button class="link" disabled={!controls.isReady} onClick={() => controls.settleDraft(choice)}>
      {label}
    </Button>
  );
  return (
    <section class="sheet desk-draft" aria-label="Draft at the desk">
      <div class="sheet-body">
        <h2>Draft at the desk</h2>
        <p class="plain">{text}</p>
        <div class="sheet-foot">
          {button("discard", "Discard")}
          {button("take", "Edit here")}
          {button("send", "Send it")}
        </div>
      </div>
    </section>
  );
}

function isRecorded({ line, after }: Sent, messages: Message[]): boolean {
  const since = messages.slice(messages.findLastIndex(({ id }) => id === after) + 1);
  return since.some(({ role, text }) => role === "user" && text.includes(line));
}
