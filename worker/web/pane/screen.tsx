import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { reflow } from "./reflow.ts";

interface Props {
  text?: string;
  /** The last look failed, so the pane may show something else by now. */
  stale: boolean;
  wrap: boolean;
}

export function Screen({ text = "", stale, wrap }: Props): VNode {
  // The same nodes for the same text, so that a keystroke in the composer does no work here.
  const content = useMemo(() => {
    if (!wrap) return text.trimEnd();
    return reflow(text).map((line) => (
      <span class={line.isRule ? "rule" : undefined} style={{ "--indent": `${line.indent}ch` }}>
        {`${line.text}\n`}
      </span>
    ));
  }, [text, wrap]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus
    <section class={stale ? "screen stale" : "screen"} aria-label="The pane’s screen" tabIndex={0}>
      <pre class={wrap ? "wrapped" : undefined}>{content}</pre>
    </section>
  );
}

/** The host's answer to `/help`: a command a line. */
export function Answer({ text, onClose }: { text: string; onClose: () => void }): VNode {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus */}
      <section class="screen answer" aria-label="Answer" tabIndex={0}>
        {text.split("\n").map((line) => {
          const [name = ""] = line.split(" ", 1);
          return (
            <p>
              <b>{name}</b>
              {line.slice(name.length)}
            </p>
          );
        })}
      </section>
      <button type="button" class="button" onClick={onClose}>
        Back to the screen
      </button>
    </>
  );
}
