// Set-ups in which every value of each factor meets every value of each other.
import * as fc from "fast-check";
import { isFields } from "../../../agent/files/values.ts";

const each = (values, toSetup) => Object.fromEntries(values.map((value) => [value, toSetup(value)]));

/** What can differ for any kind. A factor maps each value's name to its part of a set-up. */
export const COMMON_FACTORS = {
  columns: each([36, 45, 80, 120, 250], (columns) => ({ columns })),
  rows: each([12, 24, 40, 60], (rows) => ({ rows })),
  term: each(["tmux-256color", "xterm-256color", "screen", "screen-256color", "xterm"], (TERM) => ({ env: { TERM } })),
  colour: { usual: {}, none: { env: { NO_COLOR: "1" } }, true: { env: { COLORTERM: "truecolor" } } },
  tmux: {
    usual: {},
    focus: { tmux: { "focus-events": "on", mouse: "on" } },
    keys: { tmux: { "extended-keys": "on", "escape-time": "0", "mode-keys": "vi" } },
    plain: { tmux: { "alternate-screen": "off", "pane-border-status": "top", "allow-rename": "on" } },
  },
  command: each(["hi", "révise", "проверка", "レビュー", "c++", "v1.2_fix"], (command) => ({ command })),
  slow: { held: {}, streamed: { slow: "MOCK_STREAM" } },
  tool: { shell: {}, write: { tool: "MOCK_WRITE" } },
};

/** Greedy, so the first few set-ups cover the most pairs. */
export async function pairwise(factors, seed) {
  const names = Object.keys(factors);
  const anyChoice = fc.tuple(
    ...names.map((name) => fc.constantFrom(...Object.keys(factors[name])).map((value) => `${name}=${value}`)),
  );
  const pairsOf = (choice) => choice.flatMap((a, at) => choice.slice(at + 1).map((b) => `${a} ${b}`));
  const choices = await fc.sample(fc.noBias(anyChoice), { seed, numRuns: 2_000 });
  const candidates = choices.map((choice) => ({ choice, pairs: pairsOf(choice) }));
  const left = new Set(candidates.flatMap(({ pairs }) => pairs));
  const setups = [];
  while (left.size > 0) {
    const gains = candidates.map(({ pairs }) => pairs.filter((pair) => left.has(pair)).length);
    const { choice, pairs } = candidates[gains.indexOf(Math.max(...gains))];
    for (const pair of pairs) left.delete(pair);
    setups.push(setupOf(factors, choice.join(" ")));
  }
  return setups;
}

/** From a name such as `columns=36 theme=light`. */
export function setupOf(factors, name) {
  const parts = name.split(" ").map((choice) => factors[choice.split("=")[0]][choice.replace(/^[^=]*=/, "")]);
  return { name, ...parts.reduce(merge, {}) };
}

/** Lists, such as arguments, are joined. */
function merge(a, b) {
  if (Array.isArray(a) && Array.isArray(b)) return [...a, ...b];
  if (!isFields(a) || !isFields(b)) return b ?? a;
  return Object.fromEntries(
    Object.keys({ ...a, ...b }).map((key) => [key, key in b && b[key] === null ? null : merge(a[key], b[key])]),
  );
}
