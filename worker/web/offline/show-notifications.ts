// The service worker's part in notifications: showing one, and opening its pane.
import type { PushMessage } from "../../../shared/notifications.ts";

interface WorkerEvent extends Event {
  data: { json(): PushMessage };
  notification: Notification;
  waitUntil(work: Promise<unknown>): void;
}

interface Tab {
  focus(): Promise<unknown>;
  postMessage(link: string): void;
}

declare const registration: ServiceWorkerRegistration;
declare const clients: {
  matchAll(options: { includeUncontrolled: boolean }): Promise<Tab[]>;
  openWindow(url: string): Promise<unknown>;
};

async function show({ title, body, host, pane, waiting }: PushMessage): Promise<void> {
  // The same as `paneLink`, whose file would bring Preact with it.
  const tag = pane ? `#${new URLSearchParams({ host, pane })}` : "#home";
  // Safari does not replace a notification by its tag.
  for (const earlier of await registration.getNotifications({ tag })) earlier.close();
  const options = { body, tag, renotify: true, icon: "/icon-192.png" };
  await registration.showNotification(title, options);
  await navigator.setAppBadge?.(waiting).catch(() => {});
}

async function open(link: string): Promise<unknown> {
  const [tab] = await clients.matchAll({ includeUncontrolled: true });
  // `navigate` would fail for the tab that installed this worker.
  tab?.postMessage(link);
  return tab ? tab.focus() : clients.openWindow(`/${link}`);
}

// An older worker would take pushes and show nothing for as long as a tab stays open.
addEventListener("install", () => (self as unknown as { skipWaiting(): void }).skipWaiting());

addEventListener("push", (event) => {
  const push = event as WorkerEvent;
  push.waitUntil(show(push.data.json()));
});

addEventListener("notificationclick", (event) => {
  const tap = event as WorkerEvent;
  tap.notification.close();
  tap.waitUntil(open(tap.notification.tag));
});
