import { useLayoutEffect, useState } from "preact/hooks";
import type { Command } from "../../../shared/listing.ts";

export interface Draft {
  text: string;
  /** The command last taken from the list, whose name may hold a space or end in a colon. */
  picked?: Command;
}

export interface DraftControl extends Draft {
  change(changes: Partial<Draft>): void;
  /** Empties the draft, unless it has been edited since `text` was sent. */
  clear(text: string): void;
}

const EMPTY: Draft = { text: "" };

/** By place, and in memory only: a look at another pane loses nothing, and nothing typed is stored. */
const drafts = new Map<string, Draft>();
const watchers = new Map<string, (draft: Draft) => void>();

export function useDraft(place: string): DraftControl {
  const current = (): Draft => drafts.get(place) ?? EMPTY;
  const [draft, setDraft] = useState(current);
  // A send can finish after its pane was left and opened again, and must then reach the new view.
  useLayoutEffect(() => void watchers.set(place, setDraft), [place]);

  function save(next: Draft): void {
    drafts.set(place, next);
    watchers.get(place)?.(next);
  }

  return {
    ...draft,
    change: (changes) => save({ ...current(), ...changes }),
    clear: (text) => current().text === text && save(EMPTY),
  };
}

/** The picked command, for as long as the text still starts with it. */
export function pickedIn({ text, picked }: Draft): Command | undefined {
  return picked && `${text.trim()} `.startsWith(`/${picked.name} `) ? picked : undefined;
}
