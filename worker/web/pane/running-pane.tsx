// A pane that may be run: its conversation or its terminal, what it asks, and the composer.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Key, ScreenReply } from "../../../shared/screen.ts";
import { Button } from "../button.tsx";
import { Composer } from "../composer/composer.tsx";
import { type DraftControl, useDraft } from "../composer/use-draft.ts";
import { Conversation } from "../conversation/conversation.tsx";
import { type Message, Notice } from "../notice.tsx";
import { Status } from "../status.tsx";
import { Keypad, onlyMoves } from "../terminal/keypad.tsx";
import { Terminal } from "../terminal/terminal.tsx";
import { explain } from "../wording.ts";
import { Help } from "./help.tsx";
import { type Place, PlaceBar } from "./place.tsx";
import { identityOf, QuestionCard } from "./question-card.tsx";
import { Tools } from "./tools.tsx";
import { DeskDraft, Outbox } from "./unsent.tsx";
import { type Actions, useActions } from "./use-actions.ts";
import { useControls } from "./use-controls.ts";
import { type Feed, useFeed } from "./use-feed.ts";
import { underWay, useSender } from "./use-sender.ts";

const OUT_OF_VIEW: Message = {
  title: "No key was pressed",
  advice: "The question was out of view. Here it is.",
  calm: true,
};

export function RunningPane({ onChanged, ...place }: Place & { onChanged: () => void }): VNode {
  const [wantsTerminal, setWantsTerminal] = useState(false);
  const [wantsKeys, setWantsKeys] = useState(false);
  const [isTerminalAtEnd, setTerminalAtEnd] = useState(true);
  const [callsToEnd, setCallsToEnd] = useState(0);
  const draft = useDraft(place.id);
  const feed = useFeed(place.api, wantsTerminal || wantsKeys);
  const actions = useActions(place, feed, onChanged);
  const sender = useSender(place, draft, feed, actions);
  const controls = useControls(place, draft, feed, actions);

  const { history, showsTerminal } = feed;
  // A look that fails takes no half-written answer away. The host refuses what was meant for an older screen.
  const screen = feed.screenFailure?.status === 404 ? undefined : feed.screen;
  const status = feed.screenFailure ? undefined : screen?.status;
  const isAsking = screen?.status === "blocked";
  const asked = screen?.question && identityOf(screen.question);
  const deskDraft = useDeskDraft(screen, actions);
  const showEnd = (): void => setCallsToEnd((calls) => calls + 1);
  const attention = `${callsToEnd}`;

  useLayoutEffect(() => {
    // The keys last for one menu. A question that the terminal cuts always starts on its card, which says so.
    if (!isAsking || screen.question?.incomplete) setWantsKeys(false);
    if (!isAsking) return;
    sender.closeHelp();
    showEnd();
  }, [isAsking, asked]);

  function send(): void {
    sender.send();
    showEnd();
  }

  function toggleTerminal(): void {
    const isWanted = !wantsTerminal && !wantsKeys;
    setWantsTerminal(isWanted && !isAsking);
    setWantsKeys(isWanted && isAsking);
  }

  function press(key: Key): void {
    if (isTerminalAtEnd) controls.press(key);
    else actions.say(OUT_OF_VIEW);
    showEnd();
  }

  function showKeys(): void {
    setWantsKeys(true);
    controls.noteMoved();
  }

  /** What waits for the user, between the view and the composer. */
  function panel(): VNode | null {
    if (sender.help !== undefined) return <Help text={sender.help} onClose={sender.closeHelp} />;
    if (screen?.question && !wantsKeys) {
      return <QuestionCard key={asked} question={screen.question} controls={controls} onUseKeys={showKeys} />;
    }
    if (isAsking) {
      return <Keypad takes={(key) => isTerminalAtEnd && (controls.isReady || onlyMoves(key))} onPress={press} />;
    }
    if (deskDraft) return <DeskDraft text={deskDraft} controls={controls} />;
    // Esc is the way out of a screen that the host cannot read, and of a draft that an older host does not show.
    const isInTheWay = status === "idle" && actions.failure?.code === "draft_present";
    if (!isInTheWay && status !== "unknown") return null;
    return (
      <Button disabled={!controls.isReady} onClick={() => controls.press("esc")}>
        {isInTheWay ? "Clear the pane’s text" : "Press Esc in the terminal"}
      </Button>
    );
  }

  return (
    <>
      <PlaceBar place={place} title={history?.title}>
        <div class="announced" aria-live="polite">
          {status && <Status status={status} />}
        </div>
        <Button icon="terminal" label="Terminal" pressed={wantsTerminal || wantsKeys} onClick={toggleTerminal} />
      </PlaceBar>
      <Composer
        api={place.api}
        surface="runner"
        draft={draft}
        action="Send"
        placeholder="Message or /command"
        busy={actions.isBusy("send")}
        asking={isAsking}
        onAction={send}
        onEdit={() => actions.say(undefined)}
        tools={screen && <Tools screen={screen} controls={controls} actions={actions} />}
      >
        <div class="view">
          {/* It stays beneath the terminal, so that the reader comes back to the same place. */}
          <div class="layer" inert={showsTerminal}>
            {history?.conversation && (
              <Conversation
                key={history.conversation}
                api={place.api}
                history={history}
                isWorking={status === "working"}
                attention={attention}
                loadOlder={feed.loadOlder}
              />
            )}
          </div>
          {showsTerminal && (
            <Terminal
              screen={feed.screen}
              stale={!status}
              reason={history ? history.reason : feed.historyFailure?.message}
              attention={attention}
              onAtEnd={setTerminalAtEnd}
            />
          )}
        </div>
        <Outbox
          isSending={actions.isBusy("send")}
          draft={draft}
          sender={sender}
          messages={history?.messages ?? []}
          onShowTerminal={showsTerminal || isAsking ? undefined : () => setWantsTerminal(true)}
        />
        {/* Above what is tapped, which must not move under a finger when a notice comes or goes. */}
        <Notices feed={feed} actions={actions} draft={draft} />
        {panel()}
      </Composer>
    </>
  );
}

/** While the host types or erases for us, the agent's composer holds our own text, which is no draft. */
function useDeskDraft(screen: ScreenReply | undefined, actions: Actions): string | undefined {
  const seenWhileTyping = useRef<ScreenReply | undefined>(undefined);
  if (actions.isBusy("send") || actions.isBusy("stop")) seenWhileTyping.current = screen;
  return screen === seenWhileTyping.current ? undefined : screen?.draft;
}

function Notices({ feed, actions, draft }: { feed: Feed; actions: Actions; draft: DraftControl }): VNode | null {
  if (actions.message) return <Notice {...actions.message} onDismiss={() => actions.say(undefined)} />;
  if (actions.isSlow) {
    const waiting = draft.outbox.map(({ id }) => underWay.get(id)).find(Boolean);
    const action = waiting && { label: "Stop waiting", run: () => waiting.abort() };
    return <Notice calm title="Still waiting for the machine" action={action} />;
  }
  const failure = feed.screenFailure ?? (feed.showsTerminal ? undefined : feed.historyFailure);
  return failure ? <Notice {...explain(failure)} /> : null;
}
