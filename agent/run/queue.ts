import { ApiError } from "../../shared/errors.ts";
import { RUN_DEADLINE_MS } from "../../shared/limits.ts";
import { lock } from "../system/lock.ts";

const queues = new Map<string, { length: number; last: Promise<unknown> }>();

/** Runs the tasks of one name one at a time: in order within this process, and in turn with other processes. */
export async function inTurn<T>(name: string, maxLength: number, task: () => Promise<T>): Promise<T> {
  const queue = queues.get(name) ?? { length: 0, last: Promise.resolve() };
  if (queue.length >= maxLength) {
    throw new ApiError("rate_limited", `${maxLength} requests are already waiting their turn. Try again shortly.`);
  }
  const patience = AbortSignal.timeout(RUN_DEADLINE_MS);
  const turn = queue.last.then(async () => {
    const release = await lock(name, patience);
    if (!release) throw new ApiError("deadline", "Earlier requests took too long, so this one was not typed.");
    try {
      return await task();
    } finally {
      release();
    }
  });

  queues.set(name, queue);
  queue.length += 1;
  queue.last = turn.catch(() => {});
  try {
    return await turn;
  } finally {
    queue.length -= 1;
    if (queue.length === 0) queues.delete(name);
  }
}
