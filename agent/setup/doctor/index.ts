// `slashwire doctor`: the order of its checks, and those of the state folder.
import { appendFileSync, existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../../shared/errors.ts";
import { configPath, localStatePath, readConfig, readLocalState } from "../../system/config.ts";
import { describeOffMarker, findOffMarker } from "../../system/off-marker.ts";
import { statePath } from "../../system/state.ts";
import { isHostAgentRunning } from "../host-agent.ts";
import { type Finding, fail, ok, warn } from "./finding.ts";
import { checkListers } from "./listers.ts";
import { checkMultiplexers } from "./multiplexers.ts";
import { checkRelay } from "./relay.ts";
import { checkRunningHost } from "./running-host.ts";

/** A whole block. Some file systems keep a smaller file in its inode, even when they are full. */
const PROBE_BYTES = 4096;

export async function examine(): Promise<Finding[]> {
  const config = checkFile(configPath(), readConfig);
  const local = checkFile(localStatePath(), readLocalState);
  const state = checkStateFolder();
  const relay = config.content?.relay;
  const access = relay && state.state === "ok" && isHostAgentRunning(relay) ? checkRunningHost() : undefined;
  return [
    ...config.findings,
    ...local.findings,
    state,
    ...checkOffMarker(),
    ...(config.content ? await checkRelay(relay, local.content?.relay) : []),
    ...(access ? [await access] : []),
    ...(await checkMultiplexers()),
    ...(await checkListers(config.content)),
  ];
}

/** Reads one of the files that hold tokens. A missing file is no fault, and gives no finding. */
function checkFile<T>(path: string, read: () => T): { content?: T; findings: Finding[] } {
  try {
    const content = read();
    const mode = statSync(path, { throwIfNoEntry: false })?.mode;
    if (mode === undefined) return { content, findings: [] };
    const exposed = fail("config", `Other users can reach ${path}, which holds tokens.`, `Run: chmod 600 '${path}'`);
    return { content, findings: [mode & 0o077 ? exposed : ok("config", path)] };
  } catch (error) {
    return { findings: [fail("config", messageOf(error), "Correct the file. slashwire will not overwrite it.")] };
  }
}

/** A run needs the audit log, a lock and perhaps a record. One `sudo slashwire` can leave any of them to root. */
function checkStateFolder(): Finding {
  for (const path of [statePath(), statePath("locks"), statePath("runs"), statePath("audit.log")]) {
    try {
      tryWriting(path);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      return fail("state", `Cannot write to ${path} (${code}), so no command can be run.`, writeFix(code));
    }
  }
  return ok("state", `${statePath()} can be written.`);
}

/** Leaves nothing behind. What does not exist yet is judged by the folder that would hold it. */
function tryWriting(path: string): void {
  let existing = path;
  while (!existsSync(existing)) existing = dirname(existing);
  if (existing === statePath("audit.log")) {
    appendFileSync(existing, "");
    return;
  }
  const probe = join(existing, `.slashwire-doctor-${process.pid}`);
  try {
    writeFileSync(probe, Buffer.alloc(PROBE_BYTES), { mode: 0o600, flush: true });
  } finally {
    if (existsSync(probe)) rmSync(probe);
  }
}

function writeFix(code: string | undefined): string {
  if (code === "ENOSPC" || code === "EDQUOT") return "Free some space on that disk.";
  if (code === "EROFS") return "Mount that disk for writing, or move the state folder and set SLASHWIRE_HOME.";
  if (code === "EACCES" || code === "EPERM") return "Give it back to your user, with chown and chmod.";
  return "Move whatever is in the way, or set SLASHWIRE_HOME to another folder.";
}

function checkOffMarker(): Finding[] {
  const marker = findOffMarker();
  const fix = "Once the config can be written, run `slashwire allow-run off` again to save the setting.";
  return marker ? [warn("config", describeOffMarker(marker), fix)] : [];
}
