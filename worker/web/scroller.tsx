// A view that stays at its end while its reader is there, and otherwise holds still whatever is added above or below.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button } from "./button.tsx";

const AT_END_PX = 24;

interface Props {
  class: string;
  label: string;
  /** Whenever it changes, the end is brought into view. */
  attention: string;
  onAtEnd?: (isAtEnd: boolean) => void;
  onNearTop?: () => void;
  /** Its rows. One that keeps its element keeps its place. */
  children: ComponentChildren;
}

/** A row, and where it would be if the view were scrolled to its end. */
interface Anchor {
  row: Element;
  position: number;
}

/**
 * It is laid out in reverse, so `scrollTop` is zero at the end and older rows move nothing. Safari has no scroll
 * anchoring of its own, so growth below the reader is made up for here.
 */
export function Scroller(props: Props): VNode {
  const view = useRef<HTMLElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [isAtEnd, setAtEnd] = useState(true);
  const anchor = useRef<Anchor | undefined>(undefined);

  function anchorAt(row: Element | undefined | null): Anchor | undefined {
    return row ? { row, position: row.getBoundingClientRect().top + (view.current?.scrollTop ?? 0) } : undefined;
  }

  function holdStill(): void {
    const element = view.current;
    if (!element) return;
    const before = anchor.current;
    const now = before?.row.isConnected ? anchorAt(before.row) : undefined;
    // Setting it, even to what it is, would end a flick on iOS.
    if (before && now && Math.abs(now.position - before.position) >= 1)
      element.scrollTop += now.position - before.position;

    const { scrollTop, scrollHeight, clientHeight } = element;
    const atEnd = scrollTop > -AT_END_PX;
    anchor.current = atEnd ? undefined : anchorAt(firstInView(element));
    setAtEnd(atEnd);
    latest.current.onAtEnd?.(atEnd);
    if (scrollHeight + scrollTop < 3 * clientHeight) latest.current.onNearTop?.();
  }

  function toEnd(): void {
    anchor.current = undefined;
    if (view.current) view.current.scrollTop = 0;
  }
  useLayoutEffect(toEnd, [props.attention]);

  useLayoutEffect(() => {
    const element = view.current;
    if (!element?.firstElementChild) return;
    const observer = new ResizeObserver(holdStill);
    observer.observe(element);
    observer.observe(element.firstElementChild);
    // What is opened stays under the finger, also at the end.
    element.addEventListener(
      "click",
      ({ target }) => {
        anchor.current = anchorAt((target as Element).closest("[aria-expanded]")) ?? anchor.current;
      },
      { capture: true },
    );
    return () => observer.disconnect();
  }, []);

  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, which a keyboard can do only with the focus */}
      <section ref={view} class={`scroller ${props.class}`} aria-label={props.label} tabIndex={0} onScroll={holdStill}>
        <div class="rows">{props.children}</div>
      </section>
      {!isAtEnd && <Button class="round to-end" icon="down" label="Go to the end" onClick={toEnd} />}
    </>
  );
}

/** By halving, since there may be thousands. */
function firstInView(view: Element): Element | undefined {
  const rows = view.firstElementChild?.children;
  const { top } = view.getBoundingClientRect();
  // The very first row may be a heading that older rows are put under.
  let [low, high] = [1, (rows?.length ?? 0) - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((rows?.[middle]?.getBoundingClientRect().bottom ?? 0) > top) high = middle;
    else low = middle + 1;
  }
  return rows?.[high];
}
