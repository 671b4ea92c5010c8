import type { VNode } from "preact";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  expand: "M6 9l6 6 6-6",
  close: "M6 6l12 12M18 6 6 18",
  slash: "M15 4 9 20",
  device: "M9 3h6a2 2 0 0 1 2 2v14a2 2 0 0 1-2 2H9a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM11 17.5h2",
  wrap: "M4 6h16M4 12h13a3 3 0 0 1 0 6h-5m2-2.5L11.5 18l2.5 2.5M4 18h3",
  terminal: "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zm2.5 5 3 3-3 3m5.5 0h3.5",
  copy: "M10 9h9a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-9a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1zM5 15H4V4h11v1",
  check: "M5 12.5l4.5 4.5L19 7",
  pencil: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  bell: "M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zm6 3.5h4",
  muted: "M4 17h16l-2-3v-4a6 6 0 0 0-12 0v4zm6 3.5h4M4 3l16 18",
  stop: "M7 7h10v10H7z",
  up: "M12 19V5m-6 6 6-6 6 6",
  down: "M12 5v14m-6-6 6 6 6-6",
  left: "M19 12H5m6-6-6 6 6 6",
  right: "M5 12h14m-6-6 6 6-6 6",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

/** static/icon.svg, drawn in place: an image would be missing from a view that is opened offline. */
export function Logo({ size }: { size: number }): VNode {
  return (
    <svg viewBox="0 0 64 64" width={size} height={size} aria-hidden="true">
      <rect width="64" height="64" rx="14" fill="#24262b" />
      <path d="M0 45h26M38 19h26" stroke="#8b8f99" stroke-width="2" />
      <path d="M26 45 38 19" stroke="#ff9a52" stroke-width="8" stroke-linecap="round" />
    </svg>
  );
}
