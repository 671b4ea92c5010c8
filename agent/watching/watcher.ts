// Keeps up with this machine's panes while anyone listens. With nobody, it holds no timer, watch or socket.
import { isDeepStrictEqual } from "node:util";
import type { PaneSummary } from "../../shared/listing.ts";
import { MULTIPLEXERS, summaryOf } from "../panes/index.ts";
import { parseAddress } from "../panes/lookup.ts";
import type { Pane, Panes, Survey } from "../panes/pane.ts";
import { readingOf } from "../panes/status.ts";
import { Queues } from "../system/queues.ts";
import { questionIdentity } from "../typing/view.ts";
import { Throttle } from "./throttle.ts";
import { type Sighting, WatchedPane } from "./watched-pane.ts";

/** How soon a new or closed tmux pane is noticed. Each survey starts one client for each server. */
const SURVEY_MS = 3_000;
const SURVEY_GAP_MS = 500;
/** At the start every pane is due, and each lookup starts a program or opens several connections. */
const MAX_LOOKUPS_PER_SERVER = 4;

/** What can change behind a status that stays the same, when the work between falls between two looks. */
interface Progress {
  /** The identity of the question that waits. */
  question?: string;
  answeredAt?: number;
}

export interface PaneChange extends Progress {
  /** As last seen, with its screen. */
  pane: Pane;
  /** Absent if the pane has appeared, or was there when the listener came. */
  before?: PaneSummary;
  /** Absent if it has gone. Its label may be the conversation's title. */
  now?: PaneSummary;
}

interface Listener {
  onChange?(change: PaneChange): void;
  /** The pane that it follows. */
  paneId?: string;
  /** After each look at that pane, and each change to the list. */
  onNews?(): void;
}

interface Entry {
  watched: WatchedPane;
  mark: string;
  label?: string;
  /** What the listeners were last told. */
  told?: { pane: Pane; summary: PaneSummary; progress: Progress };
}

export class Watcher {
  /** The multiplexers that failed the last survey. */
  unanswered: string[] = [];
  readonly #panes: Panes;
  readonly #listeners = new Set<Listener>();
  readonly #lookups = new Queues(MAX_LOOKUPS_PER_SERVER);
  #entries = new Map<string, Entry>();
  #stop?: () => void;
  #hasSurveyed = false;
  #isReady = false;

  constructor(panes: Panes) {
    this.#panes = panes;
  }

  /** Tells of every pane there is, and then of each change to its summary or progress. Returns what lets go. */
  listen(onChange: (change: PaneChange) => void): () => void {
    for (const { told } of this.#entries.values()) {
      if (told) onChange({ pane: told.pane, now: told.summary, ...told.progress });
    }
    return this.#add({ onChange });
  }

  /** Calls back when `list` may have changed, or anything in the pane `paneId`, which is watched more closely. */
  follow(paneId: string | undefined, onNews: () => void): () => void {
    const letGo = this.#add({ paneId, onNews });
    if (paneId) this.#entries.get(paneId)?.watched.lookNow();
    return letGo;
  }

  /** Whether a device has this pane open. */
  isFollowed(paneId: string): boolean {
    return [...this.#listeners].some((listener) => listener.paneId === paneId);
  }

  /** As `Panes.list` would answer. Undefined until every pane has been looked at once. */
  list(withTitles: boolean): PaneSummary[] | undefined {
    if (!this.#isReady) return undefined;
    return [...this.#entries.values()].flatMap((entry) => summarize(entry, withTitles) ?? []);
  }

  sighting(paneId: string): Sighting | undefined {
    return this.#entries.get(paneId)?.watched.sighting;
  }

  #add(listener: Listener): () => void {
    this.#listeners.add(listener);
    this.#stop ??= this.#start();
    this.#markFollowed();
    return () => {
      this.#listeners.delete(listener);
      this.#markFollowed();
      if (this.#listeners.size === 0) this.#stop?.();
    };
  }

  #markFollowed(): void {
    for (const [id, { watched }] of this.#entries) watched.isFollowed = this.isFollowed(id);
  }

  #start(): () => void {
    const ended = new AbortController();
    const surveys = new Throttle(
      async () => {
        const unanswered = new Set<string>();
        const found = await survey((multiplexer) => unanswered.add(multiplexer));
        if (!ended.signal.aborted) this.#onSurvey(found, [...unanswered].sort());
      },
      () => SURVEY_GAP_MS,
    );
    const survey = this.#panes.surveyor(surveys.ask, ended.signal);
    const timer = setInterval(surveys.ask, SURVEY_MS);
    surveys.ask();
    return () => {
      ended.abort();
      surveys.stop();
      clearInterval(timer);
      for (const { watched } of this.#entries.values()) watched.stop();
      this.#entries.clear();
      this.#stop = undefined;
      this.#hasSurveyed = this.#isReady = false;
    };
  }

  #onSurvey(found: Survey, unanswered: string[]): void {
    const isNews = !isDeepStrictEqual(unanswered, this.unanswered);
    this.unanswered = unanswered;
    const before = this.#entries;
    this.#entries = new Map(found.map(({ id }) => [id, before.get(id) ?? this.#newEntry(id)]));
    this.#hasSurveyed = true;
    this.#markFollowed();
    for (const [id, entry] of before) {
      if (this.#entries.has(id)) continue;
      entry.watched.stop();
      this.#tell(id, entry);
    }
    for (const { id, mark, label } of found) {
      const entry = this.#entries.get(id);
      if (!entry || (entry.mark === mark && entry.label === label && before.has(id))) continue;
      Object.assign(entry, { mark, label });
      entry.watched.lookSoon();
    }
    if (isNews) for (const { onNews } of [...this.#listeners]) onNews?.();
    this.#checkReady();
  }

  #newEntry(id: string): Entry {
    const entry: Entry = {
      mark: "",
      watched: new WatchedPane(
        id,
        () => this.#find(id),
        () => this.#tell(id, entry),
      ),
    };
    return entry;
  }

  async #find(paneId: string): Promise<Pane> {
    const { session, id } = parseAddress(paneId);
    const multiplexer = MULTIPLEXERS.find(({ idPattern }) => idPattern.test(id));
    const leave = await this.#lookups.enter(`${multiplexer?.name} ${session}`);
    return this.#panes.find(paneId, "run").finally(leave);
  }

  #tell(id: string, entry: Entry): void {
    const { told } = entry;
    const pane = entry.watched.sighting?.pane;
    const now = summarize(entry, true);
    const progress = progressOf(entry, now);
    entry.told = pane && now && { pane, summary: now, progress };
    const isSameAgent = told?.summary.instance === now?.instance;
    const changes: PaneChange[] = [];
    if (told && !isSameAgent) changes.push({ pane: told.pane, before: told.summary });
    if (pane && !isDeepStrictEqual([told?.summary, told?.progress], [now, progress])) {
      changes.push({ pane, before: isSameAgent ? told?.summary : undefined, now, ...progress });
    }
    for (const { onChange, onNews, paneId } of [...this.#listeners]) {
      for (const change of changes) onChange?.(change);
      if (changes.length > 0 || paneId === id) onNews?.();
    }
    this.#checkReady();
  }

  #checkReady(): void {
    if (this.#isReady || !this.#hasSurveyed) return;
    this.#isReady = [...this.#entries.values()].every(({ watched }) => watched.hasLooked);
    if (this.#isReady) for (const { onNews } of [...this.#listeners]) onNews?.();
  }
}

function progressOf({ watched: { sighting } }: Entry, summary?: PaneSummary): Progress {
  if (!sighting?.pane.screen || summary?.status === "working") return {};
  if (summary?.status !== "blocked") return { answeredAt: sighting.recorded.answeredAt };
  return { question: questionIdentity(readingOf(sighting.pane.kind, sighting.pane.screen)) };
}

function summarize({ watched: { sighting }, label }: Entry, withTitle: boolean): PaneSummary | undefined {
  return sighting && summaryOf({ label, ...sighting.pane }, sighting.recorded, withTitle);
}
