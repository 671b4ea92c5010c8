import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { ScreenReply, TextRun } from "../../../shared/screen.ts";
import { Button } from "../button.tsx";
import { Scroller } from "../scroller.tsx";
import { styleOf } from "./colors.ts";
import { type Line, reflow } from "./reflow.ts";

interface Props {
  screen?: ScreenReply;
  /** The last look failed, so the pane may show something else by now. */
  stale: boolean;
  /** Why it shows in place of the conversation. */
  reason?: string;
  attention: string;
  onAtEnd: (isAtEnd: boolean) => void;
}

export function Terminal({ screen, stale, reason, attention, onAtEnd }: Props): VNode {
  const [wrap, setWrap] = useState(true);
  // The same nodes for the same screen, so that a keystroke in the composer does no work here.
  const lines = useMemo(
    () =>
      linesOf(screen, wrap).map(({ runs, indent, isRule }) => (
        <div class={isRule ? "rule" : undefined} style={{ "--indent": `${indent}ch` }}>
          {runs.map((run) => (
            <span style={styleOf(run)}>{run.text}</span>
          ))}
          {"\n"}
        </div>
      )),
    [screen, wrap],
  );

  return (
    <div class={stale ? "terminal stale" : "terminal"}>
      <div class="code-head">
        <p class="grow">{reason ?? "Terminal"}</p>
        <Button icon="wrap" label="Wrap long lines" pressed={wrap} onClick={() => setWrap(!wrap)} />
      </div>
      <Scroller
        class={wrap ? "screen wrapped" : "screen"}
        label="The pane’s screen"
        attention={attention}
        onAtEnd={onAtEnd}
      >
        {lines}
      </Scroller>
    </div>
  );
}

/** An older host sends no rows, and so no colours. */
function linesOf(screen: ScreenReply | undefined, wrap: boolean): Line[] {
  const rows: TextRun[][] = screen?.rows ?? screen?.text.split("\n").map((text) => [{ text }]) ?? [];
  if (wrap) return reflow(rows);
  const end = rows.findLastIndex((runs) => runs.some(({ text }) => text.trim())) + 1;
  return rows.slice(0, end).map((runs) => ({ runs, indent: 0, isRule: false }));
}
