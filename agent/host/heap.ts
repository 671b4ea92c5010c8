import { PerformanceObserver } from "node:perf_hooks";
import { getHeapSpaceStatistics, setFlagsFromString } from "node:v8";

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
