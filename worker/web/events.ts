// The socket on which the relay tells of changes. While it is up, the page's reads are answered from what it has sent.
import {
  applyPatch,
  type Body,
  EVENTS_PATH,
  type EventFrame,
  type Follow,
  TOPICS,
  type Topic,
  type Update,
} from "../../shared/events.ts";
import type { PaneList } from "../../shared/listing.ts";

/** A stall shows within two beats. */
const BEAT_MS = 2_400;
/** Asking after the hosts wakes the hub, which a ping does not. So while no agent is in a turn, few beats do. */
const RESTING_CHECK_BEATS = 12;
/** Each attempt is a request, also where something on the way refuses every socket. */
const RETRY_MS = { first: 250, longest: 60_000 };

/** On the window. `changed`: a read may now have another answer. `stalled`: what the page shows is old. */
export type LiveEvent = "changed" | "stalled";
const announce = (type: LiveEvent): unknown => dispatchEvent(new Event(type));

type Roster = Extract<EventFrame, { type: "hosts" }>;

export interface Events {
  /** Undefined while there is no socket. */
  roster(): Roster | undefined;
  /** The body of that route or of its error. Undefined if it must be asked for. */
  read(host: string, topic: Topic, pane?: string, styled?: boolean): Body | undefined;
  follow(pane?: Omit<Follow, "id">): void;
  /** After an action: nothing that was sent of the pane before counts. */
  followAnew(): void;
  /** Keeps a socket open while the page is in view, until the returned function is called. */
  start(): () => void;
}

export function createEvents(token: string): Events {
  const hosts = new Map<string, Partial<Record<Topic, Body>> & { follow?: number }>();
  let socket: WebSocket | undefined;
  let roster: Roster | undefined;
  let followed: Follow | undefined;
  let follows = 0;
  let timer: number | undefined;
  let retryMs = RETRY_MS.first;
  let isAwaiting = false;
  let beats = 0;

  const send = (frame: object): void => socket?.send(JSON.stringify(frame));

  function close(): void {
    clearTimeout(timer);
    if (socket) socket.onmessage = socket.onclose = null;
    socket?.close();
    socket = roster = undefined;
    hosts.clear();
  }

  function open(): void {
    close();
    if (document.visibilityState === "hidden") return;
    if (!navigator.onLine) {
      // No beat will tell of this stall, but the reads do: they fail at once, unless the relay is on loopback.
      announce("changed");
      return;
    }
    socket = new WebSocket(location.origin.replace("http", "ws") + EVENTS_PATH);
    socket.onopen = () => send({ type: "auth", token });
    socket.onmessage = ({ data }) => receive(data);
    socket.onclose = () => retry("changed");
    timer = setTimeout(retry, 4 * BEAT_MS);
  }

  function retry(news?: LiveEvent): void {
    const wasUp = roster;
    close();
    timer = setTimeout(open, retryMs * (0.5 + Math.random()));
    retryMs = Math.min(2 * retryMs, RETRY_MS.longest);
    if (wasUp && news) announce(news);
  }

  function beat(): void {
    if (isAwaiting) {
      retry("stalled");
      return;
    }
    const panes = [...hosts.values()].flatMap((host) => (host.panes as PaneList | undefined)?.panes ?? []);
    const isInTurn = panes.some(({ status }) => status === "working" || status === "blocked");
    if (isInTurn || roster?.hosts.some(({ late }) => late) || ++beats % RESTING_CHECK_BEATS === 0)
      send({ type: "check" });
    else socket?.send("ping");
    isAwaiting = true;
    timer = setTimeout(beat, BEAT_MS);
  }

  function receive(text: string): void {
    isAwaiting = false;
    if (text === "pong") {
      retryMs = RETRY_MS.first;
      return;
    }
    const [head = "", payload = ""] = text.split("\n");
    const frame: EventFrame = JSON.parse(head);
    if (frame.type === "hosts") {
      const isFirst = !roster;
      roster = frame;
      for (const name of hosts.keys())
        if (!frame.hosts.some((host) => host.name === name && host.live)) hosts.delete(name);
      if (isFirst) {
        clearTimeout(timer);
        timer = setTimeout(beat, BEAT_MS);
        if (followed) follow(followed);
      }
    } else if (frame.type === "update") {
      const update: Update = JSON.parse(payload);
      const known = hosts.get(frame.host) ?? {};
      hosts.set(frame.host, known);
      known.follow = update.follow ?? known.follow;
      for (const topic of TOPICS) if (update[topic]) known[topic] = applyPatch(known[topic] ?? {}, update[topic]);
      send({ type: "ack", host: frame.host, id: update.id });
    }
    announce("changed");
  }

  function follow(pane?: Omit<Follow, "id">): void {
    followed = pane && { ...pane, id: ++follows };
    if (roster) send({ type: pane ? "follow" : "unfollow", ...followed });
  }

  return {
    roster: () => roster,
    read(host, topic, pane, styled = followed?.styled) {
      if (roster?.hosts.some(({ name, late }) => name === host && late)) return { error: "deadline" };
      const known = hosts.get(host);
      const isFollowed = followed?.pane === pane && followed?.styled === styled && followed?.id === known?.follow;
      const body = !pane || isFollowed ? known?.[topic] : undefined;
      return body?.error === "too_large" ? undefined : body;
    },
    follow,
    followAnew: () => followed && follow(followed),
    start() {
      const listening = new AbortController();
      for (const type of ["visibilitychange", "online", "offline"]) {
        addEventListener(type, open, { signal: listening.signal, capture: true });
      }
      open();
      return () => {
        listening.abort();
        close();
      };
    },
  };
}
