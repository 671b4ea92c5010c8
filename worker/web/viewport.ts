/** Browser bars move by less than this; a keyboard takes more. */
const KEYBOARD_PX = 120;

/** Keeps the page inside what is visible. iOS lays the keyboard over the page instead of shrinking it. */
export function followKeyboard(viewport: VisualViewport): void {
  const root = document.documentElement;
  function follow(): void {
    // Pinching shrinks the visual viewport too, and the layout should stay as it is.
    if (viewport.scale > 1.01) return;
    root.style.setProperty("--visible-top", `${viewport.offsetTop}px`);
    root.style.setProperty("--visible-height", `${viewport.height}px`);
    root.classList.toggle("keyboard", root.clientHeight - viewport.height > KEYBOARD_PX);
  }
  viewport.addEventListener("resize", follow);
  viewport.addEventListener("scroll", follow);
  follow();
}

/** For `onMouseDown`: a tap then leaves the focus in the composer, and so the keyboard up. */
export function keepFocus(event: Event): void {
  event.preventDefault();
}

export function isTouch(): boolean {
  return matchMedia("(pointer: coarse)").matches;
}
