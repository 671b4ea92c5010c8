import type { ComponentChildren, RefObject, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Command, Surface } from "../../../shared/listing.ts";
import type { PaneApi } from "../api.ts";
import { Button } from "../button.tsx";
import { Icon } from "../icon.tsx";
import { isTouch, keepFocus } from "../viewport.ts";
import { LIST_ID } from "./command-list.tsx";
import { FileList } from "./file-list.tsx";
import { Typeahead, type TypeaheadKeys } from "./typeahead.tsx";
import { type DraftControl, pickedIn } from "./use-draft.ts";

/** Safari ends a composition before the keydown that confirms it, which then has only this code to tell it by. */
const INPUT_METHOD_KEY_CODE = 229;

const USAGE_ID = "usage";

/**
 * HTML gives this role only to inputs, but browsers honour it on a textarea, and an input would drop the line breaks
 * from a pasted prompt. While the list is open, it sets `aria-expanded` and `aria-activedescendant`.
 */
const COMBOBOX: object = {
  role: "combobox",
  "aria-autocomplete": "list",
  "aria-controls": LIST_ID,
  "aria-expanded": false,
};

interface Props {
  api: PaneApi;
  surface: Surface;
  draft: DraftControl;
  action: "Send" | "Copy";
  placeholder: string;
  busy?: boolean;
  /** The pane shows a menu or an approval. */
  asking?: boolean;
  onAction: () => void;
  onEdit: () => void;
  /** What the list opens over. */
  children: ComponentChildren;
  /** Beside the button. */
  tools?: ComponentChildren;
}

/** A command is being looked for: `query` is the part before the caret, and `rest` stays when one is picked. */
interface Completion {
  query: string;
  rest: string;
}

export function Composer({ draft, busy, asking, onAction, onEdit, ...props }: Props): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const listKeys = useRef<TypeaheadKeys>(null);
  const [completion, setCompletion] = useState<Completion>();
  /** The text up to the caret, while that ends in an @ and the start of a path. */
  const [mention, setMention] = useState<{ before: string; query: string }>();
  const ready = !busy && !["", "/"].includes(draft.text.trim());
  useLayoutEffect(() => fitHeight(field.current), [draft.text]);
  useFocus(field, asking === true && !draft.text);
  // As a property, which Preact would set, "off" is true.
  useLayoutEffect(() => field.current?.setAttribute("autocorrect", "off"), []);
  const picked = completion ? undefined : pickedIn(draft);

  function onInput({ value, selectionStart }: HTMLTextAreaElement): void {
    // A search may go on past a space, but a space does not start one: that would be a command's arguments.
    const pattern = completion || !draft.text ? /^\s*\/(?![/ ])(.*)$/ : /^\s*\/(?!\/)(\S*)$/;
    const name = pattern.exec(value.slice(0, selectionStart));
    const afterCaret = value.slice(selectionStart);
    // What a new slash was put in front of is the arguments. Otherwise the caret may be inside the name.
    const isAheadOfText = completion ? afterCaret === completion.rest : !draft.text.trimStart().startsWith("/");
    const rest = isAheadOfText ? afterCaret : afterCaret.replace(/^\S*/, "");
    draft.change({ text: value });
    setCompletion(name ? { query: name[1] ?? "", rest } : undefined);
    const [, before, query = ""] = /^(|.*\s)@(\S*)$/s.exec(value.slice(0, selectionStart)) ?? [];
    setMention(before === undefined ? undefined : { before, query });
    onEdit();
  }

  function toggleList(): void {
    if (completion && draft.text === "/") draft.change({ text: "" });
    if (!completion && !draft.text) draft.change({ text: "/" });
    // A name with a space after it is settled, so then the list is for choosing another.
    const query = /^\s*\/(\S*)$/.exec(draft.text)?.[1] ?? "";
    setCompletion(completion ? undefined : { query, rest: draft.text.replace(/^\s*\/\S*/, "") });
    field.current?.focus();
    onEdit();
  }

  function pick(command: Command): void {
    draft.change({ text: `/${command.name} ${completion?.rest.trimStart() ?? ""}`, picked: command });
    setCompletion(undefined);
    field.current?.focus();
  }

  function pickFile(path: string, before: string): void {
    const text = `${before}@${/\s/.test(path) ? `"${path}"` : path} `;
    draft.change({ text: text + draft.text.slice(before.length).replace(/^\S* ?/, "") });
    setMention(undefined);
    // Once the field has its new text, which puts the caret at the end.
    queueMicrotask(() => field.current?.setSelectionRange(text.length, text.length));
  }

  function closeLists(): void {
    setCompletion(undefined);
    setMention(undefined);
  }

  function submit(event: Event): void {
    event.preventDefault();
    if (!ready) return;
    closeLists();
    onAction();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === INPUT_METHOD_KEY_CODE || event.shiftKey) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit(event);
    else if (listKeys.current?.handle(event.key)) event.preventDefault();
    else if (event.key === "Escape") closeLists();
    else if (event.key === "ArrowDown" && !completion && /^(\/\S*)?$/.test(draft.text)) toggleList();
    // On a touch screen Return starts a new line. A held Enter would pick a command and run it in one go.
    else if (event.key === "Enter" && !isTouch()) event.repeat ? event.preventDefault() : submit(event);
  }

  return (
    <main class="pane">
      <div class="stage">
        {props.children}
        {mention && !completion && props.action === "Send" && (
          <FileList
            api={props.api}
            query={mention.query}
            keys={listKeys}
            onPick={(path) => pickFile(path, mention.before)}
          />
        )}
        {completion && (
          <Typeahead
            api={props.api}
            surface={props.surface}
            query={completion.query}
            field={field}
            keys={listKeys}
            onPick={pick}
            onSettled={() => setCompletion(undefined)}
          />
        )}
      </div>
      {picked?.argument_hint && (
        <p id={USAGE_ID} class="usage">
          <b>/{picked.name}</b> {picked.argument_hint}
        </p>
      )}
      <form class="composer" onSubmit={submit}>
        <textarea
          ref={field}
          {...COMBOBOX}
          aria-label="Command or message"
          aria-describedby={picked?.argument_hint ? USAGE_ID : undefined}
          rows={1}
          placeholder={props.placeholder}
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          value={draft.text}
          onInput={(event) => onInput(event.currentTarget)}
          onKeyDown={onKeyDown}
        />
        <Button
          class="round slash"
          icon="slash"
          label="Commands"
          pressed={completion !== undefined}
          onClick={toggleList}
        />
        <div class="tools grow">{props.tools}</div>
        <button
          type="submit"
          class={props.action === "Send" ? "round primary" : "button primary"}
          aria-label={props.action}
          aria-disabled={!ready}
          aria-busy={busy}
          onMouseDown={keepFocus}
        >
          {props.action === "Send" ? <Icon name="up" /> : props.action}
        </button>
      </form>
    </main>
  );
}

/** With a mouse there is a real keyboard, so the field starts focused. A phone's is put away to show a whole question. */
function useFocus(field: RefObject<HTMLTextAreaElement | null>, needsRoom: boolean): void {
  useLayoutEffect(() => {
    if (!isTouch()) field.current?.focus();
  }, []);
  useLayoutEffect(() => {
    if (isTouch() && needsRoom) field.current?.blur();
  }, [needsRoom]);
}

function fitHeight(field: HTMLTextAreaElement | null): void {
  if (!field || CSS.supports("field-sizing", "content")) return;
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight}px`;
}
