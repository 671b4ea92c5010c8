// What a search may spend, and what it has left out.
//
// Up to the limits, reading is first come, first served. Beyond them the search goes on from a reserve, of which
// each source has a share that it divides among its folders. So bulk uses up its own share, and hides nothing else.

export const MAX_DEPTH = 16;
/** Folders opened and links followed. Files read have a count of their own, of the same size. */
export const MAX_READS = 20_000;
/** Names in folders, which cost little unless they are opened. */
const MAX_ENTRIES = 100_000;
/** A description keeps its file's whole text in memory. This allows the first 4 KiB of every file. */
const MAX_BYTES = 80 * 2 ** 20;
const MAX_MS = 2_000;

/** One source's share of the reserve. */
const SHARE = { reads: 5_000, bytes: 5 * 2 ** 20, ms: 250 };
/** The most of that share that one read is charged, so that a huge or slow file does not cost its neighbours theirs. */
const MAX_CHARGE = 1 / 16;

// Where the reserve ends, however many sources there are.
export const MAX_SCAN_MS = 3_000;
const MAX_SCAN_BYTES = 128 * 2 ** 20;
const MAX_SCAN_ENTRIES = 400_000;

const MAX_SKIPPED = 40_000;

/** A file or folder that gave no command, and why. */
export interface Skipped {
  path: string;
  /** `ignored` is for a valid file that the agent's rules pass over, such as one with a space in its name. */
  reason: "shadowed" | "disabled" | "broken" | "ignored";
  /** Names the entry that won, the setting or the fault. */
  detail: string;
  line?: number;
  /** The system would not let this process read it, though the agent may. */
  denied?: true;
}

/** They are counted apart, so that finding files cannot use up what reading them needs. */
type Activity = "finding" | "reading";

/** A folder's part of the reserve. A whole source has size 1. */
export class Share {
  readonly #size: number;
  readonly #parent?: Share;
  readonly #spent = { finding: 0, reading: 0 };

  constructor(size = 1, parent?: Share) {
    this.#size = size;
    this.#parent = parent;
  }

  part(fraction: number): Share {
    return new Share(this.#size * fraction, this);
  }

  hasRoom(activity: Activity): boolean {
    return this.#spent[activity] < this.#size && (this.#parent?.hasRoom(activity) ?? true);
  }

  charge(activity: Activity, cost: number): void {
    this.#spent[activity] += cost;
    this.#parent?.charge(activity, cost);
  }
}

/** One request's look at the disk. */
export class Scan {
  readonly skipped: Skipped[] = [];
  /** Built-ins that this launch's settings or arguments turn off. */
  readonly disabledBuiltins = new Set<string>();
  /** Something was left unread, so commands may be missing. */
  cut = false;
  firstCut?: string;
  readonly #startedAt = performance.now();
  #elapsed = 0;
  #entries = 0;
  #bytes = 0;
  readonly #reads = { finding: 0, reading: 0 };
  readonly #entriesByPath = new Map<string, number>();
  /** The latest read from the reserve. It is charged when the next begins, so that its parsing counts too. */
  #unpaid?: { share: Share; activity: Activity; elapsed: number; bytes: number };

  /** Returns nothing, so that a reader can end with `return scan.skip(…)`. */
  skip(path: string, reason: Skipped["reason"], detail: string, line?: number): undefined {
    if (this.skipped.length >= MAX_SKIPPED) return;
    this.skipped.push(line === undefined ? { path, reason, detail } : { path, reason, detail, line });
  }

  /** Records a failed system call. A path that is not there is no fault. */
  failed(path: string, error: unknown): undefined {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT" || code === "ENOTDIR" || this.skipped.length >= MAX_SKIPPED) return;
    const denial = code === "EPERM" || code === "EACCES" ? { denied: true as const } : {};
    this.skipped.push({ path, reason: "broken", detail: `it cannot be read (${code})`, ...denial });
  }

  /** Records a limit that was reached at `path`. */
  cutAt(path: string, detail: string): false {
    if (!this.cut) this.skipped.push({ path, reason: "ignored", detail });
    this.cut = true;
    this.firstCut ??= path;
    return false;
  }

  hasTimeFor(path: string): boolean {
    this.#elapsed = performance.now() - this.#startedAt;
    return this.#elapsed < MAX_SCAN_MS || this.cutAt(path, "the search ran out of time");
  }

  /** Asks to open a folder or follow a link (`finding`), or to open a file (`reading`). */
  mayOpen({ path, share }: { path: string; share: Share }, activity: Activity): boolean {
    if (!this.hasTimeFor(path)) return false;
    this.#chargeLatestRead();
    const isFinding = activity === "finding";
    if (isFinding ? this.#entries >= MAX_SCAN_ENTRIES : this.#bytes >= MAX_SCAN_BYTES) {
      return this.cutAt(path, "the search has read as much as it may");
    }
    const hasRoom = isFinding ? this.#entries < MAX_ENTRIES : this.#bytes < MAX_BYTES;
    if (this.#reads[activity]++ < MAX_READS && hasRoom && this.#elapsed < MAX_MS) return true;
    if (!share.hasRoom(activity)) return this.cutAt(path, "its folder has used up its share of the search");
    this.#unpaid = { share, activity, elapsed: this.#elapsed, bytes: this.#bytes };
    return true;
  }

  /** Asks to keep `count` of a folder's names, and returns how many are allowed. */
  takeNames(folder: string, count: number): number {
    if (count > MAX_ENTRIES) this.cutAt(folder, `it holds over ${MAX_ENTRIES} files and folders`);
    const allowed = Math.min(count, MAX_ENTRIES);
    this.#entries += allowed;
    return allowed;
  }

  /** Asks to follow up `count` more entries of a settings file, and returns how many are allowed. */
  takeEntries(file: string, count: number): number {
    const taken = this.#entriesByPath.get(file) ?? 0;
    const allowed = Math.min(count, MAX_READS - taken);
    this.#entriesByPath.set(file, taken + allowed);
    if (allowed < count) this.cutAt(file, `it has over ${MAX_READS} entries and references`);
    return allowed;
  }

  countBytes(count: number): void {
    this.#bytes += count;
  }

  #chargeLatestRead(): void {
    if (!this.#unpaid) return;
    const { share, activity, elapsed, bytes } = this.#unpaid;
    // While time is plentiful it is free, so that a busy machine does not change what is listed.
    const ms = elapsed < MAX_MS ? 0 : this.#elapsed - elapsed;
    const cost = Math.max(1 / SHARE.reads, (this.#bytes - bytes) / SHARE.bytes, ms / SHARE.ms);
    share.charge(activity, Math.min(cost, MAX_CHARGE));
    this.#unpaid = undefined;
  }
}
