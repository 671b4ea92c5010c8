import type { Screen } from "../pane.ts";
import { recordFormat, type TmuxClient } from "./client.ts";

/** The screens of panes such as `%3`, in one call however many there are. A pane that has closed is left out. */
export async function captureScreens(tmux: TmuxClient, targets: string[]): Promise<Map<string, Screen>> {
  if (targets.length === 0) return new Map();
  const { format, parse } = recordFormat(["pane_id", "cursor_flag", "pane_title"]);
  // As a script, since arguments are limited to 16 KB, and there one closed pane would end the whole list.
  const script = targets.map((id) => `display-message -p -t ${id} '${format}' ; capture-pane -p -e -t ${id}\n`);
  const records = parse(await tmux.run(["source-file", "-"], script.join("")));
  return new Map(
    records.map(([target = "", cursor, title = "", rows = ""]) => [
      target,
      { ansi: rows.slice(1), title, cursorVisible: cursor === "1" },
    ]),
  );
}
