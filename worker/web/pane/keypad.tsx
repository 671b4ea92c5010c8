import type { VNode } from "preact";
import type { PaneStatus } from "../../../shared/listing.ts";
import type { Key } from "../../../shared/running.ts";
import { Icon } from "../icon.tsx";
import { keepFocus } from "../viewport.ts";

// biome-ignore format: laid out as on the screen
const KEYS: Key[] = [
  "1",   "2",     "3",     "4",    "5",    "6",
  "7",   "8",     "9",     "0",    "up",   "tab",
  "esc", "space", "enter", "left", "down", "right",
];

interface Props {
  status: PaneStatus;
  busy: boolean;
  onPress: (key: Key) => void;
}

/** Every key while a menu or an approval is open. Otherwise a host takes only Esc. */
export function Keypad({ status, busy, onPress }: Props): VNode | null {
  const button = (key: Key, label: VNode | string): VNode => (
    <button
      key={key}
      type="button"
      class="key"
      data-key={key}
      aria-label={typeof label === "string" ? undefined : key}
      aria-disabled={busy}
      onMouseDown={keepFocus}
      onClick={() => onPress(key)}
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
  if (status === "working") return <div class="lone-key">{button("esc", "Esc to interrupt")}</div>;
  return status === "unknown" ? <div class="lone-key">{button("esc", "Esc")}</div> : null;
}

function labelOf(key: Key): VNode | string {
  if (key === "up" || key === "down" || key === "left" || key === "right") return <Icon name={key} />;
  return key.charAt(0).toUpperCase() + key.slice(1);
}
