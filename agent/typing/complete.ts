// Asking the agent for its commands: typing the start of a name, reading its menu, and removing the text again.

import { ApiError } from "../../shared/errors.ts";
import type { Completions } from "../../shared/running.ts";
import type { ScreenReply } from "../../shared/screen.ts";
import { hasInOrder } from "../../shared/slash/rank.ts";
import { builtinNamed } from "../kinds/hazards.ts";
import type { Menu, MenuItem } from "../screen/menu.ts";
import { requireKind } from "./refusals.ts";
import { readiness } from "./submit.ts";
import type { GuardedTerminal, Typing } from "./terminal.ts";
import { Typist } from "./typist.ts";

/** A menu shows a few rows at a time, and is walked for this long at most. */
const WALKING_MS = 10_000;
const TYPING_MS = 18_000;
/** Without colours, a selection can move unseen. */
const STEP_MS = 2_000;

export function completion(terminal: GuardedTerminal, prefix: string): Typing<ScreenReply & Completions> {
  const kind = requireKind(terminal.pane);
  if (!kind.tui.readMenu) throw new ApiError("screen_unrecognized", `slashwire cannot read the menu of ${kind.title}.`);
  const startedAt = Date.now();
  const typist = new Typist(terminal, kind.tui, startedAt + TYPING_MS);
  // A working agent could open an approval at any moment, and Down would move its cursor.
  const ready = readiness(terminal, false);
  const start = prefix.replace(/^\//, "");
  // Menus also match descriptions, list a whole name's subcommands, and lag behind the text.
  const isMatch = ({ name, isCut }: MenuItem): boolean =>
    isCut || hasInOrder(name.toLowerCase(), [...start.toLowerCase()]);

  /** Every item, by pressing Down until the menu looks as it did before. */
  async function walk(first: Menu | undefined): Promise<{ items: MenuItem[]; isWhole: boolean }> {
    const items: MenuItem[] = [];
    const seen = new Set<string>();
    let menu = first;
    while (menu && !seen.has(drawingOf(menu))) {
      const drawing = drawingOf(menu);
      seen.add(drawing);
      items.push(...menu.items);
      if (seen.size === 1 && menu.rows.length === 1) break;
      if (Date.now() > startedAt + WALKING_MS) return { items, isWhole: false };
      menu = await typist.stepInMenu(STEP_MS, (next) => drawingOf(next) !== drawing);
      if (!menu) return { items, isWhole: false };
    }
    return { items, isWhole: true };
  }

  async function type(): Promise<ScreenReply & Completions> {
    await ready.requireEmpty();
    const { items, isWhole } = await walk(await typist.openMenu(start, (menu) => menu.items.some(isMatch)));
    await typist.clear();
    const named = items.filter((item) => !item.isCut && isMatch(item) && !builtinNamed(kind, item.name)?.omitted);
    // An item that was caught half drawn is seen again, whole.
    const commands = new Map(named.map(({ name, description }) => [name, { name, description }]));
    const truncated = !isWhole || items.some(({ isCut }) => isCut) || undefined;
    return { ...(await terminal.latest()).reply, commands: [...commands.values()], truncated };
  }

  return {
    check: ready.check,
    type: () => type().catch(async (error) => Promise.reject(await typist.withdraw(error))),
  };
}

function drawingOf({ rows }: Menu): string {
  return JSON.stringify(rows.map(({ cells }) => cells.filter(({ char }) => char.trim())));
}
