import { newSince } from "../files/changes.ts";
import type { Launch } from "../files/launch.ts";
import { Scan } from "../files/scan.ts";
import type { Entry } from "./entry.ts";

/** An entry as it is on disk, before collisions with others of its name are settled. */
export interface FoundEntry extends Entry {
  /** The file that pointed the agent to it, if there is one. */
  via?: string;
}

/** Settles collisions, and records the losers. */
export type Resolve<Found> = (all: Found[], scan: Scan) => Entry[];

/** The start of an agent that reads its files only then, and that some faults stop from starting at all. */
export class Startup {
  readonly launch: Launch;
  readonly scan: Scan;
  #stoppedBy?: string;

  constructor(launch: Launch, scan: Scan) {
    this.launch = launch;
    this.scan = scan;
  }

  /** Records a fault that the agent does not start with. */
  fail(path: string, detail: string, line?: number): undefined {
    this.#stoppedBy ??= path;
    this.scan.skip(path, "broken", `${detail}, which stops the agent from starting`, line);
  }

  /** The entries that work now, and with `needs_reload` those that only a reload would bring. */
  entries<Found extends FoundEntry>(all: Found[], resolve: Resolve<Found>): Entry[] {
    const { startedAt } = this.launch;
    // An agent that is running got past its start, so for it a fatal fault is newer and costs only its own file.
    if (startedAt !== undefined) return this.#typeable(this.#loadedAt(startedAt, all, resolve));
    if (this.#stoppedBy === undefined) return this.#typeable(resolve(all, this.scan));
    for (const { path } of all) {
      if (path) this.scan.skip(path, "disabled", `the agent does not start until ${this.#stoppedBy} is fixed`);
    }
    return [];
  }

  /** Collisions are settled twice, since a new file has not yet replaced or renamed anything. */
  #loadedAt<Found extends FoundEntry>(time: number, all: Found[], resolve: Resolve<Found>): Entry[] {
    const isNew = newSince(time);
    const fresh = new Set(all.filter(({ path, via }) => (path && isNew(path)) || (via && isNew(via))));
    const old = all.filter((found) => !fresh.has(found));
    const loaded = resolve(old, this.scan);
    if (fresh.size === 0) return loaded;

    const names = new Set(loaded.map(({ name }) => name));
    const pending = resolve(all, new Scan()).filter(({ name }) => !names.has(name));
    const pendingPaths = new Set(pending.map(({ path }) => path));
    for (const { path } of fresh) {
      if (path && !pendingPaths.has(path)) this.scan.skip(path, "ignored", "it is newer than the running agent");
    }
    return [...loaded, ...pending.map((entry): Entry => ({ ...entry, needs_reload: true }))];
  }

  #typeable(entries: Entry[]): Entry[] {
    return entries.filter(({ name, path }) => {
      if (/^[^\s\p{Cc}]+$/u.test(name)) return true;
      return path && this.scan.skip(path, "ignored", `the name ${JSON.stringify(name)} cannot be typed`);
    });
  }
}
