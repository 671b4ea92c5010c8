// Codex's transcripts, which it calls rollouts: `sessions/YYYY/MM/DD/rollout-<time>-<thread>[_<rewind>].jsonl`.
// A fork or a rewind starts a file that holds no earlier turn, and names the part of another that does.
import { join } from "node:path";
import { namesIn } from "../../files/disk.ts";
import { type Line, lineAt } from "../../files/json-lines.ts";
import { asFields, asString, type Fields } from "../../files/values.ts";

const FILE_NAME = /^rollout-.{19}-([\da-f-]{36})(?:_([\da-f-]{36}))?\.jsonl$/;
/** Folders go by local dates, in a time zone that may not be ours. */
const DAY_MS = 24 * 60 * 60 * 1000;
/** A line's types come within this many bytes. */
const HEAD_BYTES = 320;

export interface Rollout {
  path: string;
  thread: string;
  /** The last id in its name, by which other files refer to it. */
  id: string;
  /** The offset at which the conversation leaves it for a later file. */
  end: number;
}

/** Ids are UUIDs of version 7, which begin with the time. */
export function createdAt(id: string): number {
  return Number.parseInt(id.replace("-", "").slice(0, 12), 16);
}

export const headOf = (line: Line): string => line.bytes.toString("latin1", 0, HEAD_BYTES);

/** The rollouts of one Codex home, for one request. */
export class Rollouts {
  readonly #home: string;
  readonly #folders = new Map<string, string[]>();
  readonly #headers = new Map<string, Fields>();

  constructor(home: string) {
    this.#home = home;
  }

  /** The file that a thread is written to now. A thread has none before its first turn. */
  latest(thread: string): Rollout | undefined {
    return this.#find(thread, this.#days(createdAt(thread), Date.now()));
  }

  /** The last so many to have been begun. */
  newest(count: number): Rollout[] {
    const files: Rollout[] = [];
    for (const folder of this.#days(0, Date.now())) {
      if (files.push(...this.#filesIn(folder).reverse()) >= count) break;
    }
    return files.slice(0, count);
  }

  header({ path }: Rollout): Fields {
    if (!this.#headers.has(path)) {
      this.#headers.set(path, asFields(lineAt(path, 0)?.parse()?.payload));
    }
    return asFields(this.#headers.get(path));
  }

  /** That file, and then each that it continues. */
  *chain(latest: Rollout): Generator<Rollout> {
    const seen = new Set<string>();
    for (let file: Rollout | undefined = latest; file && !seen.has(file.id); file = this.#baseOf(file)) {
      seen.add(file.id);
      yield file;
    }
  }

  #baseOf(file: Rollout): Rollout | undefined {
    const { thread_id, end_byte_offset: end } = asFields(this.header(file).history_base);
    const id = asString(thread_id);
    if (!id || typeof end !== "number") return undefined;
    const isBase = (other: Rollout): boolean => other.id === id;
    const base =
      this.#find(id, this.#days(createdAt(id), createdAt(id)), isBase) ??
      this.#find(id, [join(this.#home, "archived_sessions")], isBase);
    return base && { ...base, end };
  }

  #find(wanted: string, folders: Iterable<string>, accepts = (_: Rollout): boolean => true): Rollout | undefined {
    for (const folder of folders) {
      const files = this.#filesIn(folder, wanted);
      const [newest] = files.filter(accepts).sort((a, b) => (a.id < b.id ? 1 : -1));
      if (newest) return newest;
    }
    return undefined;
  }

  #filesIn(folder: string, wanted = ""): Rollout[] {
    return this.#namesIn(folder).flatMap((name): Rollout | [] => {
      const [, thread, id = thread] = (name.includes(wanted) && FILE_NAME.exec(name)) || [];
      return thread && id ? { path: join(folder, name), thread, id, end: Number.POSITIVE_INFINITY } : [];
    });
  }

  /** The folders of the days between two times, newest first. */
  *#days(from: number, to: number): Generator<string> {
    const dateOf = (time: number): string => new Date(time).toJSON()?.slice(0, 10).replaceAll("-", "/") ?? "";
    yield* this.#daysUnder([], dateOf(from - DAY_MS), dateOf(to + DAY_MS));
  }

  *#daysUnder(parts: string[], first: string, last: string): Generator<string> {
    const folder = join(this.#home, "sessions", ...parts);
    if (parts.length === 3) return yield folder;
    for (const name of this.#namesIn(folder).toSorted().reverse()) {
      const date = [...parts, name].join("/");
      if (date >= first.slice(0, date.length) && date <= last) yield* this.#daysUnder([...parts, name], first, last);
    }
  }

  #namesIn(folder: string): string[] {
    const names = this.#folders.get(folder) ?? namesIn(folder);
    this.#folders.set(folder, names);
    return names;
  }
}
