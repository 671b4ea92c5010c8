// A pane that may be run: its conversation or its terminal, what it asks, and the composer.
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Key, ScreenReply } from "../../../shared/screen.ts";
import { Button } from "../button.tsx";
import { Composer } from "../composer/composer.tsx";
import { type DraftControl, useDraft } from "../composer/use-draft.ts";
import { Conversation } from "../conversation/conversation.tsx";
import { Icon } from "../icon.tsx";
import { type Message, Notice } from "../notice.tsx";
import { Status } from "../status.tsx";
import { Keypad, onlyMoves } from "../terminal/keypad.tsx";
import { Terminal } from "../terminal/terminal.tsx";
import { explain } from "../wording.ts";
import { Help } from "./help.tsx";
import { type Place, PlaceBar } from "./place.tsx";
import { identityOf, QuestionCard } from "./question-card.tsx";
import { DeskDraft, Outbox } from "./unsent.tsx";
import { type Actions, useActions } from "./use-actions.ts";
import { type PaneControls, useControls } from "./use-controls.ts";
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
  const live = feed.screenFailure ? undefined : feed.screen;
  const isAsking = live?.status === "blocked";
  const isBusy = isAsking || live?.status === "working";
  const question = wantsKeys ? undefined : live?.question;
  const asked = live?.question && identityOf(live.question);
  const deskDraft = useDeskDraft(live, actions);
  const showEnd = (): void => setCallsToEnd((calls) => calls + 1);
  const attention = `${callsToEnd}`;

  useEffect(() => void (isAsking && showEnd()), [isAsking, asked]);
  // The keys last for one menu. A question that the terminal cuts always starts on its card, which says so.
  useLayoutEffect(() => void ((!isAsking || live.question?.incomplete) && setWantsKeys(false)), [isAsking, asked]);
  useEffect(() => void (isAsking && sender.closeHelp()), [isAsking]);
  useEffect(() => void (live && !isBusy && !actions.isBusy("send") && sender.forgetSent()), [isBusy]);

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

  return (
    <>
      <PlaceBar place={place} title={history?.title}>
        <div class="announced" aria-live="polite">
          {live && <Status status={live.status} />}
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
        tools={
          <>
            {live?.mode && <Mode mode={live.mode} modes={live.modes} onSwitch={controls.switchMode} />}
            {isBusy && (
              <Button
                class="round stop"
                icon="stop"
                label="Stop"
                busy={actions.isBusy("stop")}
                onClick={controls.stop}
              />
            )}
          </>
        }
      >
        <div class="view">
          {/* It stays beneath the terminal, so that the reader comes back to the same place. */}
          <div class="layer" inert={showsTerminal}>
            {history?.conversation && (
              <Conversation
                key={history.conversation}
                api={place.api}
                history={history}
                isWorking={live?.status === "working"}
                attention={attention}
                loadOlder={feed.loadOlder}
              />
            )}
          </div>
          {showsTerminal && (
            <Terminal
              screen={feed.screen}
              stale={!live}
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
        {sender.help !== undefined ? (
          <Help text={sender.help} onClose={sender.closeHelp} />
        ) : question ? (
          <QuestionCard key={asked} question={question} controls={controls} onUseKeys={() => setWantsKeys(true)} />
        ) : isAsking ? (
          <Keypad takes={(key) => isTerminalAtEnd && (controls.isReady || onlyMoves(key))} onPress={press} />
        ) : deskDraft ? (
          <DeskDraft text={deskDraft} controls={controls} />
        ) : (
          live && <Escape screen={live} actions={actions} controls={controls} />
        )}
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

function Mode({
  mode,
  modes = [mode],
  onSwitch,
}: {
  mode: string;
  modes?: string[];
  onSwitch: (mode: string) => void;
}): VNode {
  return (
    <label class="mode">
      <span class="line">{mode}</span>
      <Icon name="expand" />
      <select aria-label="Mode" value={mode} onChange={(event) => onSwitch(event.currentTarget.value)}>
        {modes.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    </label>
  );
}

/** The way out of a screen that the host cannot read, and of a draft that an older host does not show. */
function Escape({
  screen,
  actions,
  controls,
}: {
  screen: ScreenReply;
  actions: Actions;
  controls: PaneControls;
}): VNode | null {
  const isInTheWay = screen.status === "idle" && actions.failure?.code === "draft_present";
  if (!isInTheWay && screen.status !== "unknown") return null;
  return (
    <Button disabled={!controls.isReady} onClick={() => controls.press("esc")}>
      {isInTheWay ? "Clear the pane’s text" : "Press Esc in the terminal"}
    </Button>
  );
}
