import type { VNode } from "preact";
import { Button } from "./button.tsx";

export interface Message {
  title: string;
  /** What to do. Backticks mark what is typed in a terminal. */
  advice?: string;
  /** The relay's or a host's own words, shown as they are. */
  detail?: string;
  /** Set when nothing went wrong. */
  calm?: true;
  action?: { label: string; run: () => void };
}

export function Notice({
  title,
  advice,
  detail,
  calm,
  action,
  onDismiss,
}: Message & { onDismiss?: () => void }): VNode {
  return (
    <div class={calm ? "notice calm" : "notice"} role={calm ? "status" : "alert"}>
      <p class="grow">
        <strong>{title}</strong> {detail && <span>{detail} </span>}
        {advice && <Prose text={advice} />}
      </p>
      {action && (
        <Button class="link" onClick={action.run}>
          {action.label}
        </Button>
      )}
      {onDismiss && <Button icon="close" label="Dismiss" onClick={onDismiss} />}
    </div>
  );
}

export function Prose({ text }: { text: string }): VNode {
  return <span>{text.split("`").map((part, index) => (index % 2 ? <code>{part}</code> : part))}</span>;
}
