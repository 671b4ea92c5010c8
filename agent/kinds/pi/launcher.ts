import { join } from "node:path";
import { namesIn } from "../../files/disk.ts";
import type { Launch } from "../../files/launch.ts";
import type { Launcher, WorkedFolder } from "../launcher.ts";
import { headerOf, sessionsIn, writtenAt } from "./sessions.ts";
import { agentFolderOf } from "./settings.ts";

export const launcher: Launcher = {
  command: "pi",
  folders,
  // It overwrites its arguments, so the only ones that can be known are those of an earlier restart.
  resuming: { argsFor: (path) => ["--session", path], kept: {}, dropped: { one: "--session" } },
};

/** The name of a folder of sessions cannot be turned back into a path, but each session's header has it. */
function folders(launch: Launch): WorkedFolder[] {
  const root = join(agentFolderOf(launch), "sessions");
  return namesIn(root).flatMap((name) =>
    sessionsIn(join(root, name))
      .slice(-1)
      .map((newest) => join(root, name, newest))
      .map((file) => ({ path: `${headerOf(file)?.cwd}`, time: writtenAt(file) })),
  );
}
