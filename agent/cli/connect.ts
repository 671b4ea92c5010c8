import { serve } from "../host/serve.ts";
import { log } from "../log.ts";
import { createPanes } from "../panes/index.ts";
import { readConfig, requireEnrolment } from "../state/config.ts";
import { UserError } from "../user-error.ts";
import { stopRequested } from "./signals.ts";

export async function connect({ supervised }: { supervised?: boolean }): Promise<void> {
  const reason = await serve({ panes: createPanes(), settings: readConfig }, requireEnrolment(), stopRequested());
  if (reason === undefined) return;
  // systemd and launchd restart a service that fails.
  if (supervised) log("stopped", { reason });
  else throw new UserError(reason);
}
