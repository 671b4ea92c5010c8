import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Message } from "../../../shared/conversation.ts";
import type { PaneApi } from "../api.ts";
import { Button } from "../button.tsx";
import { Icon } from "../icon.tsx";
import { Notice } from "../notice.tsx";
import { useLive } from "../use-live.ts";
import { explain } from "../wording.ts";
import { CodeBlock } from "./code.tsx";

interface Props {
  api: PaneApi;
  call: Message;
}

/** One line, which opens to what the tool was given and what it answered. */
export function ToolCall({ api, call }: Props): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div class="tool" data-state={call.state}>
      <Button class="tool-line" expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <b class="line">{call.name}</b>
        <span class="line grow">{call.text}</span>
        {call.state !== "done" && <span class="state">{call.state}</span>}
        <Icon name="expand" />
      </Button>
      {isOpen && <Details key={call.state} api={api} call={call} />}
    </div>
  );
}

function Details({ api, call }: Props): VNode {
  const { value, failure } = useLive(() => api.message(call.id));
  if (!value) return failure ? <Notice {...explain(failure)} /> : <p class="remark">Loading…</p>;
  return (
    <>
      {value.input && <CodeBlock label="Input" text={value.input} />}
      {value.output ? (
        <CodeBlock label="Output" text={value.output} />
      ) : (
        <p class="remark">{value.state === "running" ? "No output yet" : "No output"}</p>
      )}
    </>
  );
}
