import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../button.tsx";
import { copy } from "../clipboard.ts";
import type { Message } from "../notice.tsx";

const COPIED_MS = 2_000;
const HUNK_HEADER = /^@@( .*)?$/m;
const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** It scrolls sideways, so that code keeps its layout. */
export function CodeBlock({ label, text }: { label?: string; text: string }): VNode {
  const [outcome, setOutcome] = useState<Message>();
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), COPIED_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  return (
    <div class="code">
      <div class="code-head">
        <span class="line grow" aria-live="polite">
          {outcome?.title ?? label}
        </span>
        <Button icon={outcome?.calm ? "check" : "copy"} label="Copy" onClick={() => copy(text, "").then(setOutcome)} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus */}
      <pre tabIndex={0}>
        <Code text={text} isDiff={label === "diff"} />
      </pre>
    </div>
  );
}

/** Every character of the text, with the lines of a diff in colour. */
export function Code({ text, isDiff }: { text: string; isDiff?: boolean }): VNode {
  const firstHunk = isDiff ? 0 : text.search(HUNK_HEADER);
  if (firstHunk === -1) return <code>{text}</code>;
  return (
    <code class="diff">
      {firstHunk > 0 && <span class="hunk">{text.slice(0, firstHunk)}</span>}
      {text
        .slice(firstHunk)
        .trimEnd()
        .split("\n")
        .map((line) => (
          <span class={LINE_CLASSES[line.charAt(0)]}>{`${line}\n`}</span>
        ))}
    </code>
  );
}
