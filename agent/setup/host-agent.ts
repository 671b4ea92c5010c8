// This machine's one host agent: keeping a second from starting, and running it with no service manager.
import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Enrolment } from "../system/config.ts";
import { programPath } from "../system/installation.ts";
import { isLocked, lock } from "../system/lock.ts";
import { log } from "../system/log.ts";
import { statePath, writePrivateFile } from "../system/state.ts";
import { UserError } from "../system/user-error.ts";

const LOCK_WAIT_MS = 500;
const POLL_MS = 1_000;

export const serviceLogPath = (): string => statePath("service.log");
const pidPath = (): string => statePath("background.pid");
/** By token, since an agent that is still on an earlier relay is no rival. */
const lockName = ({ host_token }: Enrolment): string => `connect ${host_token}`;

export const isHostAgentRunning = (enrolment: Enrolment): boolean => isLocked(lockName(enrolment));

/** A second agent would take the first one's place at the hub, and leave the machine offline when it ends. */
export async function refuseSecondAgent(enrolment: Enrolment): Promise<void> {
  if (!(await becomeTheAgent(enrolment))) throw alreadyRunning();
}

export function alreadyRunning(): UserError {
  return new UserError(
    "The host agent is already running on this machine. To run it here instead, stop the other `slashwire connect`, or run `slashwire service uninstall`.",
  );
}

/** A service that gave up would not be started again, so it takes over when the other agent ends. */
export async function waitForOtherAgent(enrolment: Enrolment, stop: AbortSignal): Promise<void> {
  if (await becomeTheAgent(enrolment)) return;
  log("waiting", { reason: "Another host agent is running on this machine." });
  while (!stop.aborted && (isHostAgentRunning(enrolment) || !(await becomeTheAgent(enrolment)))) {
    await sleep(POLL_MS, undefined, { signal: stop }).catch(() => {});
  }
}

async function becomeTheAgent(enrolment: Enrolment): Promise<boolean> {
  // A full or read-only disk takes no lock, and must not keep the machine offline.
  const release = await lock(lockName(enrolment), AbortSignal.timeout(LOCK_WAIT_MS)).catch(() => () => {});
  if (release) process.once("exit", release);
  return release !== undefined;
}

/** Starts an agent that outlives this process, in place of any that was started so before. */
export function startInBackground(): void {
  const output = openSync(serviceLogPath(), "a", 0o600);
  const child = spawn(process.execPath, [programPath(), "connect", "--supervised", "--detached"], {
    cwd: "/",
    env: { ...process.env, SLASHWIRE_HOME: statePath() },
    stdio: ["ignore", "ignore", output],
    detached: true,
  });
  child.unref();
  closeSync(output);
  writePrivateFile(pidPath(), `${child.pid}`);
}

/** Sends no signal, since the id may be another program's by now. The agent ends when the file stops naming it. */
export function stopBackgroundAgent(): boolean {
  const wasStarted = backgroundPid() !== undefined;
  rmSync(pidPath(), { force: true });
  return wasStarted;
}

/** For the background agent itself. */
export function whenDismissed(stop: () => void): void {
  setInterval(() => backgroundPid() === process.pid || stop(), POLL_MS).unref();
}

function backgroundPid(): number | undefined {
  try {
    return Number(readFileSync(pidPath(), "utf8"));
  } catch {
    return undefined;
  }
}
