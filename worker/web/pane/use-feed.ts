// All that the pane's view reads from its host: the screen and the conversation, kept up to date by the socket or by polling.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { MessagePage } from "../../../shared/conversation.ts";
import { DEFAULT_MESSAGES, MAX_MESSAGES } from "../../../shared/limits.ts";
import type { ScreenReply } from "../../../shared/screen.ts";
import { asFailure, type Failure, type PaneApi } from "../api.ts";
import { follows, newestLimit, withNewest, withOlder } from "../conversation/history.ts";
import { useLive } from "../use-live.ts";

/** Without a socket, every look is a request against the relay's daily allowance, so a resting pane gets fewer. */
const SCREEN_MS = { active: 1_000, resting: 2_000 };
const MESSAGES_MS = { active: 1_500, resting: 20_000 };
/** An agent may write its record this long after it has drawn. */
const RECORD_LAG_MS = 3_000;

const TOO_OLD: MessagePage = {
  conversation: null,
  reason: "Install a newer slashwire on this machine to see the conversation.",
  status: "unknown",
  messages: [],
};

export interface Feed {
  /** The latest screen. It stays beside a later failure. */
  screen?: ScreenReply;
  screenFailure?: Failure;
  /** All the messages that have been loaded, as one page. */
  history?: MessagePage;
  historyFailure?: Failure;
  /** The terminal was asked for, or nothing else can show what the pane holds. */
  showsTerminal: boolean;
  loadOlder(): Promise<void>;
  /** After an action, with the screen that it answered with, if any. */
  refresh(screen?: ScreenReply): void;
}

export function useFeed(api: PaneApi, wantsTerminal: boolean): Feed {
  const [history, setHistory] = useState<MessagePage>();
  const changedAt = useRef(0);
  // Each change starts the load over, and a busy pane would never let this large request finish.
  const missed = useRef<Promise<MessagePage>>(undefined);
  function loadMissed(): Promise<MessagePage> {
    missed.current ??= api.messages(MAX_MESSAGES).finally(() => (missed.current = undefined));
    return missed.current;
  }
  const screen = useLive(
    (): Promise<ScreenReply> => api.screen({ styled: showsTerminal }),
    (shown) => (isInTurn(shown) ? SCREEN_MS.active : SCREEN_MS.resting),
  );
  const newest = useLive(
    () => loadNewest(api, history, loadMissed),
    () => (Date.now() - changedAt.current < RECORD_LAG_MS ? MESSAGES_MS.active : MESSAGES_MS.resting),
  );
  useLayoutEffect(() => {
    const page = newest.value;
    if (page) setHistory((known) => withNewest(known, page));
  }, [newest.value]);

  // A conversation does not change behind a screen that stays the same.
  useEffect(() => {
    if (!screen.value || newest.value === TOO_OLD) return;
    changedAt.current = Date.now();
    newest.hurry();
  }, [screen.value?.text, screen.value?.status]);

  const isUnknown = history ? history.conversation === null : newest.failure !== undefined;
  const isUnreadable = screen.value?.status === "blocked" && !screen.value.question;
  const showsTerminal = wantsTerminal || isUnknown || isUnreadable;
  useEffect(() => api.follow(showsTerminal), [showsTerminal]);
  useEffect(() => {
    if (showsTerminal) screen.reload();
  }, [showsTerminal]);

  return {
    screen: screen.value,
    screenFailure: screen.failure,
    history,
    historyFailure: newest.failure,
    showsTerminal,
    async loadOlder() {
      const cursor = history?.before;
      if (!cursor) return;
      const page = await api.messages(DEFAULT_MESSAGES, cursor);
      setHistory((known) => (known?.before === cursor ? withOlder(known, page) : known));
    },
    refresh(reply) {
      // An action's screen has no colours, and some menus show their selection by colour alone.
      if (reply && !showsTerminal) screen.show(reply);
      else screen.reload();
      if (newest.value !== TOO_OLD) newest.reload();
    },
  };
}

export function isInTurn(screen: ScreenReply | undefined): boolean {
  return screen?.status === "working" || screen?.status === "blocked";
}

/** Stop also leaves a view that refuses sends while the agent rests, such as a subagent's. */
export function offersStop(screen: ScreenReply, failure?: Failure): boolean {
  return isInTurn(screen) || failure?.code === "pane_not_ready";
}

/** A small page, or a large one if so much has been said that the small one would leave a gap. */
async function loadNewest(
  api: PaneApi,
  known: MessagePage | undefined,
  loadMissed: () => Promise<MessagePage>,
): Promise<MessagePage> {
  try {
    const page = await api.messages(newestLimit(known));
    if (!known || !page.before || follows(known, page)) return page;
    return await (known.conversation === page.conversation ? loadMissed() : api.messages(DEFAULT_MESSAGES));
  } catch (error) {
    if (asFailure(error).code === "host_too_old") return TOO_OLD;
    throw error;
  }
}
