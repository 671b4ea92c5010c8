import { type FSWatcher, unwatchFile, watch, watchFile } from "node:fs";
import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";
import { messageOf } from "../../shared/errors.ts";
import type { HostContext } from "../run/requests.ts";
import type { Enrolment } from "../system/config.ts";
import { startDiskThread } from "../system/disk-threads.ts";
import { log } from "../system/log.ts";
import { offMarkerPlaces } from "../system/off-marker.ts";
import { statePath } from "../system/state.ts";
import { Watcher } from "../watching/watcher.ts";
import { Link } from "./link.ts";
import { Notifier } from "./notifier.ts";
import { allowsRunning, responder, streamer } from "./respond.ts";

const POLL_MS = 5_000;

/** Answers the hub until `stop` fires, or until the hub turns this host away: then it resolves with the reason. */
export async function serve(
  host: HostContext,
  { url, name, host_token }: Enrolment,
  stop: AbortSignal,
  onOnline?: () => void,
): Promise<string | undefined> {
  startDiskThread();
  const watcher = new Watcher(host.panes);
  let canRun = allowsRunning(host);
  const notifier = new Notifier({
    panes: host.panes,
    watcher,
    secret: host_token,
    allowsText: () => allowsRunning(host),
    send: (news) => link.report(news),
  });
  const link: Link = new Link(
    { url, token: host_token },
    {
      canRun: () => canRun,
      respond: responder(host),
      openStream: streamer(host, watcher),
      onWantsNews: (isWanted) => notifier.setWanted(isWanted),
      onWelcome() {
        log("connected", { host: name, relay: url });
        onOnline?.();
      },
    },
  );

  // The hello keeps `can_run` in GET /hosts true, and renews the streams. Each run and each update reads the setting for itself.
  const stopWatching = watchSettings(() => {
    if (canRun === allowsRunning(host)) return;
    canRun = !canRun;
    log("allow_run_changed", { allow_run: canRun });
    link.announce();
  });

  try {
    return await link.run(stop);
  } finally {
    stopWatching();
    notifier.setWanted(false);
  }
}

/** Polls if it cannot watch: editors and bundlers often use up all of a user's inotify watches. */
function watchSettings(onChange: () => void): () => void {
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;
  function poll(error: unknown): void {
    log("watch_failed", { reason: messageOf(error) });
    timer ??= setInterval(onChange, POLL_MS);
  }
  try {
    watcher = watch(statePath(), (_event, file) => file?.endsWith(".json") && onChange()).on("error", poll);
  } catch (error) {
    poll(error);
  }
  // Watching /tmp itself would wake this process for every other program's files.
  const markers = offMarkerPlaces();
  for (const { path } of markers) watchFile(path, { interval: POLL_MS }, onChange);
  return () => {
    for (const { path } of markers) unwatchFile(path, onChange);
    watcher?.close();
    clearInterval(timer);
  };
}

/** Room for the garbage of a large listing. Any less, and collecting it slows requests down. */
const YOUNG_GENERATION_BYTES = 8 * 1024 * 1024;

/** Under steady load V8 would fill 40 MB more with garbage, on a machine that has other work to do. */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=30");
  // A running process cannot set the young generation's maximum, but it can pause its growth.
  let isPaused = false;
  new PerformanceObserver(() => {
    const size = getHeapSpaceStatistics().find(({ space_name }) => space_name === "new_space")?.space_size ?? 0;
    const isFull = size >= YOUNG_GENERATION_BYTES;
    if (isFull === isPaused) return;
    isPaused = isFull;
    setFlagsFromString(`--semi-space-growth-factor=${isPaused ? 1 : 2}`);
  }).observe({ type: "gc" });
}
