// This browser's push subscription, and what the relay knows of it.
import { createContext } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { NotificationSettings } from "../../../shared/notifications.ts";
import type { Api } from "../api.ts";

export interface Notifications {
  api: Api;
  /** Set while they are on. */
  settings?: NotificationSettings;
  setSettings(settings?: NotificationSettings): void;
}

export const NotificationsContext = createContext<Notifications>(undefined as never);

/** Also follows a tap on a notification, and corrects the badge whenever the page is opened or left. */
export function useNotifications(api: Api): Notifications {
  const [settings, setSettings] = useState<NotificationSettings>();
  useEffect(() => {
    async function load(): Promise<void> {
      const subscription = await currentSubscription();
      if (!subscription) return setSettings(undefined);
      const loaded = await api.notifications();
      setSettings(loaded.endpoints.includes(subscription.endpoint) ? loaded : undefined);
      await navigator.setAppBadge?.(loaded.waiting);
    }
    const refresh = (): void => void load().catch(() => {});
    const listening = new AbortController();
    document.addEventListener("visibilitychange", refresh, listening);
    navigator.serviceWorker?.addEventListener("message", ({ data }) => location.assign(data), listening);
    refresh();
    return () => listening.abort();
  }, []);
  return { api, settings, setSettings };
}

/** Undefined if the user does not allow notifications. */
export async function startSubscription(api: Api): Promise<NotificationSettings | undefined> {
  // First, since Safari asks only during the tap.
  if ((await Notification.requestPermission()) !== "granted") return undefined;
  // One that is left may be dead, or made for another key.
  await endSubscription(api);
  const { public_key } = await api.notifications();
  const { pushManager } = await navigator.serviceWorker.ready;
  const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: public_key });
  return api.subscribe(subscription.toJSON());
}

export async function endSubscription(api: Api): Promise<undefined> {
  const subscription = await currentSubscription();
  if (!subscription) return;
  await Promise.all([subscription.unsubscribe(), api.unsubscribe(subscription.endpoint)]);
  navigator.setAppBadge?.(0).catch(() => {});
}

async function currentSubscription(): Promise<PushSubscription | null | undefined> {
  return (await navigator.serviceWorker?.getRegistration())?.pushManager?.getSubscription();
}
