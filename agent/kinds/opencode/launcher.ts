import { exists } from "../../files/disk.ts";
import type { Launch } from "../../files/launch.ts";
import { openDatabase, SqliteMissing } from "../../system/sqlite.ts";
import type { Launcher, WorkedFolder } from "../launcher.ts";
import { databasePath } from "./record.ts";

export const launcher: Launcher = {
  command: "opencode",
  folders,
  resuming: {
    argsFor: (id) => ["--session", id],
    // A word of its own names the project, and its process has moved there.
    kept: {
      none: "--auto --mdns --mini --no-replay --print-logs --pure",
      one: "--agent --hostname --log-level --mdns-domain -m --model --port --replay-limit",
      list: "--cors",
    },
    dropped: { none: "-c --continue --fork", one: "--prompt -s --session" },
  },
};

async function folders(launch: Launch): Promise<WorkedFolder[]> {
  const path = databasePath(launch, []);
  const database = exists(path) ? await openDatabase(path) : undefined;
  if (!database || database instanceof SqliteMissing) return [];
  try {
    return database.all("SELECT directory AS path, max(time_updated) AS time FROM session GROUP BY directory");
  } finally {
    database.close();
  }
}
