import { join } from "node:path";
import { lstat } from "../../files/disk.ts";
import type { Launcher } from "../launcher.ts";
import { projectFolders } from "./record.ts";

export const launcher: Launcher = {
  command: "gemini",
  folders: (launch) =>
    Array.from(projectFolders(launch), ([path, own]) => ({ path, time: lstat(join(own, "chats"))?.mtimeMs ?? 0 })),
  // Its composer comes before its banner and the answers of a resumed conversation.
  startingScreen: /^(?!.*(Gemini CLI v|\n✦ ))/s,
  resuming: {
    argsFor: (id) => ["--resume", id],
    kept: {
      none: "--accept-raw-output-risk -d --debug --raw-output -s --sandbox --screen-reader --skip-trust -y --yolo",
      one: `--admin-policy --allowed-mcp-server-names --allowed-tools --approval-mode -e --extensions -m --model
        --include-directories -o --output-format --policy`,
    },
    dropped: { one: "-i --prompt-interactive --session-file --session-id", optional: "-r --resume -w --worktree" },
  },
};
