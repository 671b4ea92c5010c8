import type { ComponentChildren, VNode } from "preact";
import { Icon } from "./icon.tsx";

interface Props {
  title: string;
  subtitle?: string;
  children?: ComponentChildren;
}

/** The top of every view below the home view. */
export function Bar({ title, subtitle, children }: Props): VNode {
  return (
    <header class="bar">
      <a class="round" href="#home" aria-label="All panes">
        <Icon name="back" />
      </a>
      <div class="grow">
        <h1 class="line">{title}</h1>
        {subtitle && <p class="line quiet">{subtitle}</p>}
      </div>
      {children}
    </header>
  );
}
