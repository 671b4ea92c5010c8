// What one device is sent while it listens: the list of panes, and the screen and messages of the one that it follows.

import { randomBytes } from "node:crypto";
import { ApiError } from "../../shared/errors.ts";
import { type Body, makePatch, type Topic, type Update } from "../../shared/events.ts";
import { REPLY_HEADER_BYTES, type WatchFrame } from "../../shared/frames.ts";
import { DEFAULT_MESSAGES, MAX_FRAME_BYTES, MAX_UNACKNOWLEDGED_UPDATES } from "../../shared/limits.ts";
import { readMessages } from "../conversation/messages.ts";
import { toPaneList } from "../panes/index.ts";
import type { Pane, Panes } from "../panes/pane.ts";
import { screenReply } from "../typing/view.ts";
import { Throttle } from "./throttle.ts";
import type { Watcher } from "./watcher.ts";

/** So that twenty panes that change together make one update, and not twenty. */
const LIST_GAP_MS = 100;
/** An update holds two topics, and a few words of its own. */
const MAX_TOPIC_BYTES = MAX_FRAME_BYTES / 2 - REPLY_HEADER_BYTES - 100;

export interface StreamContext {
  watcher: Watcher;
  panes: Panes;
  /** Why this host shows no content just now, if it does not. */
  forbidsContent(): ApiError | undefined;
  toRefusal(error: unknown): ApiError;
}

/** It queues nothing. While the device is behind, changes only mark it as due, and the latest state is sent in the end. */
export class Stream {
  readonly #context: StreamContext;
  readonly #send: (update: string) => void;
  readonly #list = new Throttle(
    () => this.#sendList(),
    () => LIST_GAP_MS,
  );
  readonly #content = new Throttle(() => this.#sendContent());
  /** What the device has, to tell changes by. */
  readonly #sent: Partial<Record<Topic, Body>> = {};
  #unacknowledged: string[] = [];
  #isDue = false;
  #wish?: WatchFrame;
  /** The wish that the device has had content for. */
  #answered?: WatchFrame;
  #letGo?: () => void;

  constructor(context: StreamContext, send: (update: string) => void) {
    this.#context = context;
    this.#send = send;
  }

  /** The hub repeats this whenever the device or this host's settings change what is to be sent. */
  watch(wish: WatchFrame): void {
    this.#wish = wish;
    const letGo = this.#letGo;
    // The new hold comes first, or the watcher would start over.
    this.#letGo = this.#context.watcher.follow(this.#refusal() ? undefined : wish.follow?.pane, this.#refresh);
    letGo?.();
    this.#refresh();
  }

  /** Of that update, and all before it. */
  acknowledge(id: string): void {
    this.#unacknowledged = this.#unacknowledged.slice(this.#unacknowledged.indexOf(id) + 1);
    if (this.#isDue) this.#refresh();
  }

  end(): void {
    this.#wish = undefined;
    this.#list.stop();
    this.#content.stop();
    this.#letGo?.();
  }

  readonly #refresh = (): void => {
    this.#isDue = false;
    this.#content.ask();
    this.#list.ask();
  };

  #hasRoom(): boolean {
    const hasRoom = this.#unacknowledged.length < MAX_UNACKNOWLEDGED_UPDATES;
    this.#isDue ||= !hasRoom;
    return hasRoom;
  }

  #refusal(): ApiError | undefined {
    return this.#wish?.may_run
      ? this.#context.forbidsContent()
      : new ApiError("list_only", "This device may only list.");
  }

  #sendList(): void {
    const { watcher } = this.#context;
    const panes = this.#hasRoom() && watcher.list(!this.#refusal());
    if (panes) this.#update({ panes: toPaneList(panes, watcher.unanswered) });
  }

  async #sendContent(): Promise<void> {
    const wish = this.#wish;
    if (!wish?.follow) {
      this.#sent.screen = this.#sent.messages = undefined;
      return;
    }
    if (!this.#hasRoom()) return;
    const { id, pane: paneId, styled } = wish.follow;
    const isFirst = wish !== this.#answered;
    const found = this.#find(paneId, isFirst);
    const read = (reader: (pane: Pane) => Promise<Body>): Promise<Body> =>
      found.then(reader).catch((error: unknown) => this.#context.toRefusal(error).body);
    const [screen, messages] = await Promise.all([
      read((pane) => screenReply(pane, undefined, styled)),
      read((pane) => readMessages(pane, { limit: DEFAULT_MESSAGES })),
    ]);
    if (wish !== this.#wish || !this.#hasRoom()) return;
    this.#answered = wish;
    // Running may have been switched off meanwhile.
    const refusal = this.#refusal()?.body;
    this.#update({ screen: refusal ?? screen, messages: refusal ?? messages }, id, isFirst);
  }

  /** A device follows anew after it has acted, and must not then be shown an earlier look. */
  async #find(id: string, isFirst: boolean): Promise<Pane> {
    const refusal = this.#refusal();
    if (refusal) throw refusal;
    const seen = isFirst ? undefined : this.#context.watcher.sighting(id)?.pane;
    const pane = seen?.screen ? seen : await this.#context.panes.find(id, "run");
    if (pane.id !== id) throw new ApiError("pane_not_found", `Follow this pane by the id in its list, ${pane.id}.`);
    return pane;
  }

  #update(bodies: Partial<Record<Topic, Body>>, follow?: number, isAwaited = false): void {
    const patches = Object.entries(bodies).flatMap(([name, whole]) => {
      const topic = name as Topic;
      const fits = Buffer.byteLength(JSON.stringify(whole)) < MAX_TOPIC_BYTES;
      const body = fits ? whole : new ApiError("too_large", "This is too large for an update. Use its route.").body;
      const patch = makePatch(this.#sent[topic] ?? {}, body);
      this.#sent[topic] = body;
      return patch ? [[topic, patch]] : [];
    });
    if (patches.length === 0 && !isAwaited) return;
    // Random, so that only a device that has read an update can acknowledge it.
    const update: Update = { id: randomBytes(6).toString("base64url"), follow, ...Object.fromEntries(patches) };
    this.#unacknowledged.push(update.id);
    this.#send(JSON.stringify(update));
  }
}
