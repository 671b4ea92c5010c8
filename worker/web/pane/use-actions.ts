// Runs what the user asks of a pane, and keeps what the page has to say about it.
import { useEffect, useRef, useState } from "preact/hooks";
import { asFailure, type Failure } from "../api.ts";
import type { Message } from "../notice.tsx";
import { explain } from "../wording.ts";
import type { Place } from "./place.tsx";
import type { Feed } from "./use-feed.ts";

const SLOW_MS = 4_000;

/** Refusals which show that what the view knows about its pane is out of date. */
const CHANGED: Failure["code"][] = ["stale_instance", "run_not_allowed", "list_only"];
/** Failures that the next screen shows to be over. */
const PASSING: Failure["code"][] = ["unreachable", "host_offline", "link_lost"];

/** One of each can be under way, so that a send which hangs holds up neither Stop nor an answer. */
type Lane = "send" | "stop" | "control";

export interface Actions {
  message?: Message;
  /** What `message` explains, if it is about a failure. */
  failure?: Failure;
  /** Something has been under way for a while. */
  isSlow: boolean;
  isBusy(lane?: Lane): boolean;
  /** `action` is given the agent that it is meant for. Does nothing while the lane is busy. */
  act(lane: Lane, action: (instance: string) => Promise<void>, wordsFor?: (failure: Failure) => Message): Promise<void>;
  /** From now on it is this process that is meant: the user has had the agent restarted. */
  follow(instance: string): void;
  say(message?: Message): void;
}

export function useActions(place: Place, feed: Feed, onChanged: () => void): Actions {
  const [said, setSaid] = useState<{ message?: Message; failure?: Failure }>({});
  const [busy] = useState(() => new Set<Lane>());
  const [busyCount, setBusyCount] = useState(0);
  const [isSlow, setSlow] = useState(false);
  // Held until a refusal has said that the agent changed, so that no text goes to a new conversation unannounced.
  const heldInstance = useRef<string | undefined>(place.pane.instance);

  useEffect(() => {
    const timer = busyCount > 0 ? setTimeout(() => setSlow(true), SLOW_MS) : undefined;
    if (busyCount === 0) setSlow(false);
    return () => clearTimeout(timer);
  }, [busyCount > 0]);

  useEffect(() => {
    setSaid((now) => (now.failure && PASSING.includes(now.failure.code) ? { message: afterwards(now) } : now));
  }, [feed.screen]);

  const act: Actions["act"] = async (lane, action, wordsFor = whyNotDone) => {
    if (busy.has(lane)) return;
    setBusyCount(busy.add(lane).size);
    setSaid({});
    heldInstance.current ??= place.pane.instance;
    try {
      await action(heldInstance.current);
    } catch (error) {
      const failure = asFailure(error);
      setSaid({ message: wordsFor(failure), failure });
      if (failure.code === "stale_instance") heldInstance.current = undefined;
      if (CHANGED.includes(failure.code)) onChanged();
      feed.refresh();
    }
    busy.delete(lane);
    setBusyCount(busy.size);
  };

  return {
    ...said,
    isSlow: isSlow && busyCount > 0,
    isBusy: (lane) => (lane ? busy.has(lane) : busy.size > 0),
    act,
    follow(instance) {
      heldInstance.current = instance;
      onChanged();
    },
    say: (message) => setSaid({ message }),
  };
}

export function mayHaveActed({ mayHaveTyped, code }: Failure): boolean {
  return mayHaveTyped || code === "unreachable";
}

export function whyNotDone(failure: Failure): Message {
  const message = explain(failure);
  if (!mayHaveActed(failure)) return message;
  return { ...message, advice: "Keys may have been pressed. Look at the pane before you try again." };
}

/** What is left to say once the machine answers again. */
function afterwards({ message, failure }: Pick<Actions, "message" | "failure">): Message {
  if (failure?.code === "host_offline") return { title: "The machine is back", advice: "Try again.", calm: true };
  return { title: "No reply came", advice: message?.advice };
}
