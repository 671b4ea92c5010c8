import { keepHeapSmall, serve } from "../host/serve.ts";
import { createPanes } from "../panes/index.ts";
import { answerDoctors } from "../setup/doctor/running-host.ts";
import {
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

async function connectInBackground(): Promise<void> {
  const { isServiceRunning } = await import("../setup/service.ts");
  if (isServiceRunning()) return console.log("The host agent already runs as a service.");
  startInBackground();
  console.log(`Started the host agent in the background. Its log: ${serviceLogPath()}`);
}

/** Fires when the user or a service manager asks this process to end. A second request ends it at once. */
export function stopRequested(controller = new AbortController()): AbortSignal {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => controller.abort());
  return controller.signal;
}
