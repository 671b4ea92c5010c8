// Talking to the browsers' push services: which addresses are theirs, the relay's keys, and one request.
import { buildPushPayload } from "@block65/webcrypto-web-push";
import { decodeBase64Url, encodeBase64Url } from "hono/utils/encode";
import { ApiError } from "../../../shared/errors.ts";
import type { PushMessage, SubscriptionRequest } from "../../../shared/notifications.ts";
import { isSafeForTokens } from "../../../shared/urls.ts";
import type { Keys, Subscription } from "./subscriptions.ts";

/** Chrome and its relatives, unbranded Chromium, Firefox, Safari, and Edge on Windows. */
const PUSH_SERVICES = [
  /^fcm\.googleapis\.com$/,
  /^jmt17\.google\.com$/,
  /^updates\.push\.services\.mozilla\.com$/,
  /^[a-z\d-]+\.push\.apple\.com$/,
  /^[a-z\d-]+\.notify\.windows\.com$/,
];

/** How long a service keeps a message for a phone that is off. */
const TTL_SECONDS = 24 * 60 * 60;
/** Under the time for which `doctor` waits. */
const TIMEOUT_MS = 10_000;
const DEFAULT_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = TTL_SECONDS * 1_000;

/** A device chooses the address, so without this it could make the relay post anywhere. */
export function isPushService(endpoint: string, allowsLoopback: boolean): boolean {
  const url = URL.parse(endpoint);
  if (!url || url.username || url.password) return false;
  if (url.protocol === "https:") return PUSH_SERVICES.some((service) => service.test(url.host));
  return allowsLoopback && isSafeForTokens(url);
}

export async function checkSubscription(
  { endpoint, keys }: SubscriptionRequest,
  allowsLoopback: boolean,
): Promise<void> {
  if (!isPushService(endpoint, allowsLoopback)) {
    throw new ApiError("bad_request", "endpoint: expected the push service of Chrome, Edge, Firefox or Safari.");
  }
  try {
    await crypto.subtle.importKey("raw", decodeBase64Url(keys.p256dh), { name: "ECDH", namedCurve: "P-256" }, true, []);
  } catch {
    throw new ApiError("bad_request", "keys.p256dh: expected a P-256 public key.");
  }
}

export async function makeKeys(): Promise<Keys> {
  const algorithm = { name: "ECDSA", namedCurve: "P-256" };
  const pair = (await crypto.subtle.generateKey(algorithm, true, ["sign"])) as CryptoKeyPair;
  const { d = "" } = (await crypto.subtle.exportKey("jwk", pair.privateKey)) as JsonWebKey;
  return {
    publicKey: toBase64Url((await crypto.subtle.exportKey("raw", pair.publicKey)) as ArrayBuffer),
    privateKey: d,
  };
}

/** A service replaces a waiting message with a later one of the same topic. It may have 32 characters. */
export async function topicOf(name: string): Promise<string> {
  return toBase64Url(await crypto.subtle.digest("SHA-256", new TextEncoder().encode(name))).slice(0, 32);
}

export async function post(to: Subscription, message: PushMessage, topic: string, keys: Keys): Promise<Response> {
  const { endpoint, p256dh, auth, origin } = to;
  const request = await buildPushPayload(
    { data: { ...message }, options: { ttl: TTL_SECONDS, urgency: "high", topic } },
    { endpoint: asHttps(endpoint), expirationTime: null, keys: { p256dh, auth } },
    { ...keys, subject: asHttps(origin) },
  );
  // A redirect could lead to an address that was never checked.
  const response = await fetch(endpoint, { ...request, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
  await response.body?.cancel();
  return response;
}

/** Until when a 429 asks to be left alone. `Retry-After` is in seconds, or a date. */
export function pauseEnd({ headers }: Response): number {
  const value = headers.get("retry-after") ?? "";
  const pause = /^\d+$/.test(value) ? Number(value) * 1_000 : Date.parse(value) - Date.now();
  return Date.now() + (Number.isNaN(pause) ? DEFAULT_PAUSE_MS : Math.min(pause, LONGEST_PAUSE_MS));
}

/** VAPID names only https addresses, and loopback is plain HTTP. */
const asHttps = (address: string): string => address.replace(/^http:/i, "https:");

const toBase64Url = (bytes: ArrayBuffer): string => encodeBase64Url(bytes).replace(/=+$/, "");
