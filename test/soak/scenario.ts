// What every scenario shares: its options, its seeded choices and its verdict.
import { setTimeout as pause } from "node:timers/promises";

export const HEAP_LIMIT = "--max-old-space-size=256";
const SHOWN_VIOLATIONS = 20;
const PATIENCE_MS = 90_000;

/** `root` is an empty folder, which main.ts removes. */
export const { short, seed, root } = JSON.parse(process.env.SLASHWIRE_SOAK ?? "{}");

/** For helpers that take an `onEnd`. A scenario's servers and children all end with its process. */
export const withProcess = () => {};

const violations = [];

export function check(holds, violation) {
  if (!holds) violations.push(violation);
  return holds;
}

/** Prints the summary and the violations, and ends the process. */
export function finish(summary) {
  const lines = violations.slice(0, SHOWN_VIOLATIONS);
  if (violations.length > lines.length) lines.push(`and ${violations.length - lines.length} more`);
  process.stdout.write([summary, ...lines].join("\n  - "), () => process.exit(violations.length > 0 ? 1 : 0));
}

/** The same choices for the same seed and `stream` (the Park-Miller generator). */
export function choices(stream = 0) {
  let state = ((seed + 1) * 1_000_003 + stream * 7_919) % 2_147_483_647 || 1;
  function below(limit) {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * limit);
  }
  return { below, oneIn: (count) => below(count) === 0, pick: (items) => items[below(items.length)] };
}

export async function until(what, holds) {
  const deadline = performance.now() + PATIENCE_MS;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await pause(50);
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
export const figure = (number) => Math.round(number).toLocaleString("en");

/** As in `3 deadline, 1 link_lost`. */
export function tally(names) {
  const groups = [...Map.groupBy(names, (name) => name)].sort(([, a], [, b]) => b.length - a.length);
  return groups.map(([name, group]) => `${figure(group.length)} ${name}`).join(", ");
}
