// One process's lines in opencode.log, which is all that ties a process to a session. They are written up to a second late.
import { linesBackward } from "../../files/json-lines.ts";
import type { OpenFile } from "../../system/processes/open-files.ts";

/** About a hundred steps of the model. */
const RECENT_BYTES = 128 * 1024;
const EVENT =
  /^timestamp=(\S+) level=\w+ run=\w+ message="?(created|loop|exiting loop|cancel|command)"? (?:session\.)?id=(\w+)(?: command=(\S+))?/;

export interface LogEvent {
  type: string;
  time: number;
  sessionId: string;
  command?: string;
}

/** Newest first. All processes append to the one file, so each one's descriptor stands at the end of its own last line. */
export function recentEvents({ path, offset }: OpenFile): LogEvent[] {
  const events: LogEvent[] = [];
  let run: string | undefined;
  for (const { start, bytes } of linesBackward(path, offset)) {
    if (offset - start > RECENT_BYTES) break;
    const head = bytes.toString("utf8", 0, 400);
    run ??= / run=\w+ /.exec(head)?.[0];
    const [, time = "", type, sessionId, command] = (run && head.includes(run) && EVENT.exec(head)) || [];
    if (type && sessionId) events.push({ type, time: Date.parse(time), sessionId, command });
  }
  return events;
}
