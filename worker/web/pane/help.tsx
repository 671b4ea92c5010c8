import type { VNode } from "preact";
import { Button } from "../button.tsx";

/** The host's answer to `/help`: a command a line. */
export function Help({ text, onClose }: { text: string; onClose: () => void }): VNode {
  return (
    <section class="sheet" aria-label="Help">
      <div class="sheet-head">
        <h2 class="grow">Commands</h2>
        <Button icon="close" label="Close" onClick={onClose} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus */}
      <div class="sheet-body quiet small" tabIndex={0}>
        {text.split("\n").map((line) => {
          const [name = ""] = line.split(" ", 1);
          return (
            <p>
              <b>{name}</b>
              {line.slice(name.length)}
            </p>
          );
        })}
      </div>
    </section>
  );
}
