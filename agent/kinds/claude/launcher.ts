import { join } from "node:path";
import { linesBackward } from "../../files/json-lines.ts";
import { homeOf, type Launch } from "../../files/launch.ts";
import { readSettings } from "../../files/read.ts";
import { Scan } from "../../files/scan.ts";
import { asFields } from "../../files/values.ts";
import { parseJson } from "../../system/parsers.ts";
import type { Launcher, WorkedFolder } from "../launcher.ts";
import { configFolderOf } from "./record.ts";

const RECENT_PROMPTS = 2_000;

export const launcher: Launcher = {
  command: "claude",
  folders,
  resuming: {
    argsFor: (id) => ["--resume", id],
    kept: {
      none: `--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --bare --brief --chrome
        --dangerously-skip-permissions --disable-slash-commands --exclude-dynamic-system-prompt-sections --ide
        --no-chrome --restricted --safe-mode --strict-mcp-config --verbose`,
      one: `--agent --agents --append-system-prompt --append-system-prompt-file --autocompact --debug-file --effort
        --fallback-model --model --permission-mode --plugin-dir --plugin-url --remote-control-session-name-prefix
        --setting-sources --settings --system-prompt --system-prompt-file --system-prompt-snapshot`,
      optional: "-d --debug --prompt-suggestions --remote-control",
      list: "--add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --mcp-config --tools",
    },
    // Its process has moved into the worktree, and the conversation keeps its name.
    dropped: {
      none: "-c --continue --fork-session --tmux",
      one: "--session-id -n --name",
      optional: "-r --resume --from-pr --teleport -w --worktree",
      list: "--file",
    },
  },
};

/** Its settings name every folder, and its history of prompts dates the recent ones. */
function folders(launch: Launch): WorkedFolder[] {
  const config = configFolderOf(launch);
  const settings = join(launch.env.CLAUDE_CONFIG_DIR ? config : homeOf(launch), ".claude.json");
  const known = Object.keys(asFields(readSettings(new Scan(), settings, parseJson)?.projects));
  const recent: WorkedFolder[] = [];
  for (const line of linesBackward(join(config, "history.jsonl"))) {
    const { project, timestamp } = line.parse() ?? {};
    if (recent.push({ path: `${project}`, time: Number(timestamp) || 0 }) === RECENT_PROMPTS) break;
  }
  return [...recent, ...known.map((path) => ({ path, time: 0 }))];
}
