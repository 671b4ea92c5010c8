// Screens of the real agents, as tmux and Herdr gave them. To renew them:
// SLASHWIRE_SAVE_SCREENS=1 npm run test:agents -- running
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const FOLDERS = { tmux: "", "headless Herdr": "herdr", "attached Herdr": "herdr-attached" };

const pathOf = (kind, name, multiplexer) =>
  join(import.meta.dirname, "screens", kind, FOLDERS[multiplexer], `${name}.ansi`);

/** The first line holds the cursor's visibility, which Herdr does not tell, and the title. */
export function saveScreen(kind, name, pane, multiplexer = "tmux") {
  if (!(multiplexer in FOLDERS)) return;
  const path = pathOf(kind, name, multiplexer);
  const cursor = pane.showsCursor ? Number(pane.showsCursor()) : "?";
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${cursor} ${pane.title()}\n${pane.capture({ ansi: true })}`);
}

export function savedScreen(kind, name, multiplexer = "tmux") {
  const [, cursor, title, ansi] = /^(.) ([^\n]*)\n(.*)$/s.exec(readFileSync(pathOf(kind, name, multiplexer), "utf8"));
  return { ansi, title, cursorVisible: cursor === "?" ? undefined : cursor === "1" };
}
