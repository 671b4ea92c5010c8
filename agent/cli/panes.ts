import { createPanes, paneList } from "../panes/index.ts";
import { readOnThisThread } from "../system/disk-threads.ts";
import { type JsonOption, print, table } from "./output.ts";

export async function panes(options: JsonOption): Promise<void> {
  readOnThisThread();
  const body = await paneList(createPanes(), true);
  const rows = body.panes.map(({ pane, agent_kind, status, label, cwd }) => [pane, agent_kind, status, label, cwd]);

  const silent = (body.unanswered ?? []).map(
    (name) => `${name} is not answering. \`slashwire doctor\` names the session.`,
  );
  print(options, body, () => {
    if (rows.length > 0) return [...table([["PANE", "AGENT", "STATUS", "LABEL", "FOLDER"], ...rows]), ...silent];
    if (silent.length > 0) return silent;
    return ["No agent is running in a Herdr or tmux pane. If one should be, `slashwire doctor` may say why."];
  });
}
