// Notifications: what a host reports, what a device asks for, and what reaches its service worker.
import * as z from "zod/mini";

export const MAX_NOTIFICATION_TEXT = 300;

const shortText = z.string().check(z.maxLength(MAX_NOTIFICATION_TEXT));

/** A host's frame: an agent has asked something, has had its answer, or has ended its turn. */
export const NewsFrame = z.object({
  type: z.literal("news"),
  pane: shortText,
  instance: shortText,
  sort: z.enum(["asked", "answered", "finished"]),
  /** The same whenever this event is reported again, and says nothing of its text. */
  event: z.string().check(z.maxLength(64)),
  /** Absent if nobody is to be told, as when someone is typing at the desk. `text` is content, and `title` is not. */
  message: z.optional(z.object({ title: shortText, text: z.optional(shortText) })),
});
export type NewsFrame = z.infer<typeof NewsFrame>;

/** What is encrypted to the browser. */
export interface PushMessage {
  title: string;
  body: string;
  host: string;
  /** Absent in a test. */
  pane?: string;
  /** How many panes wait for an answer. */
  waiting: number;
}

export const Endpoint = z.string().check(z.maxLength(2_048));

export const SubscriptionRequest = z.object({
  endpoint: Endpoint,
  keys: z.object({
    p256dh: z.string().check(z.regex(/^[\w-]{87}=?$/, "expected 65 bytes in base64url")),
    auth: z.string().check(z.regex(/^[\w-]{22}(==)?$/, "expected 16 bytes in base64url")),
  }),
});
export type SubscriptionRequest = z.infer<typeof SubscriptionRequest>;

export const MutedPane = z.object({ host: shortText, pane: shortText, instance: shortText });
export type MutedPane = z.infer<typeof MutedPane>;

export const NotificationSettings = z.object({
  public_key: z.string().check(z.describe("The `applicationServerKey` to subscribe with")),
  endpoints: z.array(z.string()).check(z.describe("Of this device and its copies")),
  muted: z.array(MutedPane),
  waiting: z.number().check(z.describe("How many panes wait for an answer, while notifications are on")),
});
export type NotificationSettings = z.infer<typeof NotificationSettings>;

export const Delivery = z.object({
  device: z.string(),
  failure: z.optional(z.string().check(z.describe("Absent if the push service took it"))),
});
export type Delivery = z.infer<typeof Delivery>;
