import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Message, MessagePage } from "../../../shared/conversation.ts";
import type { PaneApi } from "../api.ts";
import { Button } from "../button.tsx";
import { Logo } from "../icon.tsx";
import { Scroller } from "../scroller.tsx";
import { Markdown } from "./markdown.tsx";
import { ToolCall } from "./tool-call.tsx";

interface Props {
  api: PaneApi;
  history: MessagePage;
  isWorking: boolean;
  attention: string;
  loadOlder: () => Promise<void>;
}

/** The same nodes for the same message, which Preact then passes over. */
const drawn = new WeakMap<Message, VNode>();

export function Conversation({ api, history: { messages, before }, isWorking, attention, loadOlder }: Props): VNode {
  const [older, setOlder] = useState<"loading" | "failed">();
  const entries = useMemo(() => {
    const nodes = messages.map((message) => {
      const node = drawn.get(message) ?? <Entry key={message.id} api={api} message={message} />;
      drawn.set(message, node);
      return node;
    });
    return <>{nodes}</>;
  }, [messages]);

  function showOlder(): void {
    if (!before || older === "loading") return;
    setOlder("loading");
    loadOlder().then(
      () => setOlder(undefined),
      () => setOlder("failed"),
    );
  }

  if (messages.length === 0 && !isWorking) {
    return (
      <div class="blank">
        <Logo size={48} />
        <h2>No messages yet</h2>
        <p class="quiet">Write a message, or type / for commands.</p>
      </div>
    );
  }
  return (
    <Scroller class="conversation" label="Conversation" attention={attention} onNearTop={older ? undefined : showOlder}>
      <div class="start">
        {before && (
          <Button class="link" busy={older === "loading"} onClick={showOlder}>
            {older === "failed" ? "Earlier messages did not load. Try again" : "Earlier messages"}
          </Button>
        )}
      </div>
      {entries}
      {isWorking && <div class="working" aria-hidden="true" />}
    </Scroller>
  );
}

function Entry({ api, message }: { api: PaneApi; message: Message }): VNode {
  const { role, text } = message;
  if (role === "tool") return <ToolCall api={api} call={message} />;
  if (role === "notice") return <p class="remark">{text}</p>;
  return (
    <article class={role === "user" ? "bubble" : "prose"} aria-label={role === "user" ? "You" : "The agent"}>
      {role === "user" ? text : <Markdown text={text} />}
    </article>
  );
}
