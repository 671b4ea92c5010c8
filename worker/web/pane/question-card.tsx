// The options scroll with the question and follow its last line, so none can be reached without passing all of it.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Option, Question } from "../../../shared/screen.ts";
import { Button } from "../button.tsx";
import { Code } from "../conversation/code.tsx";
import { Notice } from "../notice.tsx";
import type { PaneControls } from "./use-controls.ts";

/** These would show a command's characters in another order than they run in. */
const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;

interface Props {
  question: Question;
  controls: PaneControls;
  onUseKeys: () => void;
}

/** Differs from one question to the next, and not when the desk only moves the selection. */
export function identityOf({ title, text, options }: Question): string {
  return [title, text, ...options.map(({ id }) => id)].join("\n");
}

export function QuestionCard({ question, controls, onUseKeys }: Props): VNode {
  const { title, text, notes, options, multiple, incomplete } = question;
  const [isOpen, setOpen] = useState(true);
  const [chosen, setChosen] = useState(() =>
    options.filter(({ selected }) => multiple && selected).map(({ id }) => id),
  );
  const [words, setWords] = useState("");
  const written = options.find(({ id, takes_text }) => takes_text && chosen.includes(id));

  /** The answer then waits for its own button. */
  function propose(id: string): void {
    setChosen([id]);
    controls.noteMoved();
  }

  function fold(): void {
    setOpen(!isOpen);
    controls.noteMoved();
  }

  function choose({ id, takes_text }: Option): void {
    if (multiple) setChosen(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]);
    else if (incomplete || id === written?.id) propose(id);
    else controls.answer([id], undefined, takes_text ? () => propose(id) : undefined);
  }

  const confirmation = (
    <Button
      class="button primary"
      disabled={!controls.isReady || chosen.length === 0}
      onClick={() => chosen.length > 0 && controls.answer(chosen, (written && words.trim()) || undefined)}
    >
      {incomplete ? "Answer without seeing it all" : "Answer"}
    </Button>
  );

  return (
    <section class="sheet question" aria-label="Question">
      <div class="sheet-head">
        <h2 class="grow">{title || "The agent asks"}</h2>
        <Button icon="expand" label="Show the question" expanded={isOpen} onClick={fold} />
      </div>
      {isOpen && (
        <div class="sheet-body">
          {text && (
            <pre>
              <Code text={text.replace(REORDERING, "\ufffd")} />
            </pre>
          )}
          {notes && <p class="notes">{notes.replace(REORDERING, "\ufffd")}</p>}
          {incomplete && (
            <Notice
              title="Part of this cannot be shown"
              advice="The terminal cuts it off. Read it at the desk before you approve it."
            />
          )}
          {options.map((option) => (
            <div key={option.id} class="choice">
              <Button
                class={option.selected && !multiple ? "option current" : "option"}
                pressed={multiple || chosen.length > 0 ? chosen.includes(option.id) : undefined}
                disabled={!multiple && !controls.isReady}
                onClick={() => choose(option)}
              >
                {multiple && <span class="tick" />}
                <span class="grow">
                  {option.label}
                  {option.description && <small> {option.description}</small>}
                </span>
              </Button>
              {option.takes_text && !multiple && (
                <Button icon="pencil" label={`Add words to: ${option.label}`} onClick={() => propose(option.id)} />
              )}
              {option === written && <Words value={words} onChange={setWords} />}
              {!multiple && chosen.includes(option.id) && confirmation}
            </div>
          ))}
          {multiple && confirmation}
          <div class="sheet-foot">
            <Button class="link" onClick={onUseKeys}>
              Use keys
            </Button>
            <Button class="link" disabled={!controls.isReady} onClick={() => controls.press("esc")}>
              Close with Esc
            </Button>
          </div>
        </div>
      )}
    </section>
  );
}

function Words({ value, onChange }: { value: string; onChange: (value: string) => void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  return (
    <input
      ref={field}
      class="field"
      aria-label="Your words"
      placeholder="Your words"
      autocomplete="off"
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
