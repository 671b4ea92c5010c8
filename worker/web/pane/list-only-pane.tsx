import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Failure } from "../api.ts";
import { copy } from "../clipboard.ts";
import { Composer } from "../composer/composer.tsx";
import { noteRecent } from "../composer/recent.ts";
import { pickedIn, toRequest, useDraft } from "../composer/use-draft.ts";
import { Icon } from "../icon.tsx";
import { type Message, Notice, Prose } from "../notice.tsx";
import { explain } from "../wording.ts";
import { type Place, PlaceBar } from "./place.tsx";

interface Props extends Place {
  howToAllow: string;
  /** Why the pane could not be found at the last look. */
  failure?: Failure;
}

export function ListOnlyPane({ howToAllow, failure, ...place }: Props): VNode {
  const draft = useDraft(place.id);
  const [message, setMessage] = useState<Message>();
  const dismiss = (): void => setMessage(undefined);

  function copyDraft(): void {
    const trigger = pickedIn(draft)?.trigger;
    const line = draft.text.trim();
    copy(trigger ? trigger + line.slice(1) : line, howToAllow).then(setMessage);
    noteRecent(toRequest(draft));
  }

  return (
    <>
      <PlaceBar place={place}>
        <span class="badge">list only</span>
      </PlaceBar>
      <Composer
        api={place.api}
        surface="pane"
        draft={draft}
        action="Copy"
        placeholder="Type / for commands"
        onAction={copyDraft}
        onEdit={dismiss}
      >
        <div class="blank">
          <Icon name="slash" />
          <h2>Find a command, and copy it</h2>
          {!message && (
            <p class="quiet">
              <Prose text={howToAllow} />
            </p>
          )}
        </div>
        {message ? <Notice {...message} onDismiss={dismiss} /> : failure && <Notice {...explain(failure)} />}
      </Composer>
    </>
  );
}
