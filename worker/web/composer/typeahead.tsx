import type { RefObject, VNode } from "preact";
import { useImperativeHandle, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Command, Listing, Surface } from "../../../shared/listing.ts";
import { canonicalKey } from "../../../shared/slash/line.ts";
import { rank, searchable } from "../../../shared/slash/rank.ts";
import type { PaneApi } from "../api.ts";
import { Button } from "../button.tsx";
import { Notice } from "../notice.tsx";
import { count, explain } from "../wording.ts";
import { CommandList } from "./command-list.tsx";
import { optionId } from "./command-row.tsx";
import { recentFirst } from "./recent.ts";
import { type Asked, type LiveListing, useAsking, useListing } from "./use-listing.ts";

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
  /** The query is a command and its arguments, and no search. */
  onSettled: () => void;
}

/** By name, so that it stays on its command when a new listing arrives. It lasts until the query changes. */
interface Cursor {
  query: string;
  name?: string;
  expanded?: boolean;
}

/** It is mounted for as long as the list is open, so each opening fetches anew. */
export function Typeahead({ api, surface, query, field, keys, onPick, onSettled }: Props): VNode | null {
  const { listing, failure, prompts } = useListing(api, surface);
  const keepsPlaces = useKeepsPlaces(prompts, query);
  const [asked, ask] = useAsking(api, listing?.commands);
  const candidates = useMemo(
    () => searchable([...asked.commands, ...recentFirst(listing?.commands ?? [])]),
    [listing, asked.commands],
  );
  const matches = useMemo(() => {
    const ranked = rank(candidates, query);
    return keepsPlaces ? ranked.sort(promptsLast) : ranked;
  }, [candidates, query, keepsPlaces]);
  const [cursor, setCursor] = useState<Cursor>({ query });
  if (cursor.name && cursor.query !== query) setCursor({ query });
  const found = cursor.query === query && cursor.name ? matches.findIndex(({ name }) => name === cursor.name) : -1;
  const active = Math.max(found, 0);
  const expanded = found !== -1 && cursor.expanded === true;
  const activeId = matches.length > 0 ? optionId(active) : undefined;

  const [firstWord, ...otherWords] = canonicalKey(query).split(" ");
  const isOneWord = otherWords.length === 0;
  const isSettled =
    !isOneWord && candidates.some(({ name, aliases }) => [name, ...aliases].some((each) => each === firstWord));
  useLayoutEffect(() => {
    if (isSettled) onSettled();
  }, [isSettled]);

  const moveTo = (index: number, expanded?: boolean): void =>
    setCursor({ query, name: matches[index]?.name, expanded });
  const toggle = (index: number): void => moveTo(index, !(expanded && index === active));

  function handle(key: string): boolean {
    const command = matches[active];
    // Until the list is here, Enter can neither pick nor know that there is nothing to pick.
    if (!command) return key === "Enter" && isOneWord && !listing && !failure;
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

  if (failure?.status === 404 || isSettled || (!isOneWord && !activeId)) return null;
  return (
    <div class={keepsPlaces && activeId ? "typeahead tall" : "typeahead"}>
      {failure ? (
        <Notice {...explain(failure)} />
      ) : (
        <p class={listing ? "summary" : "summary loading"} role="status">
          {listing ? summary(listing, prompts, matches.length, query) : "Loading commands…"}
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
      {listing && surface === "runner" && isOneWord && <AskRow asked={asked} query={query} onAsk={ask} />}
    </div>
  );
}

function AskRow({ asked, query, onAsk }: { asked: Asked; query: string; onAsk: (query: string) => void }): VNode {
  const { added, truncated, failure } = asked;
  const busy = asked.query !== undefined && added === undefined && !failure;
  const found = `${added ? `${added} more found` : "Nothing more found"}${truncated ? " in part of its menu" : ""}`;
  return (
    <Button class="ask" busy={busy} onClick={() => busy || onAsk(query)}>
      Ask the agent
      <span aria-live="polite">
        {busy ? "Reading its menu…" : asked.query === query && (failure ? explain(failure).title : found)}
      </span>
    </Button>
  );
}

/** True from when prompts are awaited until the query changes after they came. Meanwhile no row may move under a finger. */
function useKeepsPlaces(prompts: LiveListing["prompts"], query: string): boolean {
  const waitedWith = useRef<string | undefined>(undefined);
  if (prompts === "loading") waitedWith.current = query;
  else if (waitedWith.current !== query) waitedWith.current = undefined;
  return waitedWith.current === query;
}

function promptsLast(a: Command, b: Command): number {
  return Number(a.source === "mcp") - Number(b.source === "mcp");
}

/** Arrows wrap around; pages stop at the ends. */
function stepped(index: number, step: number, length: number): number {
  if (Math.abs(step) === 1) return (index + step + length) % length;
  return Math.min(Math.max(index + step, 0), length - 1);
}

function summary(listing: Listing, prompts: LiveListing["prompts"], matching: number, query: string): string {
  const missing = whatIsMissing(listing, prompts);
  // The name may exist all the same, and the host is the one to say so.
  if (matching === 0 && missing) return `No match so far · ${missing}`;
  if (listing.commands.length === 0) return "This agent has no commands to list.";
  if (matching === 0) return "No command matches";
  const all = count(listing.commands.length, "command");
  const shown = query ? `${matching.toLocaleString("en")} of ${all}` : all;
  return missing ? `${shown} · ${missing}` : shown;
}

function whatIsMissing(
  { commands, truncated, denied, total = 0, version_unchecked }: Listing,
  prompts: LiveListing["prompts"],
): string | undefined {
  const leftOut = total - commands.length;
  if (denied) return "a folder was denied, so some may be missing. Run slashwire doctor on that machine";
  if (truncated)
    return leftOut > 0
      ? `list cut short, ${count(leftOut, "command")} left out`
      : "search cut short, there may be more";
  if (prompts === "loading") return "loading prompts…";
  if (prompts === "failed") return "prompts did not load";
  return version_unchecked && "a newer agent may have more";
}
