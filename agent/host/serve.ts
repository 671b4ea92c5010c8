import { watch } from "node:fs";
import { messageOf } from "../../shared/errors.ts";
import { Link } from "../link/link.ts";
import { log } from "../log.ts";
import type { Enrolment } from "../state/config.ts";
import { statePath } from "../state/folder.ts";
import type { Host } from "./handler.ts";
import { createHandlers } from "./handlers.ts";
import { responder } from "./respond.ts";

/** Answers the hub until `stop` fires, or until the hub turns this host away: then it resolves with the reason. */
export async function serve(
  host: Host,
  { url, name, host_token }: Enrolment,
  stop: AbortSignal,
  onOnline?: () => void,
): Promise<string | undefined> {
  let canRun = allowsRunning(host);
  const link = new Link(
    { url, token: host_token },
    {
      canRun: () => canRun,
      respond: responder(host, createHandlers(host)),
      onWelcome() {
        log("connected", { host: name, relay: url });
        onOnline?.();
      },
    },
  );

  // Only keeps `can_run` in GET /hosts true. Each run reads the setting for itself.
  const watcher = watch(statePath(), (_event, file) => {
    if (!file?.endsWith(".json") || canRun === allowsRunning(host)) return;
    canRun = !canRun;
    log("allow_run_changed", { allow_run: canRun });
    link.announce();
  });
  watcher.on("error", (error) => log("watch_failed", { reason: error.message }));

  try {
    return await link.run(stop);
  } finally {
    watcher.close();
  }
}

function allowsRunning(host: Host): boolean {
  try {
    return host.settings().allow_run;
  } catch (error) {
    log("config_unreadable", { reason: messageOf(error) });
    return false;
  }
}
