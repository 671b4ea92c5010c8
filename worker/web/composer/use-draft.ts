// What has been written for each pane and has not arrived yet. It outlasts a look at another pane, and a reload.
import { useLayoutEffect, useState } from "preact/hooks";
import { parseLine } from "../../../shared/slash/line.ts";
import type { RunRequest } from "../api.ts";
import { readStored, store } from "../storage.ts";
import type { Offered } from "./use-listing.ts";

/** One try at sending a line. Repeated under the same key, it runs at most once. */
export interface Attempt {
  line: string;
  request: RunRequest;
  key: string;
}

export interface Draft {
  text: string;
  /** The command last taken from the list, whose name may hold a space or end in a colon. */
  picked?: Offered;
  /** The last try, until its host has answered it. */
  attempt?: Attempt;
}

/** A draft that has left the composer: it is on its way, or it failed while something else was being written. */
export interface Outgoing extends Draft {
  id: string;
}

interface Unsent {
  draft: Draft;
  outbox: Outgoing[];
}

export interface DraftControl extends Draft {
  outbox: Outgoing[];
  change(changes: Partial<Draft>): void;
  /** Puts text into the composer, ahead of what is there. */
  putBack(returned: Draft): void;
  /** Puts it into the outbox, and takes it out of the composer if it is there. */
  post(outgoing: Outgoing): void;
  /** Returns it to the composer if that is empty. It is never joined to newer text unasked. */
  bounce(outgoing: Outgoing): void;
  remove(outgoing: Outgoing): void;
}

const KEY = "slashwire.unsent";
const EMPTY: Draft = { text: "" };

/** By place. A send that a reload cut short counts as one that failed. */
const unsent = new Map<string, Unsent>(
  readStored<[string, Unsent][]>("sessionStorage", KEY)?.map(([place, kept]) => [
    place,
    kept.outbox.reduce(bounced, kept),
  ]),
);
const watchers = new Map<string, (now: Unsent) => void>();

export function useDraft(place: string): DraftControl {
  const current = (): Unsent => unsent.get(place) ?? { draft: EMPTY, outbox: [] };
  const [{ draft, outbox }, setShown] = useState(current);
  // A send can finish after its pane was left and opened again, and must then reach the new view.
  useLayoutEffect(() => void watchers.set(place, setShown), [place]);

  function update(change: (before: Unsent) => Partial<Unsent>): void {
    const next = { ...current(), ...change(current()) };
    if (next.draft.text || next.outbox.length > 0) unsent.set(place, next);
    else unsent.delete(place);
    store("sessionStorage", KEY, unsent.size > 0 ? [...unsent] : undefined);
    watchers.get(place)?.(next);
  }

  return {
    ...draft,
    outbox,
    change: (changes) => update(({ draft }) => ({ draft: edited(draft, changes) })),
    putBack: (returned) =>
      update(({ draft }) => ({
        draft: draft.text.trim() ? { ...returned, text: `${returned.text}\n${draft.text}` } : returned,
      })),
    post: (outgoing) =>
      update(({ draft, outbox }) => ({
        draft: draft.text === outgoing.text ? EMPTY : draft,
        outbox: [...without(outbox, outgoing), outgoing],
      })),
    bounce: (outgoing) => update((before) => bounced(before, outgoing)),
    remove: (outgoing) => update(({ outbox }) => ({ outbox: without(outbox, outgoing) })),
  };
}

export function forgetDrafts(): void {
  unsent.clear();
  store("sessionStorage", KEY, undefined);
}

/** The picked command, for as long as the text still starts with it. */
export function pickedIn({ text, picked }: Draft): Offered | undefined {
  return picked && `${text.trim()} `.replaceAll("\n", " ").startsWith(`/${picked.name} `) ? picked : undefined;
}

export function toRequest(draft: Draft): RunRequest {
  const line = draft.text.trim();
  const { name, unlisted } = pickedIn(draft) ?? {};
  if (name) return { command: name, arguments: line.slice(name.length + 1).trimStart(), unlisted };
  const parsed = parseLine(line);
  return parsed ? { command: parsed.typedName, arguments: parsed.args } : { text: draft.text };
}

/** Text that was emptied, or typed over, is a new message even if it comes to read the same. */
function edited(draft: Draft, changes: Partial<Draft>): Draft {
  const next = { ...draft, ...changes };
  const line = next.text.trim();
  return line.length <= 1 && line !== draft.text.trim() ? { ...next, attempt: undefined } : next;
}

function bounced({ draft, outbox }: Unsent, outgoing: Outgoing): Unsent {
  const others = without(outbox, outgoing);
  // Signing out has emptied the outbox meanwhile.
  if (others.length === outbox.length) return { draft, outbox };
  return draft.text.trim() ? { draft, outbox: [...others, outgoing] } : { draft: outgoing, outbox: others };
}

function without(outbox: Outgoing[], { id }: Outgoing): Outgoing[] {
  return outbox.filter((outgoing) => outgoing.id !== id);
}
