// Reads a real agent's `/` menu off its screen. Enter is never pressed, so nothing runs.
import { stripVTControlCharacters } from "node:util";
import { vi } from "vitest";
import { PATIENCE } from "../../support/real-agent.ts";

/** A row of each menu, capturing the command's name. */
const ROWS = {
  claude: /^ {2}[❯ ] (?:\/|(?=…))(…?[\w-]+)(?: \([\w-]+\))? {2,}\S/,
  codex: /^[› ] \/([\w-]+) {2,}\S/,
  opencode: /┃ \/([\w-]+) {2,}\S/,
  gemini: /^ ([\w-]+) {2,}[A-Z]/,
  copilot: /^[┃ ] [❯ ] \/([\w-]+)( |$)/,
  pi: /^[→ ] ([\w-]+) {2,}\S/,
};

/** Every name in the menu, which shows only a few at a time and wraps around at its end. */
export async function readMenu(agent) {
  const names = new Set();
  const seen = new Set();
  let menu = await change(agent, () => agent.pane.type("/"));
  while (!seen.has(menu.drawing)) {
    seen.add(menu.drawing);
    for (const name of menu.names) names.add(name);
    menu = await change(agent, () => agent.pane.keys("Down"));
  }
  await erase(agent, "/");
  return [...names];
}

/** The name that the menu ranks first for `/text`. It ranks anew with each letter, so it gets time to reach `hoped`. */
export async function firstMatch(agent, text, hoped) {
  const first = () => look(agent).names[0];
  // Claude Code cuts off the front of a name that does not fit beside its alias.
  const isHoped = (name = "") => name === hoped || (name.startsWith("…") && hoped.endsWith(name.slice(1)));
  agent.pane.type(`/${text}`);
  const match = await vi.waitUntil(() => isHoped(first()), { timeout: 30_000 }).then(() => hoped, first);
  await erase(agent, `/${text}`);
  return match;
}

/** The visible rows. Their `drawing` keeps the colours, which are all that marks the selection in some menus. */
function look({ kind, pane }) {
  const nameIn = (line) => ROWS[kind].exec(stripVTControlCharacters(line))?.[1];
  const rows = pane.capture({ ansi: true }).split("\n").filter(nameIn);
  return { names: rows.map(nameIn), drawing: rows.join("\n") };
}

/** The menu once `act` has changed it. Two looks must agree, since one can catch it half drawn. */
function change(agent, act) {
  const before = look(agent).drawing;
  let previous = before;
  act();
  return vi.waitUntil(
    () => {
      const menu = look(agent);
      const isSteady = menu.drawing === previous;
      previous = menu.drawing;
      return isSteady && menu.drawing !== before && menu.names.length > 0 && menu;
    },
    { ...PATIENCE, interval: 25 },
  );
}

async function erase(agent, text) {
  agent.pane.keys(...Array.from(text, () => "BSpace"));
  await vi.waitUntil(() => look(agent).names.length === 0, PATIENCE);
}
