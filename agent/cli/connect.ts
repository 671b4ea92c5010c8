import { keepHeapSmall, serve } from "../host/serve.ts";
import { createPanes } from "../panes/index.ts";
import { readConfig, requireEnrolment, type Settings } from "../system/config.ts";
import { log } from "../system/log.ts";
import { UserError } from "../system/user-error.ts";

export async function connect({ supervised }: { supervised?: boolean }): Promise<void> {
  const enrolment = requireEnrolment();
  const settings = (): Settings => {
    const config = readConfig();
    // After a `join` elsewhere this process is still on the old relay, and the setting is meant for the new one.
    return { ...config, allow_run: config.allow_run && config.relay?.url === enrolment.url };
  };
  keepHeapSmall();
  const reason = await serve({ panes: createPanes(), settings }, enrolment, stopRequested());
  if (reason === undefined) return;
  // systemd and launchd restart a service that fails.
  if (supervised) log("stopped", { reason });
  else throw new UserError(reason);
}

/** Fires when the user or a service manager asks this process to end. A second request ends it at once. */
export function stopRequested(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => controller.abort());
  return controller.signal;
}
