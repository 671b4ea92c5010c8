import { lstat } from "../../files/disk.ts";
import type { Launch } from "../../files/launch.ts";
import type { Launcher, WorkedFolder } from "../launcher.ts";
import { codexHomeOf } from "./config.ts";
import { Rollouts } from "./rollouts.ts";

const RECENT_ROLLOUTS = 200;

export const launcher: Launcher = {
  command: "codex",
  folders,
  // Until its background server is up, no model is named between the composer and the hint.
  startingScreen: /^› .*\n(─*\n)? +\? for shortcuts\s*$/m,
  resuming: {
    argsFor: (id) => ["resume", id],
    kept: {
      none: `--approve-for-me --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust --no-alt-screen
        --no-daemon --oss --search --strict-config --yolo`,
      one: `-a --ask-for-approval --add-dir -C --cd -c --config --disable --enable --local-provider -m --model
        -p --profile -s --sandbox`,
    },
    dropped: { none: "--all --include-non-interactive --last --worktree", list: "-i --image" },
  },
};

function folders(launch: Launch): WorkedFolder[] {
  const rollouts = new Rollouts(codexHomeOf(launch));
  return rollouts
    .newest(RECENT_ROLLOUTS)
    .map((file) => ({ path: `${rollouts.header(file).cwd}`, time: lstat(file.path)?.mtimeMs ?? 0 }));
}
