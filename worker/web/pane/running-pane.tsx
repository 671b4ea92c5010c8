import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import type { RunReply } from "../../../shared/running.ts";
import type { Key, ScreenReply } from "../../../shared/screen.ts";
import { isHelp } from "../../../shared/slash/reserved.ts";
import { asFailure, type Failure } from "../api.ts";
import { Icon } from "../icon.tsx";
import { type Message, Notice } from "../notice.tsx";
import { Status } from "../status.tsx";
import { useLive } from "../use-live.ts";
import { keepFocus } from "../viewport.ts";
import { explain } from "../wording.ts";
import { Composer } from "./composer.tsx";
import { Keypad } from "./keypad.tsx";
import { type Place, PlaceBar } from "./place.tsx";
import { Answer, Screen } from "./screen.tsx";
import { send, toRequest, whyNotSent } from "./send.ts";
import { type Draft, useDraft } from "./use-draft.ts";

/** Refusals which show that what the view knows about its pane is out of date. */
const CHANGED: Failure["code"][] = ["stale_instance", "run_not_allowed", "list_only"];

const MODEL_NOT_APPLIED: Message = {
  title: "Sent, to the agent’s current model",
  advice: "The command asks for another, which a terminal cannot switch to for one turn.",
  calm: true,
};

const ALREADY_SENT: Message = {
  title: "An earlier try had already arrived",
  advice: "Nothing was typed this time. To repeat it, send it once more.",
  calm: true,
};

const NOT_CLEARED: Message = {
  title: "Nothing was cleared",
  advice: "The agent kept its text when Esc was pressed. Clear it at the desk.",
};

export function RunningPane({ onChanged, ...place }: Place & { onChanged: () => void }): VNode {
  const screen = useLive(place.api.screen, pauseAfter);
  const draft = useDraft(place.id);
  const [wrap, setWrap] = useState(true);
  const [busy, setBusy] = useState(false);
  const [message, setMessage] = useState<Message>();
  const [answer, setAnswer] = useState<string>();
  const [isInTheWay, setInTheWay] = useState(false);
  // Held until a refusal has said that the agent changed, so that no text goes to a new conversation unannounced.
  const heldInstance = useRef<string | undefined>(place.pane.instance);
  const live = screen.failure ? undefined : screen.value;

  function dismiss(): void {
    setMessage(undefined);
    setInTheWay(false);
  }

  function instance(): string {
    heldInstance.current ??= place.pane.instance;
    return heldInstance.current;
  }

  async function act(action: () => Promise<void>, wordsFor: (failure: Failure) => Message): Promise<void> {
    if (busy) return;
    setBusy(true);
    dismiss();
    try {
      await action();
    } catch (error) {
      const failure = asFailure(error);
      setMessage(wordsFor(failure));
      setInTheWay(failure.code === "draft_present");
      if (failure.code === "stale_instance") heldInstance.current = undefined;
      if (CHANGED.includes(failure.code)) onChanged();
      screen.reload();
    }
    setBusy(false);
  }

  async function sendDraft(): Promise<void> {
    setAnswer(undefined);
    const reply = await send(place, draft, instance());
    draft.clear(draft.text);
    setAnswer(answerTo(draft, reply));
    if (reply.replayed) setMessage(ALREADY_SENT);
    else if (reply.model !== null) setMessage(MODEL_NOT_APPLIED);
    screen.reload();
  }

  async function press(key: Key): Promise<void> {
    const after = await place.api.press({ key, revision: live?.revision, instance: instance() });
    screen.show(after);
    if (after.status === "idle" && live?.status === "idle" && after.revision === live.revision) setMessage(NOT_CLEARED);
  }

  return (
    <>
      <PlaceBar place={place}>
        <div class="announced" aria-live="polite">
          {live && <Status status={live.status} />}
        </div>
        <button
          type="button"
          class="round"
          aria-label="Wrap long lines"
          aria-pressed={wrap}
          onMouseDown={keepFocus}
          onClick={() => setWrap(!wrap)}
        >
          <Icon name="wrap" />
        </button>
      </PlaceBar>
      <Composer
        api={place.api}
        surface="runner"
        draft={draft}
        action="Send"
        placeholder="Message or /command"
        busy={busy}
        asking={live?.status === "blocked"}
        onAction={() => act(sendDraft, whyNotSent)}
        onEdit={dismiss}
        notice={
          message ? (
            <Notice {...message} onDismiss={dismiss} />
          ) : (
            screen.failure && <Notice {...explain(screen.failure)} />
          )
        }
        keys={
          live &&
          answer === undefined && (
            <Keypad
              screen={live}
              busy={busy}
              offersClear={isInTheWay}
              onPress={(key) => act(() => press(key), whyNotPressed)}
            />
          )
        }
      >
        {answer === undefined ? (
          <Screen text={screen.value?.text} stale={!live} wrap={wrap} />
        ) : (
          <Answer text={answer} onClose={() => setAnswer(undefined)} />
        )}
      </Composer>
    </>
  );
}

/** Every look is a request against the relay's daily allowance, so a resting pane gets fewer. */
function pauseAfter({ status }: ScreenReply): number {
  return status === "working" || status === "blocked" ? 1_000 : 2_000;
}

/** The host answers `/help` itself, so that reply never appears on the pane's screen. */
function answerTo(draft: Draft, reply: RunReply): string | undefined {
  const request = toRequest(draft);
  const asksForHelp = "command" in request && isHelp(request.command);
  return asksForHelp ? reply.parts.map(({ text }) => text).join("\n") : undefined;
}

function whyNotPressed(failure: Failure): Message {
  const message = explain(failure);
  if (!failure.mayHaveTyped && failure.code !== "unreachable") return message;
  return { title: message.title, advice: "The key may have been pressed. Look at the screen before you press again." };
}
