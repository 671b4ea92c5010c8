import { parseLine } from "../../shared/slash/line.ts";
import { serversStopped } from "../commands/mcp/prompts.ts";
import { createPanes } from "../panes/index.ts";
import { toRunReply } from "../run/result.ts";
import { run as runInPane } from "../run/run.ts";
import { readConfig } from "../system/config.ts";
import { UserError } from "../system/user-error.ts";
import { type JsonOption, print } from "./output.ts";

/** The user is at this machine and no relay is involved, so `allow_run` does not apply. */
export async function run(pane: string, line: string, options: JsonOption): Promise<void> {
  const slash = parseLine(line);
  if (!slash) throw new UserError('Expected a slash command, such as "/review the parser".');
  const host = { panes: createPanes(), settings: readConfig };
  try {
    const request = { action: "command", pane, command: slash.typedName, arguments: slash.args } as const;
    const result = await runInPane(host, request, { device: null });
    print(options, toRunReply(pane, result), () => result.text.trimEnd().split("\n"));
  } finally {
    // An error ends the process at once, which would leave them behind.
    await serversStopped();
  }
}
