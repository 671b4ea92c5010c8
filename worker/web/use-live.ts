import { useEffect, useRef, useState } from "preact/hooks";
import { asFailure, Failure } from "./api.ts";

const RETRY_MS = 3_000;
/** A tab that is left in view all day would otherwise use up a free account's requests. */
const UNATTENDED = { afterMs: 10 * 60_000, slowdown: 10 };
const SIGNS_OF_USE = ["pointerdown", "keydown", "visibilitychange", "online"];

interface Loaded<T> {
  /** The latest answer. It stays beside a later failure. */
  value?: T;
  failure?: Failure;
}

export interface Live<T> extends Loaded<T> {
  reload(): void;
  /** Loads now, unless a load is under way. However often it is called, a slow answer still arrives. */
  hurry(): void;
  /** Shows an answer that came by another way, and drops any older one that is still on its way. */
  show(value: T): void;
}

/**
 * Loads on mounting, on returning to the foreground or the network and, given `pauseAfter`, again after each pause.
 * Such a load also follows each change that the socket tells of, and costs no request while that is up.
 * Nothing loads while the page is hidden, and nothing outlives the component.
 */
export function useLive<T>(load: () => Promise<T>, pauseAfter?: (value: T) => number): Live<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  const latest = useRef({ load, pauseAfter });
  latest.current = { load, pauseAfter };

  const [loop] = useState(() => {
    let turn = 0;
    let timer: number | undefined;
    let isLoading = false;
    let usedAt = Date.now();
    const isUnattended = (): boolean => Date.now() - usedAt > UNATTENDED.afterMs;

    function reloadAfter(pause: number): void {
      timer = setTimeout(reload, isUnattended() ? pause * UNATTENDED.slowdown : pause);
    }

    function onUse(event: Event): void {
      const isStale = !(event instanceof UIEvent) || isUnattended();
      usedAt = Date.now();
      if (isStale) reload();
    }

    function stop(): void {
      turn += 1;
      isLoading = false;
      clearTimeout(timer);
    }

    function show(value: T): void {
      stop();
      setLoaded({ value });
      const pause = latest.current.pauseAfter?.(value);
      if (pause !== undefined) reloadAfter(pause);
    }

    function fail(failure: Failure): void {
      stop();
      setLoaded(({ value }) => ({ value, failure }));
      reloadAfter(RETRY_MS);
    }

    function reload(): void {
      stop();
      if (document.visibilityState === "hidden") return;
      const mine = turn;
      isLoading = true;
      latest.current.load().then(
        (value) => mine === turn && show(value),
        (error) => mine === turn && fail(asFailure(error)),
      );
    }

    return { stop, show, fail, reload, onUse, hurry: () => isLoading || reload() };
  });

  // A reply to a send can arrive after its pane was left, and must not start the loop again.
  const mounted = useRef(false);
  useEffect(() => {
    const listening = new AbortController();
    for (const type of SIGNS_OF_USE) addEventListener(type, loop.onUse, { signal: listening.signal, capture: true });
    if (pauseAfter) {
      addEventListener("changed", loop.reload, { signal: listening.signal });
      addEventListener("stalled", () => loop.fail(new Failure()), { signal: listening.signal });
    }
    mounted.current = true;
    loop.reload();
    return () => {
      mounted.current = false;
      listening.abort();
      loop.stop();
    };
  }, []);

  return {
    ...loaded,
    reload: () => mounted.current && loop.reload(),
    hurry: () => mounted.current && loop.hurry(),
    show: (value) => mounted.current && loop.show(value),
  };
}
