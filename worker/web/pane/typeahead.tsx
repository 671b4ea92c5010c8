import type { RefObject, VNode } from "preact";
import { useImperativeHandle, useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Command, Listing, Surface } from "../../../shared/listing.ts";
import { rank, searchable } from "../../../shared/slash/rank.ts";
import type { PaneApi } from "../api.ts";
import { Notice } from "../notice.tsx";
import { useLive } from "../use-live.ts";
import { count, explain } from "../wording.ts";
import { CommandList } from "./command-list.tsx";
import { optionId } from "./command-row.tsx";

const STEPS = new Map([
  ["ArrowDown", 1],
  ["ArrowUp", -1],
  ["PageDown", 5],
  ["PageUp", -5],
]);

export interface TypeaheadKeys {
  /** True if the key was the list's. */
  handle(key: string): boolean;
}

interface Props {
  api: PaneApi;
  surface: Surface;
  query: string;
  /** The combobox, which keeps the focus throughout. */
  field: RefObject<HTMLTextAreaElement | null>;
  keys: RefObject<TypeaheadKeys | null>;
  onPick: (command: Command) => void;
}

/** By name, so that it stays on its command when a new listing arrives. It lasts until the query changes. */
interface Cursor {
  query: string;
  name?: string;
  expanded?: boolean;
}

/** It is mounted for as long as the list is open, so each opening fetches anew. */
export function Typeahead({ api, surface, query, field, keys, onPick }: Props): VNode | null {
  const { value, failure } = useLive(() => api.commands(surface));
  const listing = failure ? undefined : value;
  const candidates = useMemo(() => searchable(listing?.commands ?? []), [listing]);
  const matches = useMemo(() => rank(candidates, query), [candidates, query]);
  const [cursor, setCursor] = useState<Cursor>({ query });
  if (cursor.name && cursor.query !== query) setCursor({ query });
  const found = cursor.query === query && cursor.name ? matches.findIndex(({ name }) => name === cursor.name) : -1;
  const active = Math.max(found, 0);
  const expanded = found !== -1 && cursor.expanded === true;
  const activeId = matches.length > 0 ? optionId(active) : undefined;

  const moveTo = (index: number, expanded?: boolean): void =>
    setCursor({ query, name: matches[index]?.name, expanded });
  const toggle = (index: number): void => moveTo(index, !(expanded && index === active));

  function handle(key: string): boolean {
    const command = matches[active];
    // Until the list is here, Enter can neither pick nor know that there is nothing to pick.
    if (!command) return key === "Enter" && !listing && !failure;
    const step = STEPS.get(key);
    const atEnd = field.current?.selectionStart === field.current?.value.length;
    if (step) moveTo(stepped(active, step, matches.length));
    else if (key === "Enter" || key === "Tab") onPick(command);
    else if (key === "ArrowRight" && atEnd) toggle(active);
    else return false;
    return true;
  }
  useImperativeHandle(keys, () => ({ handle }));

  useLayoutEffect(() => {
    const combobox = field.current;
    if (!combobox || !activeId) return;
    combobox.setAttribute("aria-expanded", "true");
    combobox.setAttribute("aria-activedescendant", activeId);
    return () => {
      combobox.setAttribute("aria-expanded", "false");
      combobox.removeAttribute("aria-activedescendant");
    };
  }, [activeId]);

  if (failure?.status === 404) return null;
  return (
    <div class="typeahead">
      {failure ? (
        <Notice {...explain(failure)} />
      ) : (
        <p class={listing ? "summary" : "summary loading"} role="status">
          {listing ? summary(listing, matches.length, query) : "Loading commands…"}
        </p>
      )}
      {activeId && (
        <CommandList
          commands={matches}
          query={query}
          active={active}
          expanded={expanded}
          onPick={onPick}
          onToggle={toggle}
        />
      )}
    </div>
  );
}

/** Arrows wrap around; pages stop at the ends. */
function stepped(index: number, step: number, length: number): number {
  if (Math.abs(step) === 1) return (index + step + length) % length;
  return Math.min(Math.max(index + step, 0), length - 1);
}

function summary({ commands, truncated, total = 0 }: Listing, matching: number, query: string): string {
  if (commands.length === 0) return "This agent has no commands to list.";
  const all = count(commands.length, "command");
  const shown = matching === 0 ? "No command matches" : query ? `${matching.toLocaleString("en")} of ${all}` : all;
  return truncated ? `${shown} · list cut short, ${count(total - commands.length, "command")} left out` : shown;
}
