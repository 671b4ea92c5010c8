// Screens of the real agents, as tmux captured them. To renew them:
// SLASHWIRE_SAVE_SCREENS=1 npm run test:agents -- running
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

const pathOf = (kind, name) => join(import.meta.dirname, "screens", kind, `${name}.ansi`);

/** The first line holds the cursor's visibility and the title. */
export function saveScreen(kind, name, pane) {
  const path = pathOf(kind, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${pane.format("#{cursor_flag} #{pane_title}")}\n${pane.capture({ ansi: true })}`);
}

export function savedScreen(kind, name) {
  const [, cursor, title, ansi] = /^(\d) ([^\n]*)\n(.*)$/s.exec(readFileSync(pathOf(kind, name), "utf8"));
  return { ansi, title, cursorVisible: cursor === "1" };
}
