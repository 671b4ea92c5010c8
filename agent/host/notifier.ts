// Decides when a pane is worth a notification, and what it says. The hub decides who gets it.
import { createHmac } from "node:crypto";
import { basename } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { ApiError, messageOf } from "../../shared/errors.ts";
import type { PaneStatus, PaneSummary } from "../../shared/listing.ts";
import { MAX_NOTIFICATION_TEXT, type NewsFrame } from "../../shared/notifications.ts";
import { oneLine } from "../commands/formats.ts";
import { newsSince } from "../conversation/answer.ts";
import { type Pane, type Panes, screenOf, terminalOf } from "../panes/pane.ts";
import { log } from "../system/log.ts";
import { draftIn, questionIdentity, screenReply, type View, viewOf } from "../typing/view.ts";
import type { PaneChange, Watcher } from "../watching/watcher.ts";

/** A status can change about a second before the dialog is drawn, or the answer is recorded. */
const SETTLE = { looks: 10, pauseMs: 120 };
/** A turn is noticed up to this long after it began. */
const NOTICE_LAG_MS = 3_000;
/** Someone who pressed a key this recently is still at the desk. */
const AT_DESK_MS = 10_000;
/** Longer than the gap between two keys. */
const KEY_GAP_MS = 1_000;

interface Options {
  panes: Panes;
  watcher: Watcher;
  /** Keys the ids of events, so that the hub's tables cannot confirm a guess at their text. */
  secret: string;
  /** Whether a pane's content may leave this host. */
  allowsText(): boolean;
  send(news: NewsFrame): void;
}

/** A pane, for as long as it has one status and one question. */
interface Phase {
  summary: PaneSummary;
  since: number;
  ended: AbortController;
  question?: string;
  /** Of the newest answer that came in this phase. */
  answeredAt?: number;
  /** No work has been seen since the pane was last at rest. */
  followsRest: boolean;
  /** Said again on a new link, since the old one may have lost it. The hub drops what it has had. */
  news?: NewsFrame;
}

export class Notifier {
  readonly #options: Options;
  readonly #phases = new Map<string, Phase>();
  #letGo?: () => void;

  constructor(options: Options) {
    this.#options = options;
  }

  /** Called with each welcome. Nothing is watched unless some device wants notifications. */
  setWanted(isWanted: boolean): void {
    if (isWanted) {
      for (const { summary, news } of this.#phases.values()) {
        if (summary.status !== "blocked") this.#send(this.#newsOf(summary, "answered"));
        if (news) this.#send(news);
      }
      this.#letGo ??= this.#options.watcher.listen((change) => this.#onChange(change));
      return;
    }
    this.#letGo?.();
    this.#letGo = undefined;
    for (const { ended } of this.#phases.values()) ended.abort();
    this.#phases.clear();
  }

  #onChange({ pane, now, question, answeredAt = 0 }: PaneChange): void {
    const before = this.#phases.get(pane.id);
    // A screen that cannot be read, as in the middle of a redraw, ends neither a turn nor a question.
    if (now?.status === "unknown") return;
    if (now && before && isSame(now.status, before.summary.status) && !isAnother(question, before.question)) {
      before.question ??= question;
      if (answeredAt <= (before.answeredAt ?? before.since)) return;
      // A whole turn has passed between two looks. The hub drops an answer that it has had.
      before.answeredAt = answeredAt;
      void this.#report(before, before);
      return;
    }
    before?.ended.abort();
    this.#phases.delete(pane.id);

    // At first sight, the hub may remember a question that was answered while nobody watched.
    const mayHaveAsked = before ? before.summary.status === "blocked" : now?.status !== "blocked";
    const summary = now ?? before?.summary;
    if (summary && mayHaveAsked) this.#send(this.#newsOf(summary, "answered"));
    if (!now) return;

    const followsRest = now.status !== "working" && !!before && (isAtRest(before.summary.status) || before.followsRest);
    const phase: Phase = { summary: now, since: Date.now(), ended: new AbortController(), question, followsRest };
    this.#phases.set(pane.id, phase);
    void this.#report(phase, before);
  }

  async #report(phase: Phase, before?: Phase): Promise<void> {
    const { pane, status } = phase.summary;
    try {
      if (status === "blocked") await this.#reportQuestion(phase);
      else if (isAtRest(status) && before) await this.#reportAnswer(phase, before);
    } catch (error) {
      // An ApiError is a pane that has closed meanwhile.
      if (phase.ended.signal.aborted || error instanceof ApiError) return;
      log("notification_failed", { pane, reason: messageOf(error) });
    }
  }

  async #reportQuestion(phase: Phase): Promise<void> {
    // It counts for the badge whether or not anyone is told.
    this.#tell(phase, this.#newsOf(phase.summary, "asked"));
    let { pane, view } = await this.#look(phase);
    for (let looks = 1; view.reading.state !== "dialog" && looks < SETTLE.looks; looks++) {
      ({ pane, view } = await this.#look(phase, SETTLE.pauseMs));
    }
    if (phase.followsRest && (await isBetweenTurns(pane, view))) return;
    // The question still waits when they have walked away.
    while (await isTypedIn(pane, view)) ({ pane, view } = await this.#look(phase, KEY_GAP_MS));

    // This look may be ahead of the watcher's.
    phase.question = questionIdentity(view.reading);
    const { question } = await screenReply(pane, view);
    this.#announce(phase, "asked", phase.question ?? "", question && `${question.title} ${question.text}`);
  }

  async #reportAnswer(phase: Phase, turn: Phase): Promise<void> {
    const { pane, view } = await this.#look(phase);
    const hasWorked = turn.summary.status === "working";
    const newest = () => newsSince(pane, view.screen, turn.since - (hasWorked ? NOTICE_LAG_MS : 0), 1);
    let news = await newest();
    for (let looks = 1; news.messages[0]?.role !== "assistant" && !news.isInDoubt && looks < SETTLE.looks; looks++) {
      await pause(SETTLE.pauseMs, undefined, { signal: phase.ended.signal });
      news = await newest();
    }
    const [last] = news.messages;
    // An agent also looks busy as it starts, and a menu that closes ends no turn.
    const wasTurn = hasWorked ? last !== undefined || news.isInDoubt : last?.role === "assistant";
    if (!wasTurn || (await isTypedIn(pane, view))) return;

    const said = last?.role === "assistant" || last?.role === "notice" ? last.text : undefined;
    this.#announce(phase, "finished", last ? `${last.id} ${last.time}` : `${turn.since}`, said && firstLine(said));
  }

  async #look({ summary, ended }: Phase, afterMs = 0): Promise<{ pane: Pane; view: View }> {
    await pause(afterMs, undefined, { signal: ended.signal });
    const pane = await this.#options.panes.find(summary.pane, "run");
    if (pane.instance !== summary.instance) ended.abort();
    return { pane, view: viewOf(pane, await screenOf(pane)) };
  }

  #announce(phase: Phase, sort: NewsFrame["sort"], identity: string, text?: string): void {
    const { instance, agent_name, agent_kind, cwd } = phase.summary;
    const event = createHmac("sha256", this.#options.secret).update(`${instance} ${identity}`).digest("base64url");
    const title = oneLine(`${basename(cwd)} · ${agent_name ?? agent_kind}`, MAX_NOTIFICATION_TEXT) ?? "";
    const message = { title, text: oneLine(text, MAX_NOTIFICATION_TEXT) };
    this.#tell(phase, { ...this.#newsOf(phase.summary, sort), event, message });
  }

  #newsOf({ pane, instance }: PaneSummary, sort: NewsFrame["sort"]): NewsFrame {
    return { type: "news", pane, instance, sort, event: "" };
  }

  #tell(phase: Phase, news: NewsFrame): void {
    if (phase.ended.signal.aborted) return;
    phase.news = news;
    this.#send(news);
  }

  #send({ message, ...news }: NewsFrame): void {
    const allowed = message && (this.#options.allowsText() ? message : { title: message.title });
    this.#options.send({ ...news, message: allowed });
  }
}

/** Herdr says `done` for an idle pane that nobody has looked at. */
const isAtRest = (status: PaneStatus): boolean => status === "idle" || status === "done";
const isSame = (a: PaneStatus, b: PaneStatus): boolean => a === b || (isAtRest(a) && isAtRest(b));
/** A pane that is resized shows more or less of the same question. */
const isAnother = (a?: string, b?: string): boolean => !!a && !!b && !a.includes(b) && !b.includes(a);

/** Without the marks of a heading or of bold text, and past a code fence. */
function firstLine(markdown: string): string | undefined {
  return /^(?!\s*```).*\S.*$/m.exec(markdown)?.[0].replace(/^#+ |\*\*/g, "");
}

/** A dialog that opens some time after an answer is a menu, which a person opened. */
async function isBetweenTurns(pane: Pane, { screen }: View): Promise<boolean> {
  const [last] = (await newsSince(pane, screen, 0, 1)).messages;
  const isOver = last?.role === "assistant" || last?.role === "notice";
  return isOver && last.time !== undefined && Date.now() - last.time > NOTICE_LAG_MS;
}

/** Where the multiplexer does not say when a key was last pressed, a draft that changes is the only sign. */
async function isTypedIn(pane: Pane, { reading }: View): Promise<boolean> {
  const terminal = terminalOf(pane);
  if (terminal.lastKeyAt) return Date.now() - (await terminal.lastKeyAt()) < AT_DESK_MS;
  const draft = draftIn(reading);
  if (draft === undefined) return false;
  await pause(KEY_GAP_MS);
  return draftIn(viewOf(pane, await terminal.read()).reading) !== draft;
}
