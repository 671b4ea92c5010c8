import type { ComponentChildren, VNode } from "preact";
import { Icon, type IconName } from "./icon.tsx";
import { keepFocus } from "./viewport.ts";

interface Props {
  class?: string;
  /** With an icon, `label` names the button. */
  icon?: IconName;
  label?: string;
  pressed?: boolean;
  expanded?: boolean;
  /** It only looks so: the tap still arrives, so that the page can say why it did nothing. */
  disabled?: boolean;
  busy?: boolean;
  onClick: () => void;
  children?: ComponentChildren;
}

/** A button that leaves the focus in the composer, and so the keyboard up. */
export function Button({ icon, ...props }: Props): VNode {
  return (
    <button
      type="button"
      class={props.class ?? (icon ? "round" : "button")}
      aria-label={props.label}
      aria-pressed={props.pressed}
      aria-expanded={props.expanded}
      aria-disabled={props.disabled}
      aria-busy={props.busy}
      onMouseDown={keepFocus}
      onClick={props.onClick}
    >
      {icon && <Icon name={icon} />}
      {props.children}
    </button>
  );
}
