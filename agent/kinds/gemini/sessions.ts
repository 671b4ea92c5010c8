// Which of a folder's transcripts a process may be writing to. None names a pid, so it is worked out from times:
// the process's start leads to its first conversation, and what it has logged under that id leads to its present one.

import { join } from "node:path";
import { lstat, namesIn } from "../../files/disk.ts";
import { lineAt } from "../../files/json-lines.ts";
import { hasFlag, optionValues } from "../../files/launch.ts";
import { asTime } from "../../files/values.ts";
import { wasReopened } from "./transcript.ts";
import type { Typed } from "./typed-log.ts";

export interface Session {
  path: string;
  /** The first 8 characters of its id. */
  shortId: string;
  /** The start of the minute in which it began. */
  minute: number;
}

export interface Guess {
  /** Absent if it has no transcript: a starting Gemini deletes its neighbours' empty ones. */
  session?: Session;
  /** The times leave no other, or none but others that are as likely. */
  isLikely: boolean;
  /** The first conversation began so soon after the process that a neighbour would have had to start at the same time. */
  isImmediate?: boolean;
  /** It follows from a first conversation that can be the process's, and not only from a later neighbour's. */
  fitsStart?: boolean;
}

interface Beginning extends Guess {
  shortId: string;
}

const NAME = /^session-(?:(\d{4}-\d\d-\d\dT\d\d)-(\d\d)|(\d{13}))-(?:\d+-)?(.{1,8})\.jsonl$/;
const UUID = /^[\da-f]{8}-/;
const CLEAR = /^\/\s*(clear|new)(\s|$)/;
const RESUME = /^\/\s*(resume|chat)(\s*$|\s+(?!list|save|resume|load|delete|share|debug|checkpoint))/;
const QUIT = /^\/\s*(quit|exit)(\s|$)/;
const MINUTE_MS = 60_000;
/** How long a transcript usually takes to appear, and how long it can take: after a start, and after /clear. */
export const START = { usualMs: 5_000, slowMs: 60_000 };
const CLEARING = { usualMs: 500, slowMs: 30_000 };

export const shortIdOf = (id: string): string => id.slice(0, 8);

export class Sessions {
  readonly #folder: string;
  readonly #names: string[];
  readonly #typed: Typed[];

  /** `typed` is what was typed in the folder since the process started. */
  constructor(folder: string, typed: Typed[]) {
    this.#folder = folder;
    this.#names = namesIn(folder);
    this.#typed = typed.map((line) => ({ ...line, typist: shortIdOf(line.typist) }));
  }

  /** A hook that clears the context begins another transcript under the same id. */
  withId(shortId: string): Session | undefined {
    return this.#sessions((name) => name.endsWith(`-${shortId}.jsonl`)).at(-1);
  }

  guessesFor(args: readonly string[], startedAt: number): Guess[] {
    return this.#beginnings(args, startedAt).flatMap((beginning) => {
      const own = this.#typed.filter(({ typist }) => typist === beginning.shortId);
      return this.#after(own, beginning).map((guess) => ({
        ...guess,
        isLikely: guess.isLikely && beginning.isLikely,
        isImmediate: beginning.isImmediate,
        fitsStart: beginning.isLikely,
      }));
    });
  }

  #beginnings(args: readonly string[], startedAt: number): Beginning[] {
    const resumed = optionValues(args, "--resume", "-r").at(-1);
    const named = resumed && UUID.test(resumed) ? resumed : optionValues(args, "--session-id").at(-1);
    const beginning = (shortId: string): Beginning => ({
      shortId,
      session: this.withId(shortId),
      isLikely: true,
      isImmediate: true,
    });
    if (named) return [beginning(shortIdOf(named))];
    if (resumed !== undefined || hasFlag(args, "--resume", "-r")) {
      return this.#reopenedSince(startedAt).map(({ shortId }) => beginning(shortId));
    }

    const cleared = this.#typed.filter(({ text }) => CLEAR.test(text)).map(({ time }) => time);
    const isFromClear = (session: Session): boolean =>
      cleared.some((time) => isWithin((beganAt(session) ?? 0) - time, CLEARING.usualMs));
    const untouched = this.#begunIn(startedAt, START.slowMs).filter((session) => !isFromClear(session));
    const newcomers = this.#typed.filter(({ isFirst }) => isFirst).map(({ typist }) => typist);
    const ids = new Set([...untouched.map(({ shortId }) => shortId), ...newcomers]);
    const running = [...ids].filter(
      (id) => !QUIT.test(this.#typed.findLast(({ typist }) => typist === id)?.text ?? ""),
    );
    const firsts = running.map((shortId) => {
      const [session] = this.#sessions((name) => name.endsWith(`-${shortId}.jsonl`));
      return { shortId, session };
    });
    return ranked(firsts, startedAt, START).map((guess) => ({ ...guess, session: this.withId(guess.shortId) }));
  }

  /** Where the process is after typing `own`. */
  #after(own: Typed[], beginning: Guess): Guess[] {
    const at = own.findLastIndex(({ text }) => CLEAR.test(text) || RESUME.test(text));
    const change = own[at];
    if (!change) return [beginning];
    const others = this.#typed.filter(({ typist }) => typist !== change.typist);

    if (CLEAR.test(change.text)) {
      const begun = this.#begunIn(change.time, CLEARING.slowMs)
        .filter(({ shortId }) => !this.#typed.some(({ typist }) => typist === shortId))
        .map((session) => ({ session }));
      const guesses = ranked(begun, change.time, CLEARING);
      return guesses.length > 0 ? guesses : [{ isLikely: true }];
    }

    // The list of sessions may have been closed without a choice, and a neighbour may have resumed one instead.
    const before = this.#after(own.slice(0, at), beginning);
    const reopened = this.#reopenedSince(change.time);
    if (reopened.length === 0) return before;
    const isAlone = !others.some(({ time, text }) => time > change.time || RESUME.test(text));
    return [
      ...reopened.map((session) => ({ session, isLikely: isAlone })),
      ...before.map((guess) => ({ ...guess, isLikely: false })),
    ];
  }

  /** Those whose names allow that they began in that span. */
  #begunIn(from: number, spanMs: number): Session[] {
    const earliest = `session-${new Date(from).toISOString().slice(0, 16).replace(":", "-")}`;
    // One that was imported is named after the milliseconds.
    const recent = this.#sessions((name) => name >= earliest || name < "session-2");
    return recent.filter(({ minute }) => minute + MINUTE_MS > from && minute <= from + spanMs);
  }

  #reopenedSince(time: number): Session[] {
    const isReopened = (name: string): boolean => {
      const path = `${this.#folder}/${name}`;
      const stats = lstat(path);
      return !!stats?.isFile() && stats.mtimeMs >= time && wasReopened(path, stats.size, time);
    };
    return this.#sessions(isReopened);
  }

  /** Oldest first. */
  #sessions(isWanted: (name: string) => boolean): Session[] {
    const sessions = this.#names.filter(isWanted).flatMap((name) => {
      const [, hour, minutes, milliseconds, shortId] = NAME.exec(name) ?? [];
      const time = milliseconds ? Number(milliseconds) : Date.parse(`${hour}:${minutes}Z`);
      return shortId ? { path: join(this.#folder, name), shortId, minute: time - (time % MINUTE_MS) } : [];
    });
    return sessions.sort((a, b) => a.minute - b.minute);
  }
}

/** Those that can have begun after `time`. The first to have done so is likely, and so is any that cannot be timed. */
function ranked<Candidate extends { session?: Session }>(
  candidates: Candidate[],
  time: number,
  { usualMs, slowMs }: typeof START,
): (Candidate & Guess)[] {
  const timed = candidates
    .map((candidate) => {
      const began = candidate.session && beganAt(candidate.session);
      return { candidate, delay: began && began - time };
    })
    .filter(({ candidate, delay }) => (delay ?? (candidate.session?.minute ?? time) + MINUTE_MS - time) >= 0);
  const shortest = Math.min(...timed.map(({ delay }) => delay ?? Number.POSITIVE_INFINITY));
  return timed.map(({ candidate, delay }) => {
    const isLikely =
      delay === undefined
        ? (candidate.session?.minute ?? time) - time <= slowMs
        : delay <= Math.min(shortest + usualMs, slowMs);
    return { ...candidate, isLikely, isImmediate: delay !== undefined && delay <= usualMs };
  });
}

/** Undefined for one that a neighbour has deleted, which comes back without its header. */
function beganAt({ path }: Session): number | undefined {
  return asTime(lineAt(path, 0)?.parse()?.startTime);
}

const isWithin = (delay: number, limit: number): boolean => delay >= 0 && delay <= limit;
