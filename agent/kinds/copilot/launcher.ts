import { join } from "node:path";
import { namesIn } from "../../files/disk.ts";
import type { Launch } from "../../files/launch.ts";
import { asString, asTime } from "../../files/values.ts";
import type { Launcher, WorkedFolder } from "../launcher.ts";
import { sessionsFolder, workspaceOf } from "./record.ts";

export const launcher: Launcher = {
  command: "copilot",
  folders,
  resuming: {
    // Unlike --resume, this also takes a session in which nothing has been said.
    argsFor: (id) => ["--session-id", id],
    kept: {
      one: `--model --reasoning-effort --context --auto-tier --agent --log-dir --log-level --stream --add-dir --plugin-dir
        --config-dir --disable-mcp-server --enable-mcp-server --add-github-mcp-toolset --add-github-mcp-tool
        --additional-mcp-config --mcp-github-auth --max-autopilot-continues --max-ai-credits`,
      optional: "--bash-env --mouse",
      list: "--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url",
    },
    // A session keeps its own mode.
    dropped: {
      none: "--continue --fleet --plan --autopilot",
      one: "-i --interactive -n --name --session-id --mode -C",
      optional: "-r --resume --connect -w --worktree",
    },
  },
};

function folders(launch: Launch): WorkedFolder[] {
  const root = sessionsFolder(launch);
  return namesIn(root).flatMap((id) => {
    const { cwd, updated_at } = workspaceOf(join(root, id));
    const path = asString(cwd);
    return path ? { path, time: asTime(updated_at) ?? 0 } : [];
  });
}
