import type { PaneList } from "../../shared/listing.ts";
import { createPanes } from "../panes/index.ts";
import { readOnThisThread } from "../system/disk-threads.ts";
import { type JsonOption, print, table } from "./output.ts";

export async function panes(options: JsonOption): Promise<void> {
  readOnThisThread();
  const body: PaneList = { panes: await createPanes().list({ withTitles: true }) };
  const rows = body.panes.map(({ pane, agent_kind, status, label, cwd }) => [pane, agent_kind, status, label, cwd]);
  print(options, body, () =>
    rows.length > 0
      ? table([["PANE", "AGENT", "STATUS", "LABEL", "FOLDER"], ...rows])
      : ["No agent is running in a Herdr or tmux pane. If one should be, `slashwire doctor` may say why."],
  );
}
