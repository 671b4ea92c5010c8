import type { MutedPane, NewsFrame, SubscriptionRequest } from "../../../shared/notifications.ts";

export type Keys = { publicKey: string; privateKey: string };

export type Subscription = {
  endpoint: string;
  device: string;
  p256dh: string;
  auth: string;
  /** The relay's address, as that device knows it. VAPID asks for a way to reach the sender. */
  origin: string;
  paused_until: number;
};

/** Past each of these, the oldest row goes. A device's copies share its id, so it can have several subscriptions. */
const SUBSCRIPTIONS_PER_DEVICE = 5;
const MUTES_PER_DEVICE = 100;
const EVENTS_PER_HOST = 500;

/** All that is stored for notifications, which includes no text of one. A member's rows go with it. */
export class Subscriptions {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  keys(): Keys | undefined {
    return this.#sql.exec<Keys>("SELECT public AS publicKey, private AS privateKey FROM push_keys").toArray()[0];
  }

  /** Two requests can make keys at once. Both get those that were stored first. */
  keepKeys(keys: Keys): Keys {
    this.#sql.exec("INSERT OR IGNORE INTO push_keys VALUES (1, ?, ?)", keys.publicKey, keys.privateKey);
    return this.keys() ?? keys;
  }

  all(): Subscription[] {
    return this.#sql.exec<Subscription>("SELECT * FROM subscriptions ORDER BY rowid").toArray();
  }

  find(endpoint: string): Subscription | undefined {
    return this.#sql.exec<Subscription>("SELECT * FROM subscriptions WHERE endpoint = ?", endpoint).toArray()[0];
  }

  add(device: string, { endpoint, keys }: SubscriptionRequest, origin: string): void {
    const row = [endpoint, device, keys.p256dh, keys.auth, origin, this.find(endpoint)?.paused_until ?? 0];
    this.#sql.exec("REPLACE INTO subscriptions VALUES (?, ?, ?, ?, ?, ?)", ...row);
    this.#keepNewest("subscriptions", "device", device, SUBSCRIPTIONS_PER_DEVICE);
  }

  remove(device: string, endpoint: string): void {
    this.#sql.exec("DELETE FROM subscriptions WHERE device = ? AND endpoint = ?", device, endpoint);
  }

  pause(endpoint: string, until: number): void {
    this.#sql.exec("UPDATE subscriptions SET paused_until = ? WHERE endpoint = ?", until, endpoint);
  }

  muted(device: string): MutedPane[] {
    return this.#sql.exec<MutedPane>("SELECT host, pane, instance FROM mutes WHERE device = ?", device).toArray();
  }

  mute(device: string, { host, pane, instance }: MutedPane): void {
    this.#sql.exec("REPLACE INTO mutes VALUES (?, ?, ?, ?)", device, host, pane, instance);
    this.#keepNewest("mutes", "device", device, MUTES_PER_DEVICE);
  }

  unmute(device: string, { host, pane }: MutedPane): void {
    this.#sql.exec("DELETE FROM mutes WHERE device = ? AND host = ? AND pane = ?", device, host, pane);
  }

  /** True if the event is one to tell of, and has not been told. From then on it counts as told. */
  record(host: string, { pane, sort, event, message }: NewsFrame): boolean {
    if (sort === "answered") {
      this.#sql.exec("DELETE FROM pane_events WHERE host = ? AND pane = ? AND sort = 'asked'", host, pane);
      return false;
    }
    const [before] = this.#sql.exec<{ told: string | null }>(
      "SELECT told FROM pane_events WHERE host = ? AND pane = ? AND sort = ?",
      ...[host, pane, sort],
    );
    const told = message ? event : (before?.told ?? null);
    this.#sql.exec("REPLACE INTO pane_events VALUES (?, ?, ?, ?, ?)", host, pane, sort, told, Number(sort === "asked"));
    this.#keepNewest("pane_events", "host", host, EVENTS_PER_HOST);
    return message !== undefined && before?.told !== event;
  }

  /** The id of the host, once for each pane that waits. */
  waiting(): string[] {
    const rows = this.#sql.exec<{ host: string }>("SELECT host FROM pane_events WHERE is_waiting");
    return Array.from(rows, ({ host }) => host);
  }

  forgetWaiting(host: string): void {
    this.#sql.exec("UPDATE pane_events SET is_waiting = 0 WHERE host = ? AND is_waiting", host);
  }

  #keepNewest(table: string, column: string, member: string, count: number): void {
    const oldest = `SELECT rowid FROM ${table} WHERE ${column} = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?`;
    this.#sql.exec(`DELETE FROM ${table} WHERE rowid IN (${oldest})`, member, count);
  }
}
