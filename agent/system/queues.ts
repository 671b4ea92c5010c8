interface Queue {
  holders: number;
  waiting: (() => void)[];
}

/** For each name, lets `width` callers in at a time, in the order that they came. */
export class Queues {
  readonly #width: number;
  readonly #queues = new Map<string, Queue>();

  constructor(width: number) {
    this.#width = width;
  }

  /** Those that are in, and those that wait. */
  length(name: string): number {
    const queue = this.#queues.get(name);
    return queue ? queue.holders + queue.waiting.length : 0;
  }

  /** Resolves to the function that lets the next one in. */
  async enter(name: string): Promise<() => void> {
    const queue = this.#queues.get(name) ?? { holders: 0, waiting: [] };
    this.#queues.set(name, queue);
    if (queue.holders < this.#width) queue.holders++;
    else await new Promise<void>((admit) => queue.waiting.push(admit));

    return () => {
      const admitNext = queue.waiting.shift();
      if (admitNext) admitNext();
      else if (--queue.holders === 0) this.#queues.delete(name);
    };
  }
}
