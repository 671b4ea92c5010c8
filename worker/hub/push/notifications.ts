import type {
  Delivery,
  MutedPane,
  NewsFrame,
  NotificationSettings,
  PushMessage,
  SubscriptionRequest,
} from "../../../shared/notifications.ts";
import type { Directory, Member } from "../directory.ts";
import { pickHost, reachableHosts } from "../hosts.ts";
import { checkSubscription, makeKeys, pauseEnd, post, topicOf } from "./push-service.ts";
import { type Keys, type Subscription, Subscriptions } from "./subscriptions.ts";

/** A message waits out a 429 in memory, which keeps the hub awake. It is given up rather than stored. */
const LONGEST_WAIT_MS = 60_000;
const MAX_ATTEMPTS = 3;

/** What notifications need from the hub's sockets. */
export interface Links {
  isOnline(hostId: string): boolean;
  /** Tells a host that `wantedFrom` has changed for it. */
  welcome(hostId: string): void;
  /** Whether the device is looking at that pane. */
  hasOpen(deviceId: string, host: Member, pane: string): boolean;
}

/** Turns the hosts' news into push messages for the devices that want them. */
export class Notifications {
  readonly #stored: Subscriptions;
  readonly #directory: Directory;
  readonly #links: Links;
  readonly #allowsLoopback: boolean;
  /** The newest message on its way, for each subscription and pane. */
  readonly #newest = new Map<string, PushMessage>();

  constructor(sql: SqlStorage, directory: Directory, links: Links, allowsLoopback: boolean) {
    this.#stored = new Subscriptions(sql);
    this.#directory = directory;
    this.#links = links;
    this.#allowsLoopback = allowsLoopback;
  }

  async keys(): Promise<Keys> {
    return this.#stored.keys() ?? this.#stored.keepKeys(await makeKeys());
  }

  async settings(device: Member): Promise<NotificationSettings> {
    return {
      public_key: (await this.keys()).publicKey,
      endpoints: this.#stored.all().flatMap((each) => (each.device === device.id ? each.endpoint : [])),
      muted: this.#stored.muted(device.id),
      waiting: this.#waitingFor(device),
    };
  }

  /** `caller` is asked after the wait, in which the device may have been revoked. */
  async subscribe(caller: () => Member, subscription: SubscriptionRequest, origin: string): Promise<void> {
    await checkSubscription(subscription, this.#allowsLoopback);
    this.changing(() => this.#stored.add(caller().id, subscription, origin));
  }

  unsubscribe(deviceId: string, endpoint: string): void {
    this.changing(() => this.#stored.remove(deviceId, endpoint));
  }

  setMuted(device: Member, pane: MutedPane, isMuted: boolean): void {
    pickHost(this.#directory, device, pane.host);
    if (isMuted) this.#stored.mute(device.id, pane);
    else this.#stored.unmute(device.id, pane);
  }

  /** Makes a change that may add or remove subscriptions, and has hosts start or stop watching to match. */
  changing<T>(change: () => T): T {
    const before = this.#wantedHosts();
    const result = change();
    const after = this.#wantedHosts();
    for (const hostId of new Set([...before, ...after])) {
      if (before.has(hostId) !== after.has(hostId)) this.#links.welcome(hostId);
    }
    return result;
  }

  /** Whether a host that is being welcomed is to watch. If so, it reports again which of its panes wait. */
  greet(hostId: string): boolean {
    this.#stored.forgetWaiting(hostId);
    return this.#wantedHosts().has(hostId);
  }

  async tell(hostId: string, news: NewsFrame): Promise<void> {
    const host = this.#directory.member(hostId);
    if (!host || !this.#stored.record(hostId, news) || !news.message) return;
    const { pane, instance, message } = news;
    const withoutText = news.sort === "asked" ? "Needs input" : "Finished";
    const isThisPane = (muted: MutedPane): boolean =>
      muted.host === host.name && muted.pane === pane && muted.instance === instance;

    const deliveries = this.#audienceOf(host)
      .filter(({ device }) => !this.#stored.muted(device.id).some(isThisPane))
      .filter(({ device }) => !this.#links.hasOpen(device.id, host, pane))
      .map(({ device, endpoint }) =>
        this.#deliver(endpoint, LONGEST_WAIT_MS, {
          title: `${message.title} · ${host.name}`,
          body: (!device.list_only && message.text) || withoutText,
          host: host.name,
          pane,
          waiting: this.#waitingFor(device),
        }),
      );
    await Promise.all(deliveries);
  }

  test(host: Member): Promise<Delivery[]> {
    const message = { title: `slashwire · ${host.name}`, body: "Notifications work.", host: host.name };
    return Promise.all(
      this.#audienceOf(host).map(async ({ device, endpoint }) => ({
        device: device.name,
        failure: await this.#deliver(endpoint, 0, { ...message, waiting: this.#waitingFor(device) }),
      })),
    );
  }

  /** Resolves with why it failed, if it did. Only a 429 is retried: after any other failure it may have arrived. */
  async #deliver(endpoint: string, patienceMs: number, message: PushMessage): Promise<string | undefined> {
    const slot = JSON.stringify([endpoint, message.host, message.pane]);
    const deadline = Date.now() + patienceMs;
    this.#newest.set(slot, message);
    try {
      for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
        const pausedUntil = this.#stored.find(endpoint)?.paused_until ?? 0;
        if (pausedUntil > deadline) break;
        if (pausedUntil > Date.now()) await scheduler.wait(pausedUntil - Date.now());
        const subscription = this.#stored.find(endpoint);
        if (!subscription || this.#newest.get(slot) !== message) return "It was withdrawn.";
        const status = await this.#post(subscription, message);
        if (status !== 429) return describeStatus(status);
      }
      return "The push service has asked for a pause.";
    } catch {
      return "The push service did not answer.";
    } finally {
      if (this.#newest.get(slot) === message) this.#newest.delete(slot);
    }
  }

  async #post(subscription: Subscription, message: PushMessage): Promise<number> {
    const { device, endpoint, auth } = subscription;
    // With the browser's secret in it, the service cannot guess the names from the topic.
    const topic = await topicOf(JSON.stringify([auth, message.host, message.pane]));
    const response = await post(subscription, message, topic, await this.keys());
    if (isGone(response.status)) this.unsubscribe(device, endpoint);
    if (response.status === 429) this.#stored.pause(endpoint, pauseEnd(response));
    return response.status;
  }

  #subscribers(): { device: Member; endpoint: string }[] {
    return this.#stored.all().flatMap(({ device: id, endpoint }) => {
      const device = this.#directory.member(id);
      return device ? { device, endpoint } : [];
    });
  }

  #audienceOf(host: Member): { device: Member; endpoint: string }[] {
    return this.#subscribers().filter(({ device }) => this.#hostsOf(device).includes(host.id));
  }

  #wantedHosts(): Set<string> {
    return new Set(this.#subscribers().flatMap(({ device }) => this.#hostsOf(device)));
  }

  #waitingFor(device: Member): number {
    const hosts = this.#hostsOf(device);
    return this.#stored.waiting().filter((id) => hosts.includes(id) && this.#links.isOnline(id)).length;
  }

  #hostsOf(device: Member): string[] {
    return reachableHosts(this.#directory, device).map(({ id }) => id);
  }
}

const isGone = (status: number): boolean => status === 404 || status === 410;

function describeStatus(status: number): string | undefined {
  if (isGone(status)) return "The browser has ended this subscription, so it was dropped.";
  return status < 300 ? undefined : `The push service answered ${status}.`;
}
