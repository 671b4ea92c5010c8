// What the page keeps besides the token. Where the browser blocks storage, it is simply not kept.

/** The draft and unanswered sends of one pane last as long as the tab. Recent commands belong to the device. */
type Area = "sessionStorage" | "localStorage";

export function readStored<T>(area: Area, key: string): T | undefined {
  try {
    return JSON.parse(window[area].getItem(key) ?? "");
  } catch {
    return undefined;
  }
}

export function store(area: Area, key: string, value: unknown): void {
  try {
    if (value === undefined) window[area].removeItem(key);
    else window[area].setItem(key, JSON.stringify(value));
  } catch {}
}
