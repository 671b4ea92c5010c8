import { expect, onTestFinished, test, vi } from "vitest";
import { createEvents } from "../../../worker/web/events.ts";

test("the page reads again as soon as the browser goes offline", () => {
  const window = new EventTarget();
  const navigator = { onLine: true };
  const globals = {
    navigator,
    document: { visibilityState: "visible" },
    location: { origin: "https://relay.test" },
    addEventListener: window.addEventListener.bind(window),
    dispatchEvent: window.dispatchEvent.bind(window),
    WebSocket: class {
      close() {}
    },
  };
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  onTestFinished(() => vi.unstubAllGlobals());
  onTestFinished(createEvents("token").start());
  const onChanged = vi.fn();
  window.addEventListener("changed", onChanged);

  navigator.onLine = false;
  window.dispatchEvent(new Event("offline"));
  expect(onChanged).toHaveBeenCalledOnce();
});
