import { keepHeapSmall, serve } from "../host/serve.ts";
import { createPanes } from "../panes/index.ts";
import { answerDoctors } from "../setup/doctor/running-host.ts";
import {
  alreadyRunning,
  refuseSecondAgent,
  serviceLogPath,
  startInBackground,
  waitForOtherAgent,
  whenDismissed,
} from "../setup/host-agent.ts";
import { readConfig, requireEnrolment, type Settings } from "../system/config.ts";
import { log } from "../system/log.ts";
import { UserError } from "../system/user-error.ts";

interface ConnectOptions {
  background?: boolean;
  supervised?: boolean;
  detached?: boolean;
}

export async function connect({ background, supervised, detached }: ConnectOptions): Promise<void> {
  const enrolment = requireEnrolment();
  if (background) return connectInBackground();

  // Its lock is stale for a moment after sleep. With a state folder of its own, this agent is no rival.
  if (!supervised && !process.env.SLASHWIRE_HOME && (await hasService())) throw alreadyRunning();

  const dismissal = new AbortController();
  if (detached) whenDismissed(() => dismissal.abort());
  const stop = stopRequested(dismissal);
  await (supervised ? waitForOtherAgent(enrolment, stop) : refuseSecondAgent(enrolment));

  const settings = (): Settings => {
    const config = readConfig();
    // After a `join` elsewhere this process is still on the old relay, and the setting is meant for the new one.
    return { ...config, allow_run: config.allow_run && config.relay?.url === enrolment.url };
  };
  keepHeapSmall();
  const panes = createPanes();
  answerDoctors(panes);
  const reason = await serve({ panes, settings }, enrolment, stop);
  if (reason === undefined) return;
  // systemd and launchd restart a service that fails.
  if (supervised) log("stopped", { reason });
  else throw new UserError(reason);
}

async function hasService(): Promise<boolean> {
  return (await import("../setup/service.ts")).isServiceRunning();
}

async function connectInBackground(): Promise<void> {
  if (await hasService()) return console.log("The host agent already runs as a service.");
  startInBackground();
  console.log(`Started the host agent in the background. Its log: ${serviceLogPath()}`);
}

/** Fires when the user or a service manager asks this process to end. A second request ends it at once. */
export function stopRequested(controller = new AbortController()): AbortSignal {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => controller.abort());
  return controller.signal;
}
