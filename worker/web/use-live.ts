import { useEffect, useRef, useState } from "preact/hooks";
import { asFailure, type Failure } from "./api.ts";

const RETRY_MS = 3_000;

interface Loaded<T> {
  /** The latest answer. It stays beside a later failure. */
  value?: T;
  failure?: Failure;
}

export interface Live<T> extends Loaded<T> {
  reload(): void;
  /** Shows an answer that came by another way, and drops any older one that is still on its way. */
  show(value: T): void;
}

/**
 * Loads on mounting, on returning to the foreground or the network and, given `pauseAfter`, again after each pause.
 * Nothing loads while the page is hidden, and nothing outlives the component.
 */
export function useLive<T>(load: () => Promise<T>, pauseAfter?: (value: T) => number): Live<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  const latest = useRef({ load, pauseAfter });
  latest.current = { load, pauseAfter };

  const [loop] = useState(() => {
    let turn = 0;
    let timer: number | undefined;

    function stop(): void {
      turn += 1;
      clearTimeout(timer);
    }

    function show(value: T): void {
      stop();
      setLoaded({ value });
      const pause = latest.current.pauseAfter?.(value);
      if (pause !== undefined) timer = setTimeout(reload, pause);
    }

    function fail(failure: Failure): void {
      setLoaded(({ value }) => ({ value, failure }));
      timer = setTimeout(reload, RETRY_MS);
    }

    function reload(): void {
      stop();
      if (document.visibilityState === "hidden") return;
      const mine = turn;
      latest.current.load().then(
        (value) => mine === turn && show(value),
        (error) => mine === turn && fail(asFailure(error)),
      );
    }

    return { stop, show, reload };
  });

  // A reply to a send can arrive after its pane was left, and must not start the loop again.
  const mounted = useRef(false);
  useEffect(() => {
    const listening = new AbortController();
    document.addEventListener("visibilitychange", loop.reload, { signal: listening.signal });
    addEventListener("online", loop.reload, { signal: listening.signal });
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
    show: (value) => mounted.current && loop.show(value),
  };
}
