const WARM_UP_SHARE = 0.25;

/**
 * The median milliseconds of each task. The tasks take turns, so that whatever else the machine does costs them alike.
 * It ends after `rounds` or `seconds`, whichever comes first, and leaves out the first quarter as a warm-up.
 */
export async function medians(tasks, { rounds = 800, seconds = 5 } = {}) {
  const samples = Object.fromEntries(Object.keys(tasks).map((name) => [name, []]));
  const end = performance.now() + seconds * 1_000;
  for (let round = 0; round < rounds && (round < 8 || performance.now() < end); round++) {
    for (const [name, task] of Object.entries(tasks)) {
      const start = performance.now();
      await task();
      samples[name].push(performance.now() - start);
    }
  }
  return Object.fromEntries(
    Object.entries(samples).map(([name, times]) => [name, median(times.slice(times.length * WARM_UP_SHARE))]),
  );
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
