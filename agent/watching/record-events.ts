// File events for a pane's record. Setting a watch can block on a stalled mount, so the watches live on the disk
// threads, and report over a channel that is named for their pane.
import { dirname } from "node:path";
import { BroadcastChannel } from "node:worker_threads";
import { lstat, type Watch, watchPath } from "../files/disk.ts";
import { type RecordedState, type RecordQuery, withRecord } from "../panes/status.ts";
import { diskTask } from "../system/disk-threads.ts";

const CHANGED = "changed";
const RELEASE = "release";

/** Returns the function that ends the pane's watches, on whichever threads they are. */
export function onRecordEvent(name: string, onChange: () => void): () => void {
  const channel = new BroadcastChannel(name);
  channel.onmessage = onChange;
  return () => {
    channel.postMessage(RELEASE);
    channel.close();
  };
}

/** Reads what a pane's summary needs, and watches the files that the record names just now. */
export const readAndWatch = diskTask("watch", (query: RecordQuery, name: string) => {
  // Before anything that can block, so that a release which comes meanwhile is heard.
  const watches = watchesByName.get(name) ?? new Watches(name);
  return withRecord(query, ({ status, cwd, conversation, version, paths }): RecordedState => {
    watches.set(paths?.() ?? []);
    const [newest] = (status !== "working" && conversation?.messages()) || [];
    const answeredAt = newest?.role === "assistant" ? newest.time : undefined;
    return { status, cwd, title: conversation?.title?.(), version: version?.(), answeredAt };
  });
});

const watchesByName = new Map<string, Watches>();

class Watches {
  readonly #channel: BroadcastChannel;
  /** By path and inode, since a watch stays with a file that has been replaced. */
  #held = new Map<string, Watch | undefined>();
  #isReleased = false;

  constructor(name: string) {
    watchesByName.set(name, this);
    this.#channel = new BroadcastChannel(name);
    this.#channel.onmessage = (event) => {
      if ((event as { data: unknown }).data !== RELEASE) return;
      this.set([]);
      this.#isReleased = true;
      this.#channel.close();
      watchesByName.delete(name);
    };
  }

  set(paths: string[]): void {
    if (this.#isReleased) return;
    const before = this.#held;
    const report = (): void => this.#channel.postMessage(CHANGED);
    this.#held = new Map();
    for (const { key, path, child } of paths.map(nearestExisting)) {
      if (this.#held.has(key)) continue;
      const onEvent = (name: string | null): unknown => (!child || child === name) && report();
      this.#held.set(key, before.has(key) ? before.get(key) : watchPath(path, onEvent));
      // It may have changed between being read and being watched.
      if (!before.has(key)) report();
    }
    for (const [key, watch] of before) if (!this.#held.has(key)) watch?.close();
  }
}

/** What is not there yet is awaited in the nearest folder that is. */
function nearestExisting(wanted: string): { key: string; path: string; child?: string } {
  for (let path = wanted; ; path = dirname(path)) {
    const inode = lstat(path)?.ino;
    if (inode === undefined && path !== dirname(path)) continue;
    const child = wanted.slice(path.length).split("/").find(Boolean);
    return { key: `${inode} ${path} ${child}`, path, child };
  }
}
