// Everything but sending that can be done to a pane: answering, keys, Stop, the mode, and the desk's draft.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Key, ScreenReply } from "../../../shared/screen.ts";
import { asFailure, type Failure } from "../api.ts";
import type { DraftControl } from "../composer/use-draft.ts";
import type { Message } from "../notice.tsx";
import { onlyMoves } from "../terminal/keypad.tsx";
import type { Place } from "./place.tsx";
import { type Actions, mayHaveActed, whyNotDone } from "./use-actions.ts";
import type { Feed } from "./use-feed.ts";

/** A tap that lands sooner than this after a change was meant for what was there before. */
const REACTION_MS = 500;

const TOO_SOON: Message = {
  title: "That tap did nothing",
  advice: "The pane was changing. Look, then tap again.",
  calm: true,
};
const NOT_CLEARED: Message = {
  title: "Nothing was cleared",
  advice: "The agent kept its text when Esc was pressed. Clear it at the desk.",
};
const DRAFT_CHANGED: Message = { title: "The draft changed", advice: "Nothing was done to it. Read it again." };

export interface PaneControls {
  /** The screen has been the same for long enough to be read, and nothing is being done to it. */
  isReady: boolean;
  /** Other buttons have come under the finger, so that a double tap must not reach them. */
  noteMoved(): void;
  /** `onNeedsText` is called if the option cannot be chosen without words. */
  answer(options: string[], text?: string, onNeedsText?: () => void): void;
  press(key: Key): void;
  stop(): void;
  switchMode(mode: string): void;
  settleDraft(choice: "send" | "take" | "discard"): void;
}

export function useControls({ api }: Place, draft: DraftControl, feed: Feed, actions: Actions): PaneControls {
  const { status, revision = "", draft: deskDraft = "" } = feed.screen ?? {};
  const isActing = actions.isBusy("control");
  const [layout, setLayout] = useState(0);
  const isReady = useSeen(`${status} ${revision} ${isActing} ${layout}`) && !isActing;
  const moves = useRef<Key[]>([]);

  function whenReady(action: (instance: string) => Promise<void>, wordsFor?: (failure: Failure) => Message): void {
    if (isReady && !actions.isBusy("control")) actions.act("control", action, wordsFor);
    else actions.say(TOO_SOON);
  }

  function answer(options: string[], text?: string, onNeedsText?: () => void): void {
    whenReady(async (instance) => {
      try {
        feed.refresh(await api.control("answer", { revision, options, text, instance }));
      } catch (error) {
        // Whether an option's words are optional is known only to the host.
        if (onNeedsText && asFailure(error).code === "bad_request") onNeedsText();
        else throw error;
      }
    });
  }

  /** Taps that come while one is on its way follow it, each for the screen that the one before has left. */
  async function move(instance: string): Promise<void> {
    try {
      let seen = revision;
      for (const key of moves.current) {
        const after = await api.control("keys", { key, revision: seen, instance });
        seen = after.revision;
        feed.refresh(after);
      }
    } finally {
      moves.current = [];
    }
  }

  function press(key: Key): void {
    if (onlyMoves(key) && (moves.current.length > 0 || !actions.isBusy("control"))) {
      moves.current.push(key);
      actions.act("control", move);
      return;
    }
    whenReady(async (instance) => {
      const after = await api.control("keys", { key, revision, instance });
      feed.refresh(after);
      if (after.status === "idle" && status === "idle" && after.revision === revision) actions.say(NOT_CLEARED);
    });
  }

  function stop(): void {
    actions.act("stop", async (instance) => {
      const after = await api.control("interrupt", { instance }).catch((error): Promise<ScreenReply> => {
        if (asFailure(error).code !== "host_too_old") throw error;
        return api.control("keys", { key: "esc", instance });
      });
      if (after.returned) draft.putBack({ text: after.returned });
      feed.refresh(after);
    });
  }

  function switchMode(mode: string): void {
    if (actions.isBusy("control")) actions.say(TOO_SOON);
    else actions.act("control", async (instance) => feed.refresh(await api.control("mode", { mode, instance })));
  }

  function settleDraft(choice: "send" | "take" | "discard"): void {
    async function settle(instance: string): Promise<void> {
      const action = choice === "send" ? choice : "discard";
      const after = await api.control("draft", { revision, action, instance }).catch((error) => {
        // It may be gone from the desk already, and this is then the only copy.
        if (choice === "take" && mayHaveActed(asFailure(error))) draft.putBack({ text: deskDraft });
        throw error;
      });
      function take(): void {
        draft.putBack({ text: after.returned ?? deskDraft });
        actions.say(undefined);
      }
      if (choice === "take") take();
      if (choice === "discard")
        actions.say({ title: "Draft discarded", calm: true, action: { label: "Edit here", run: take } });
      feed.refresh(after);
    }
    whenReady(settle, (failure) => (failure.code === "stale_revision" ? DRAFT_CHANGED : whyNotDone(failure)));
  }

  return { isReady, noteMoved: () => setLayout(layout + 1), answer, press, stop, switchMode, settleDraft };
}

/** True once `subject` has stayed the same for long enough to be noticed. */
function useSeen(subject: string): boolean {
  const [seen, setSeen] = useState<string>();
  useLayoutEffect(() => {
    setSeen(undefined);
    const timer = setTimeout(() => setSeen(subject), REACTION_MS);
    return () => clearTimeout(timer);
  }, [subject]);
  return seen === subject;
}
