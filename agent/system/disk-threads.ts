// Users' files are read on threads of their own. A read can block for ever, as on a network mount that has gone away,
// and the main thread must go on holding the link and typing.
import { parentPort, SHARE_ENV, Worker, workerData } from "node:worker_threads";
import { ApiError } from "../../shared/errors.ts";
import type { ErrorBody } from "../../shared/routes.ts";
import { diskThreadPath } from "./installation.ts";
import { log } from "./log.ts";

/** Two searches that run to their limit still end sooner, and the refusal still beats a listing's deadline. */
const STALL_MS = 6_500;
/** For a read that a request can do without. */
export const GLANCE_MS = 500;
/** Others wait this long for a busy thread before they get one of their own. */
const SLOW_MS = 100;
/** Each takes about 8 MB, and a blocked one cannot be stopped. A dozen stalled panes can block five each. */
const MAX_THREADS = 64;
const SPARE_THREAD_MS = 10_000;
const PATH_BYTES = 4_096;

/** Whom work is done for. */
export interface Requester {
  /** Devices are served in rotation. Null is the user at this machine. */
  device: string | null;
  /** Aborts, with the error to answer, once nobody waits for the result. */
  signal?: AbortSignal;
}

export interface DiskOptions {
  /** The tasks of one queue run one at a time, so a stalled folder blocks one thread however often it is asked for. */
  queue: string;
  requester?: Requester;
  /** How long a task may hold up this queue before the caller gets `DiskStalled`. */
  patienceMs?: number;
}

class DiskStalled extends ApiError {
  constructor(path: string) {
    super("deadline", `Reading ${path} takes too long. If it is on a network mount, check that mount.`);
  }
}

interface Call {
  name: string;
  args: unknown[];
}

interface Answer {
  value?: unknown;
  refusal?: ErrorBody;
  error?: unknown;
}

interface Job extends Call, DiskOptions {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

const tasks = new Map<string, (...args: never[]) => unknown>();
let usesThreads = true;

/** Makes a synchronous reader asynchronous. Its module must be imported by agent/disk-thread.ts. */
export function diskTask<Args extends unknown[], Result>(
  name: string,
  task: (...args: Args) => Result | Promise<Result>,
): (options: DiskOptions, ...args: Args) => Promise<Result> {
  tasks.set(name, task as never);
  return async (options, ...args) => (usesThreads ? (scheduler.run(options, { name, args }) as Result) : task(...args));
}

/** For a command that only lists and then exits. Starting a thread would take longer than the listing. */
export function readOnThisThread(): void {
  usesThreads = false;
}

/** So that the first request does not wait for one. */
export function startDiskThread(): void {
  if (usesThreads) scheduler.warmUp();
}

// On a disk thread.

let currentPath: Buffer | undefined;

/** Call it before each system call on a path, so that the main thread can name the one that does not return. */
export function noteReading(path: string): void {
  if (currentPath) currentPath[currentPath.write(path)] = 0;
}

export function serveDiskTasks(): void {
  currentPath = Buffer.from(workerData.buffer);
  parentPort?.on("message", async ({ name, args }: Call) => {
    try {
      parentPort?.postMessage({ value: await tasks.get(name)?.(...(args as never[])) } satisfies Answer);
    } catch (error) {
      parentPort?.postMessage((error instanceof ApiError ? { refusal: error.body } : { error }) satisfies Answer);
    }
  });
  parentPort?.postMessage({});
}

// On the main thread.

class Thread {
  /** It stays here after its caller has given up, for as long as the thread works on it. */
  job?: Job;
  isStarting = true;
  /** When it began or ended its last job. */
  since = performance.now();
  readonly #path = new Uint8Array(new SharedArrayBuffer(PATH_BYTES));
  readonly #worker = new Worker(diskThreadPath(), {
    workerData: this.#path,
    env: SHARE_ENV,
    execArgv: [],
    // Room for the garbage of a large listing. V8's own choice would take 40 MB more.
    resourceLimits: { maxYoungGenerationSizeMb: 12 },
  });

  constructor(onFree: () => void, onCrash: (error: Error) => void) {
    this.#worker.on("error", onCrash).on("message", ({ value, refusal, error }: Answer) => {
      if (refusal || error) this.job?.reject(refusal ? ApiError.fromBody(refusal) : error);
      else this.job?.resolve(value);
      this.job = undefined;
      this.isStarting = false;
      this.since = performance.now();
      onFree();
    });
    this.#worker.unref();
  }

  get isIdle(): boolean {
    return !this.job && !this.isStarting;
  }

  get busyMs(): number {
    return this.job ? performance.now() - this.since : 0;
  }

  get path(): string {
    return Buffer.from(this.#path).toString().split("\0", 1)[0] ?? "";
  }

  start(job: Job): void {
    this.#worker.postMessage({ name: job.name, args: job.args } satisfies Call);
    this.job = job;
    this.since = performance.now();
  }

  stop(): void {
    void this.#worker.terminate();
  }
}

/** One thread does all the work, unless a task is slow. */
export class Scheduler {
  readonly #maxThreads: number;
  #threads: Thread[] = [];
  /** Those whose callers still wait, oldest first. */
  readonly #jobs = new Set<Job>();
  /** The devices that have jobs, from the one served longest ago. */
  readonly #rotation = new Set<Requester["device"]>();
  /** Runs while there are jobs, and keeps the process alive for them. */
  #timer?: NodeJS.Timeout;

  constructor(maxThreads = MAX_THREADS) {
    this.#maxThreads = maxThreads;
  }

  run(options: DiskOptions, call: Call): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const leaving = (settle: (result: unknown) => void) => (result: unknown) => {
        this.#jobs.delete(job);
        settle(result);
      };
      const job: Job = { ...options, ...call, resolve: leaving(resolve), reject: leaving(reject) };
      this.#jobs.add(job);
      this.#review();
    });
  }

  warmUp(): void {
    if (this.#threads.length === 0) this.#addThread();
  }

  #addThread(): void {
    const thread = new Thread(
      () => this.#review(),
      (error) => {
        log("disk_thread_failed", { error: error.name });
        this.#threads = this.#threads.filter((other) => other !== thread);
        for (const job of thread.isStarting ? this.#jobs : [thread.job]) job?.reject(error);
      },
    );
    if (this.#threads.push(thread) > 1) this.#stopWhenSpare(thread);
  }

  #review(): void {
    for (const job of this.#jobs) this.#dropIfHopeless(job);
    for (let job = this.#nextJob(); job; job = this.#nextJob()) {
      const thread = this.#threads.find(({ isIdle }) => isIdle);
      if (!thread) {
        if (this.#threads.length < this.#maxThreads && this.#threads.every(({ busyMs }) => busyMs > SLOW_MS)) {
          this.#addThread();
        }
        break;
      }
      thread.start(job);
      this.#rotation.delete(deviceOf(job));
      this.#rotation.add(deviceOf(job));
    }

    if (this.#threads.some(({ busyMs }) => busyMs > SLOW_MS)) this.#watchExit();
    if (this.#jobs.size > 0) this.#timer ??= setInterval(() => this.#review(), SLOW_MS / 2);
    else {
      clearInterval(this.#timer);
      this.#timer = undefined;
      this.#rotation.clear();
    }
  }

  #dropIfHopeless(job: Job): void {
    const { queue, requester, patienceMs = STALL_MS } = job;
    const thread = this.#threadOn(queue) ?? this.#lastHope();
    if (requester?.signal?.aborted) job.reject(requester.signal.reason);
    else if (thread && thread.busyMs > patienceMs) {
      if (thread.job === job) log("disk_stalled", { path: thread.path });
      job.reject(new DiskStalled(thread.path));
    } else return;
    this.#watchExit();
  }

  /** When no thread can be added, the one that has been busy for the shortest time. */
  #lastHope(): Thread | undefined {
    if (this.#threads.length < this.#maxThreads) return undefined;
    return this.#threads.reduce((best, thread) => (thread.busyMs < best.busyMs ? thread : best));
  }

  #watchExit(): void {
    // Last among the listeners, so that the others have tidied up.
    process.off("exit", this.#endBlockedThreads).on("exit", this.#endBlockedThreads);
  }

  #nextJob(): Job | undefined {
    const ready = [...this.#jobs].filter(({ queue }) => !this.#threadOn(queue));
    const order = [...this.#rotation];
    return ready.sort((a, b) => order.indexOf(deviceOf(a)) - order.indexOf(deviceOf(b)))[0];
  }

  #threadOn(queue: string): Thread | undefined {
    return this.#threads.find(({ job }) => job?.queue === queue);
  }

  #stopWhenSpare(thread: Thread): void {
    const timer = setInterval(() => {
      const isInUse = !thread.isIdle || performance.now() - thread.since < SPARE_THREAD_MS;
      if (isInUse && this.#threads.includes(thread)) return;
      clearInterval(timer);
      this.#threads = this.#threads.filter((other) => other !== thread);
      thread.stop();
    }, SPARE_THREAD_MS).unref();
  }

  /** Node waits for its threads as it exits. Only a fatal signal gets one out of a blocked system call. */
  readonly #endBlockedThreads = (): void => {
    if (this.#threads.some(({ job }) => job)) process.removeAllListeners("SIGTERM").kill(process.pid, "SIGTERM");
  };
}

const deviceOf = ({ requester }: Job): Requester["device"] => requester?.device ?? null;

const scheduler = new Scheduler();
