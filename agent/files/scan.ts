export const MAX_DEPTH = 16;
export const MAX_ENTRIES = 20_000;
/** A description keeps its file's whole text in memory. This allows the first 4 KiB of every entry. */
export const MAX_SCAN_BYTES = 80 * 1024 * 1024;
/** Discovery is synchronous, so this is also the longest that it can hold up other requests. */
export const MAX_SCAN_MS = 3_000;

/** A file or folder that gave no command, and why. */
export interface Skipped {
  path: string;
  /** `ignored` is for a sound file that the agent's rules pass over, such as one with a space in its name. */
  reason: "shadowed" | "disabled" | "broken" | "ignored";
  /** Names the entry that won, the setting or the fault. */
  detail: string;
  line?: number;
}

/** One request's look at the disk: what it may still spend, and what it has left out. */
export class Scan {
  readonly skipped: Skipped[] = [];
  /** Built-ins that this launch's settings or arguments turn off. */
  readonly disabledBuiltins = new Set<string>();
  /** A limit was reached, so commands may be missing. */
  cut = false;
  #entriesLeft = MAX_ENTRIES;
  #bytesLeft = MAX_SCAN_BYTES;
  readonly #deadline: number;

  constructor(milliseconds = MAX_SCAN_MS) {
    this.#deadline = performance.now() + milliseconds;
  }

  /** Returns nothing, so that a reader can end with `return scan.skip(…)`. */
  skip(path: string, reason: Skipped["reason"], detail: string, line?: number): undefined {
    this.skipped.push(line === undefined ? { path, reason, detail } : { path, reason, detail, line });
  }

  /** Records a limit that was reached at `path`. */
  cutAt(path: string, detail: string): void {
    if (!this.cut) this.skip(path, "ignored", detail);
    this.cut = true;
  }

  /** Asks to look at `count` entries of a folder, and returns how many are allowed. */
  takeEntries(folder: string, count: number): number {
    const allowed = Math.min(count, this.#entriesLeft);
    this.#entriesLeft -= allowed;
    if (allowed < count) this.cutAt(folder, `the search stopped after ${MAX_ENTRIES} files and folders`);
    return allowed;
  }

  /** Asks to keep `count` bytes of a file. */
  takeBytes(path: string, count: number): boolean {
    this.#bytesLeft -= count;
    if (this.#bytesLeft < 0) this.cutAt(path, `the search stopped after reading ${MAX_SCAN_BYTES / 2 ** 20} MiB`);
    return this.#bytesLeft >= 0;
  }

  hasTimeFor(path: string): boolean {
    if (performance.now() < this.#deadline) return true;
    this.cutAt(path, "the search ran out of time");
    return false;
  }

  /** Records a failed system call. A path that is not there is no fault. */
  failed(path: string, error: unknown): undefined {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT" && code !== "ENOTDIR") this.skip(path, "broken", `it cannot be read (${code})`);
  }
}
