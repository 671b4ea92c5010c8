// A lock between this user's slashwire processes. Node has no flock, so each contender files a claim
// and then looks for others: of two that overlap, at least one sees the other and steps back.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { statePath } from "./state.ts";

/** A holder renews its claim, so an older one is a dead process's, whose id has been reused. */
const CLAIM_LIFETIME_MS = 5 * 60_000;
const RETRY_MS = 40;

/** Resolves to the function that releases it, or to undefined once `signal` aborts. One caller a process and name. */
export async function lock(name: string, signal: AbortSignal): Promise<(() => void) | undefined> {
  const folder = statePath("locks");
  const subject = subjectOf(name);
  const claim = join(folder, `${subject}.${process.pid}`);
  const withdraw = (): void => unlessFolderFails(() => rmSync(claim, { force: true }));
  const file = (): void => writeFileSync(claim, "", { mode: 0o600 });
  const isRival = (other: string): boolean => other !== claim && other.startsWith(join(folder, subject));

  mkdirSync(folder, { recursive: true, mode: 0o700 });
  while (!signal.aborted) {
    file();
    if (!liveClaims(folder).some(isRival)) {
      // Written anew, since another process may have swept it away while this machine slept.
      const renewal = setInterval(() => unlessFolderFails(file), CLAIM_LIFETIME_MS / 5).unref();
      return () => {
        clearInterval(renewal);
        withdraw();
      };
    }
    withdraw();
    await sleep(Math.random() * RETRY_MS);
  }
  return undefined;
}

/** Whether a running process holds the lock, or is about to. */
export function isLocked(name: string): boolean {
  const folder = statePath("locks");
  const isLiveClaim = (file: string): boolean | undefined =>
    file.startsWith(subjectOf(name)) && isLive(join(folder, file));
  return existsSync(folder) && readdirSync(folder).some(isLiveClaim);
}

function subjectOf(name: string): string {
  return createHash("sha256").update(name).digest("hex");
}

function unlessFolderFails(change: () => void): void {
  try {
    change();
  } catch {
    // The state folder is gone or read-only, so nobody else can take the lock either.
  }
}

/** Removes the claims of dead processes on the way. */
function liveClaims(folder: string): string[] {
  return readdirSync(folder)
    .map((name) => join(folder, name))
    .filter((claim) => {
      const live = isLive(claim);
      if (live === false) rmSync(claim, { force: true });
      return live;
    });
}

/** Undefined if it has been withdrawn. Its owner may be filing it again, so it is not for anyone else to remove. */
function isLive(claim: string): boolean | undefined {
  const stats = statSync(claim, { throwIfNoEntry: false });
  return stats && Date.now() - stats.mtimeMs < CLAIM_LIFETIME_MS && isRunning(Number(claim.split(".").at(-1)));
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
