import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Key } from "../../../shared/screen.ts";
import { Button } from "../button.tsx";

const ARROWS = ["up", "down", "left", "right"] as const;
const MAIN_KEYS: Key[] = ["tab", "shift+tab", "space", "backspace", "esc", "left", "up", "down", "right", "enter"];
const MORE_KEYS: Record<string, Key[]> = {
  "123": [..."1234567890", "pageup", "pagedown"],
  abc: [..."abcdefghijklmnopqrstuvwxyz"],
};

/** What a key shows, and what it is called. */
const LABELS: Record<Key, [string, string?]> = {
  esc: ["Esc"],
  enter: ["Enter"],
  tab: ["Tab"],
  "shift+tab": ["⇧Tab", "Shift+Tab"],
  space: ["Space"],
  backspace: ["⌫", "Backspace"],
  pageup: ["PgUp"],
  pagedown: ["PgDn"],
};

interface Props {
  takes: (key: Key) => boolean;
  onPress: (key: Key) => void;
}

/** For a menu or an approval whose choices cannot be read, and for the keys that a menu has besides its choices. */
export function Keypad({ takes, onPress }: Props): VNode {
  const [opened, setOpened] = useState<string>();

  function button(key: Key): VNode {
    const icon = ARROWS.find((arrow) => arrow === key);
    const [face, label] = icon ? ["", key] : (LABELS[key] ?? [key]);
    return (
      <Button
        key={key}
        class={`key key-${key}`}
        icon={icon}
        label={label}
        disabled={!takes(key)}
        onClick={() => onPress(key)}
      >
        {face}
      </Button>
    );
  }

  return (
    <fieldset class="keypad" aria-label="Keypad">
      {opened && <div class="keys more-keys">{MORE_KEYS[opened]?.map(button)}</div>}
      <div class="keys">
        {Object.keys(MORE_KEYS).map((name) => (
          <Button class="key" expanded={opened === name} onClick={() => setOpened(opened === name ? undefined : name)}>
            {name}
          </Button>
        ))}
        {MAIN_KEYS.map(button)}
      </div>
    </fieldset>
  );
}

/** These only move a selection or a view. Any other key may answer. */
export function onlyMoves(key: Key): boolean {
  return [...ARROWS, "pageup", "pagedown"].includes(key);
}
