import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Failure } from "../api.ts";
import { copy } from "../clipboard.ts";
import { Icon } from "../icon.tsx";
import { type Message, Notice, Prose } from "../notice.tsx";
import { explain } from "../wording.ts";
import { Composer } from "./composer.tsx";
import { type Place, PlaceBar } from "./place.tsx";
import { useDraft } from "./use-draft.ts";

interface Props extends Place {
  howToAllow: string;
  /** Why the pane could not be found at the last look. */
  failure?: Failure;
}

export function ListOnlyPane({ howToAllow, failure, ...place }: Props): VNode {
  const draft = useDraft(place.id);
  const [message, setMessage] = useState<Message>();
  const dismiss = (): void => setMessage(undefined);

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
        onAction={() => copy(draft.text.trim(), howToAllow).then(setMessage)}
        onEdit={dismiss}
        notice={message ? <Notice {...message} onDismiss={dismiss} /> : failure && <Notice {...explain(failure)} />}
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
      </Composer>
    </>
  );
}
