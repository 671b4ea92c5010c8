// A list of any length that has only the rows near the viewport in the document.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Command } from "../../../shared/listing.ts";
import { keepFocus } from "../viewport.ts";
import { CommandRow, optionId } from "./command-row.tsx";

export const LIST_ID = "commands";

const ROW_REM = 3.625;
/** Rows kept ready on each side, so that a flick shows no gap. Typing starts from the top and needs few. */
const SPARE_WHEN_SCROLLED = 12;
const SPARE_AT_TOP = 1;

interface Props {
  commands: Command[];
  query: string;
  active: number;
  /** The active row shows all of its text. */
  expanded: boolean;
  onPick: (command: Command) => void;
  onToggle: (index: number) => void;
}

export function CommandList({ commands, query, active, expanded, onPick, onToggle }: Props): VNode {
  const list = useRef<HTMLDivElement>(null);
  const [rowHeight] = useState(() => ROW_REM * Number.parseFloat(getComputedStyle(document.documentElement).fontSize));
  /** How much taller than the rest the expanded row is. */
  const [extra, setExtra] = useState(0);
  const [view, setView] = useState({ top: 0, height: 0 });
  const topOf = (index: number): number => index * rowHeight + (index > active ? extra : 0);

  useLayoutEffect(() => {
    const stage = list.current?.closest(".stage");
    if (!stage) return;
    const observer = new ResizeObserver(() => setView(({ top }) => ({ top, height: stage.clientHeight })));
    observer.observe(stage);
    setView({ top: 0, height: stage.clientHeight });
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const row = expanded && document.getElementById(optionId(active));
    setExtra(row ? row.offsetHeight - rowHeight : 0);
  }, [expanded, active, commands, view.height]);

  useLayoutEffect(() => {
    // Scrolling forces a layout, which a keystroke at the top of the list can do without.
    if (active === 0 && view.top === 0 && !expanded) return;
    document.getElementById(optionId(active))?.scrollIntoView({ block: "nearest" });
    followScroll();
  }, [active, query, extra]);

  function followScroll(): void {
    setView(({ height }) => ({ top: list.current?.scrollTop ?? 0, height }));
  }

  const spare = view.top > 0 ? SPARE_WHEN_SCROLLED : SPARE_AT_TOP;
  const first = Math.floor((view.top - extra) / rowHeight) - spare;
  const last = Math.ceil((view.top + view.height) / rowHeight) + spare;
  // The active row is always there, for `aria-activedescendant` to point at.
  const indexes = [...new Set([active, ...Array.from({ length: last - first }, (_, offset) => first + offset)])];

  return (
    <div
      ref={list}
      id={LIST_ID}
      class="commands"
      role="listbox"
      aria-label="Commands"
      tabIndex={-1}
      style={{ "--row": `${rowHeight}px` }}
      onMouseDown={keepFocus}
      onScroll={followScroll}
    >
      <div role="presentation" style={{ height: `${topOf(commands.length)}px` }}>
        {indexes
          .sort((a, b) => a - b)
          .map((index) => {
            const command = commands[index];
            return (
              command && (
                <CommandRow
                  key={index}
                  command={command}
                  query={query}
                  index={index}
                  total={commands.length}
                  top={topOf(index)}
                  active={index === active}
                  expanded={expanded && index === active}
                  onPick={() => onPick(command)}
                  onToggle={() => onToggle(index)}
                />
              )
            );
          })}
      </div>
    </div>
  );
}
