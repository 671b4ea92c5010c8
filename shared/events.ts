// What travels on a device's socket. docs/reference/events.md describes it. The page imports this, so it has no schemas.
import type { Device, Host } from "./hub-routes.ts";
import type { ErrorBody } from "./routes.ts";

export const EVENTS_PATH = "/events";

export interface Follow {
  /** The device's own number, which comes back in the updates. */
  id: number;
  host: string;
  pane: string;
  styled?: boolean;
}

export interface LiveHost extends Host {
  /** It is online, and new enough to send updates. */
  live: boolean;
  /** Its heartbeat is overdue, so what it last sent may be old. */
  late: boolean;
}

export type EventFrame =
  | { type: "hosts"; device: Device; hosts: LiveHost[] }
  /** The frame's second line is that host's `Update`, which the hub has not read. */
  | { type: "update"; host: string }
  | ({ type: "refusal" } & ErrorBody);

export const TOPICS = ["panes", "screen", "messages"] as const;
export type Topic = (typeof TOPICS)[number];

/** Each topic is the body of the route of that name, or of its error. */
export interface Update extends Partial<Record<Topic, Patch>> {
  /** To acknowledge it by. */
  id: string;
  /** With `screen` or `messages`: the `Follow` that they answer. */
  follow?: number;
}

/** Makes a topic's body out of the one before. A field that it does not name is gone. */
export interface Patch {
  keep: string[];
  set: Body;
  /** Arrays, and the lines of texts. A number stands for the item that had that index before. */
  items: Record<string, unknown[]>;
}

export type Body = Record<string, unknown>;

const itemsOf = (value: unknown): unknown[] => (typeof value === "string" ? value.split("\n") : (value as unknown[]));

export function applyPatch(before: Body, { keep, set, items }: Patch): Body {
  const edited = Object.entries(items).map(([field, list]) => {
    const old = itemsOf(before[field]);
    const now = list.map((item) => (typeof item === "number" ? old[item] : item));
    return [field, typeof before[field] === "string" ? now.join("\n") : now];
  });
  return { ...Object.fromEntries([...keep.map((field) => [field, before[field]]), ...edited]), ...set };
}

/** Undefined if nothing has changed. No body has an array of numbers. */
export function makePatch(before: Body, now: Body): Patch | undefined {
  const patch: Patch = { keep: [], set: {}, items: {} };
  const fieldsOf = (body: Body): string[] => Object.keys(body).filter((field) => body[field] !== undefined);
  const isLines = (value: unknown): boolean => typeof value === "string" && value.includes("\n");
  for (const field of fieldsOf(now)) {
    const both = [before[field], now[field]];
    if (JSON.stringify(both[0]) === JSON.stringify(both[1])) patch.keep.push(field);
    else if (both.every(Array.isArray) || both.every(isLines)) {
      const indexes = new Map(itemsOf(both[0]).map((item, index) => [JSON.stringify(item), index]));
      patch.items[field] = itemsOf(both[1]).map((item) => indexes.get(JSON.stringify(item)) ?? item);
    } else patch.set[field] = both[1];
  }
  return [before, now].every((body) => fieldsOf(body).length === patch.keep.length) ? undefined : patch;
}
