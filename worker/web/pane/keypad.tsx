import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Key, ScreenReply } from "../../../shared/screen.ts";
import { Icon } from "../icon.tsx";
import { keepFocus } from "../viewport.ts";

// biome-ignore format: laid out as on the screen
const KEYS: Key[] = [
  "1",   "2",     "3",     "4",    "5",    "6",
  "7",   "8",     "9",     "0",    "up",   "tab",
  "esc", "space", "enter", "left", "down", "right",
];

/** A tap that lands sooner than this after a change was meant for what was there before. */
const REACTION_MS = 500;

interface Props {
  screen: ScreenReply;
  busy: boolean;
  /** A send was refused because something is typed in the pane. */
  offersClear: boolean;
  onPress: (key: Key) => void;
}

/** Every key while a menu or an approval is open. Otherwise a host takes only Esc. */
export function Keypad({ screen: { status, revision }, busy, offersClear, onPress }: Props): VNode | null {
  const clears = offersClear && status === "idle";
  const seen = useSeen(status === "blocked" || clears ? revision : status);
  // Each arrow changes the revision and answers nothing, so arrows need not wait.
  const takes = (key: Key): boolean => !busy && (seen || isArrow(key));
  const button = (key: Key, label: VNode | string): VNode => (
    <button
      key={key}
      type="button"
      class="key"
      data-key={key}
      aria-label={typeof label === "string" ? undefined : key}
      aria-disabled={!takes(key)}
      onMouseDown={keepFocus}
      onClick={() => takes(key) && onPress(key)}
    >
      {label}
    </button>
  );

  if (status === "blocked") {
    return (
      <fieldset class="keypad" aria-label="Keypad">
        {KEYS.map((key) => button(key, labelOf(key)))}
      </fieldset>
    );
  }
  if (clears) return <div class="lone-key">{button("esc", "Clear the pane’s text")}</div>;
  if (status === "working") return <div class="lone-key">{button("esc", "Esc to interrupt")}</div>;
  return status === "unknown" ? <div class="lone-key">{button("esc", "Esc")}</div> : null;
}

/** True once `subject` has stayed the same for long enough to be noticed. */
function useSeen(subject: string): boolean {
  const [seen, setSeen] = useState<string>();
  useLayoutEffect(() => {
    setSeen(undefined);
    const timer = setTimeout(() => setSeen(subject), REACTION_MS);
    return () => clearTimeout(timer);
  }, [subject]);
  return seen === subject;
}

function isArrow(key: Key): key is "up" | "down" | "left" | "right" {
  return ["up", "down", "left", "right"].includes(key);
}

function labelOf(key: Key): VNode | string {
  if (isArrow(key)) return <Icon name={key} />;
  return key.charAt(0).toUpperCase() + key.slice(1);
}
